import pytest
from engine.random_programs import Flusher, check_seed, poison_allocations

# Compiling is most of the time of a program in the JIT tier, so those are fewer and shorter.
RUNS = [("interpreter", 150, 10, 12), ("jit", 30, 5, 2)]


@pytest.mark.parametrize("backend_name", ["cpu", "gpu"])
@pytest.mark.parametrize(
    ("tier", "statement_count", "seeds"),
    [
        (tier, length, range(batch * size, (batch + 1) * size))
        for tier, length, size, batch_count in RUNS
        for batch in range(batch_count)
    ],
)
def test_programs_agree_with_numpy(backend_name, tier, statement_count, seeds, monkeypatch):
    monkeypatch.setattr(Flusher, "allocate", poison_allocations(Flusher.allocate))
    for seed in seeds:
        check_seed(
            seed + 1000 * (backend_name == "gpu"), backend_name, tier, statement_count, monkeypatch.setattr
        )
