## A table of exp(-2 pi i exponent / period). The exponent is the square of the index if `is_square`, and otherwise
## its row plus `first_row`, times its column. Whole quarter turns are removed exactly, so a float32 angle suffices.
<%namespace file="/common/kernel.mako" import="generic, head"/>
${head("roots")}\
<%call expr="generic(arrays['out'])">\
    const L index = item * LANES + convert_L(LANE), row = index / a.column_count;
    const L exponent = a.is_square ? index * index % a.period : (row + a.first_row) * (index - row * a.column_count);
    const L quadrant = (8 * exponent + a.period) / (2 * a.period);
    const T angle = convert_T(4 * exponent - quadrant * a.period) / (S)(2 * a.period);
    V root = pair(cospi(angle), -sinpi(angle));
    root = choose(convert_M(quadrant & 1) != 0, pair(root.im, -root.re), root);
    root = choose(convert_M(quadrant & 2) != 0, negate_value(root), root);
    store_unit(out + item * LANES, root, min(a.size - item * LANES, (long)LANES));
</%call>\
}
