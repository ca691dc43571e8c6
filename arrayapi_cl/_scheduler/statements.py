"""From instructions to statements: a lazy value is inlined where it is used, unless a rule here stores it."""

from collections import Counter
from collections.abc import Hashable
from math import prod

from .._core.descriptor import ArrayDescriptor
from .._core.layout import Shape, Strides, broadcast_strides, get_dense_strides, have_same_strides
from .._ir.group import NO_SOURCE, Source
from .._ir.signature import Signature
from .._ir.steps import COORDINATE, GATHER, LOAD, SCALAR
from .expression import Access, Node, push_view
from .fusion import MAX_CODE_SIZE, MAX_LOADS, Statement, has_short_rows
from .overlap import Region, may_overlap
from .segment import LIVE, REQUESTED, SHARED, STORED, UNPADDED, WAS_COMPUTED, WRITTEN, Segment

# A live value that is larger is stored only when a second flush needs it.
MAX_SPECULATIVE_BYTES = 2**24


class StatementBuilder:
    def __init__(self, segment: Segment) -> None:
        self.states = [x if isinstance(x, int) else x[0] for x in segment.values]
        self.nbytes = [0 if isinstance(x, int) else x[1] for x in segment.values]
        self.max_buffer_bytes = segment.max_buffer_bytes
        self.instructions = list(segment.decode())
        self.items = segment.items
        self.sources = self._get_sources(segment)
        self.statements: list[Statement] = []
        self.layouts: dict[int, ArrayDescriptor] = {}  # of the values that the segment defines
        self.targets: dict[int, Access] = {}
        self.definitions: dict[int, Node] = {}
        self.readers: dict[Hashable, list[int]] = {}  # the definitions that load each value
        self.inlined: set[int] = set()  # definitions with no statement
        self.unstable: set[int] = set()  # definitions that cannot be computed again after the segment
        self.computed: set[int] = set()
        self.recomputed = {v for v, state in enumerate(self.states) if state & WAS_COMPUTED}
        self.use_counts = Counter(v for _, arrays, _ in self.instructions for v in self.get_inputs(arrays))
        self.remaining_uses = self.use_counts.copy()
        views = {
            (item, x)
            for each, arrays, _ in self.instructions
            for item, x in zip(arrays[1:], each.operands[1:])
        }
        self.viewed_sizes = Counter[int]()  # the elements of each value's distinct views
        for item, x in views:
            self.viewed_sizes[self.get_value(item)] += x.size

        for signature, arrays, scalars in self.instructions:
            self._add_instruction(signature, arrays, scalars)
        for value, state in enumerate(self.states):
            if state & REQUESTED:
                self._store(value)

    def _get_sources(self, segment: Segment) -> dict[int, Source]:
        sources, first_items = {}, dict[int, int]()
        for index, item in enumerate(segment.items):
            if item is not None:
                value, delta = item
                base = index if delta is None else first_items.setdefault(value, index)
                sources[index] = Source(value, base, delta or 0, not self.states[value] & UNPADDED)
        return sources

    def get_value(self, item: int) -> int:
        return self.sources[item].buffer  # type: ignore[return-value]

    def get_inputs(self, arrays: tuple[int, ...]) -> list[int]:
        return list(dict.fromkeys(map(self.get_value, arrays[1:])))

    def should_store(self, value: int) -> bool:
        """Whether a value that outlives the segment is worth its memory, given that the segment computes it."""
        node, nbytes = self.definitions[value], self.nbytes[value]
        if node.is_cheap or self._is_oversized(value):
            return False
        return value in self.recomputed or (nbytes <= MAX_SPECULATIVE_BYTES and not node.is_light(nbytes))

    def _add_instruction(
        self, signature: Signature, arrays: tuple[int, ...], scalars: tuple[int, ...]
    ) -> None:
        value, inputs = self.get_value(arrays[0]), self.get_inputs(arrays)
        is_write = bool(self.states[value] & STORED) or value in self.layouts
        nodes = self._make_nodes(signature, arrays, scalars)
        while nodes[-1].code_size > MAX_CODE_SIZE // 2 or len(nodes[-1].accesses) > MAX_LOADS * 2 // 3:
            storable = [v for v in inputs if v in self.inlined and not self._is_oversized(v)]
            if not storable:
                break
            self._store(max(storable, key=lambda v: self.definitions[v].code_size), is_optional=True)
            nodes = self._make_nodes(signature, arrays, scalars)
        self.remaining_uses.subtract(inputs)
        if is_write:
            self._add_write(signature, arrays[0], nodes)
            return

        self.layouts[value], self.definitions[value] = signature.result, nodes[-1]
        self.nbytes[value] = signature.result.nbytes
        self.inlined.add(value)
        self.targets[value] = self._make_access(arrays[0], signature.result)
        if not self.recomputed.isdisjoint(v for v in inputs if v in self.inlined and not self._is_cheap(v)):
            self.recomputed.add(value)
        for buffer in dict.fromkeys(load.source.buffer for load in nodes[-1].loads):
            self.readers.setdefault(buffer, []).append(value)
        if (axes := signature.reduced_axes) is not None:
            self.inlined.remove(value)
            self.unstable.add(value)
            is_short = has_short_rows(signature.shape, _get_source_strides(signature), axes)
            self.statements.append(Statement(signature.shape, self.targets[value], nodes[-1], axes, is_short))
        elif self.states[value] & WRITTEN:
            self._store(value)

    def _is_oversized(self, value: int) -> bool:
        return self.nbytes[value] > self.max_buffer_bytes

    def _is_cheap(self, value: int) -> bool:
        return self.definitions[value].is_cheap

    def _make_nodes(
        self, signature: Signature, arrays: tuple[int, ...], scalars: tuple[int, ...]
    ) -> list[Node]:
        nodes: list[Node] = []
        for op, dtype, indices, detail in signature.steps:
            args = tuple([nodes[index] for index in indices])
            if op is LOAD:
                nodes.append(self._read(arrays[detail], signature.operands[detail], signature.shape))
            elif op is GATHER:
                self._store(self.get_value(arrays[detail]))
                access = self._make_access(arrays[detail], signature.operands[detail])
                access = access._replace(region=access.region if signature.is_local_gather else None)
                nodes.append(Node(op, dtype, args, access=access._replace(is_displaced=True)))
            elif op is COORDINATE:
                x = signature.operands[detail]
                nodes.append(Node(op, dtype, access=Access(NO_SOURCE, dtype, x.shape, x.strides, None)))
            else:
                nodes.append(Node(op, dtype, args, scalars[detail] if op is SCALAR else detail))
        return nodes

    def _make_access(self, item: int, view: ArrayDescriptor) -> Access:
        source = self.sources[item]
        region = Region(source.delta, view.shape, view.strides, view.itemsize)
        return Access(source, view.dtype, view.shape, view.strides, region)

    def _read(self, item: int, view: ArrayDescriptor, domain: Shape) -> Node:
        value = self.get_value(item)
        if value in self.inlined:
            _, byte_offset = self.items[item]  # type: ignore[misc]
            if byte_offset is not None and (node := self._inline(value, view, byte_offset, prod(domain))):
                return node
            self._store(value, is_optional=True)
        return Node(LOAD, view.dtype, access=self._make_access(item, view))

    def _inline(self, value: int, view: ArrayDescriptor, byte_offset: int, domain_size: int) -> Node | None:
        node, layout, state = self.definitions[value], self.layouts[value], self.states[value]
        if domain_size > 1 or layout.size == 1:
            self.computed.add(value)
            is_reused = self.use_counts[value] > 1 or state & (LIVE | REQUESTED)
            if view.size < layout.size and self.viewed_sizes[value] <= layout.size and not node.loads:
                is_reused = value in self.recomputed  # parts of a draw, as in `x, y = rng.random((2, n))`
            if not (node.is_cheap or self._is_oversized(value)) and (
                domain_size > layout.size  # broadcasting would repeat its work
                or state & REQUESTED
                or (is_reused and not node.is_light(layout.nbytes))
                or (state & LIVE and self.should_store(value))
            ):
                return None
        is_whole = view.dtype is layout.dtype and view.shape == layout.shape and not byte_offset
        if is_whole and have_same_strides(view.shape, view.strides, layout.strides):
            return node
        return push_view(node, layout, view, byte_offset)

    def _store(self, value: int, is_optional: bool = False) -> None:
        if value in self.inlined:
            self.inlined.remove(value)
            target = self.targets[value]
            self.statements.append(
                Statement(target.shape, target, self.definitions[value], is_optional=is_optional)
            )

    def _add_write(self, signature: Signature, item: int, nodes: list[Node]) -> None:
        target = self._make_access(item, signature.result)
        displacement = None
        if signature.displacement is not None:
            target = target._replace(region=None, is_displaced=True)
            displacement = self._isolate(nodes[signature.displacement], target, signature.shape)
        node = self._isolate(nodes[-1], target, signature.shape)
        for reader in self.readers.get(target.source.buffer, ()):
            if reader not in self.unstable and _get_overlapping_loads(self.definitions[reader], target):
                self.unstable.add(reader)
                if self.remaining_uses[reader] or self.states[reader] & (LIVE | REQUESTED):
                    self._store(reader, is_optional=True)
        self.statements.append(
            Statement(signature.shape, target, node, displacement=displacement, is_serial=signature.is_serial)
        )

    def _isolate(self, node: Node, target: Access, shape: Shape) -> Node:
        """`node`, or a load of a temporary copy if storing to `target` could change it before it is read."""
        strides = broadcast_strides(target.shape, target.strides, shape)
        is_shared = self.states[target.source.buffer] & SHARED  # type: ignore[call-overload]
        if not any(
            target.is_displaced
            or load.is_displaced
            or (load.source, load.dtype) != (target.source, target.dtype)
            or broadcast_strides(load.shape, load.strides, shape) != strides
            for load in _get_overlapping_loads(node, target)
        ) and not (is_shared and any(self._may_alias(load, target) for load in node.loads)):
            return node
        temporary = len(self.states)
        self.states.append(0)
        self.nbytes.append(prod(shape) * node.dtype.itemsize)
        dense = get_dense_strides(shape, target.strides)
        region = Region(0, shape, dense, node.dtype.itemsize)
        access = Access(Source(temporary, -1, 0, True), node.dtype, shape, dense, region)
        self.statements.append(Statement(shape, access, node, is_optional=True))
        # No group may take this load from the store above and write `target` in the same loop.
        return Node(LOAD, node.dtype, access=access._replace(source=access.source._replace(is_padded=False)))

    def _may_alias(self, load: Access, target: Access) -> bool:
        """Two shared buffers may be the same memory."""
        buffer = load.source.buffer
        return buffer != target.source.buffer and bool(self.states[buffer] & SHARED)  # type: ignore[call-overload]


def _get_overlapping_loads(node: Node, target: Access) -> list[Access]:
    buffer = target.source.buffer
    return [x for x in node.accesses if x.source.buffer == buffer and may_overlap(x.region, target.region)]


def _get_source_strides(signature: Signature) -> Strides:
    """Those of a reduction's largest operand."""
    x = max(signature.operands[1:], key=lambda x: x.size)
    return broadcast_strides(x.shape, x.strides, signature.shape)
