import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import get_output

import arrayapi_cl as xp
from arrayapi_cl._runtime import disk_cache

COUNT_COMPILATIONS = """
    with xp.profile() as report:
        assert int(xp.sum(xp.arange(20_000) * 3 + 1)) == 599_990_000
    print(report.compilations)
"""


def count_compilations(directory):
    return int(get_output(COUNT_COMPILATIONS, ARRAYAPI_CL_CACHE_DIR=str(directory), ARRAYAPI_CL_TIER="jit"))


def test_a_second_process_compiles_nothing(tmp_path):
    with ThreadPoolExecutor(3) as racing:
        assert max(racing.map(count_compilations, [tmp_path] * 3)) == 1
    assert count_compilations(tmp_path) == 0


def test_a_binary_for_another_target_is_not_reused(tmp_path, monkeypatch):
    with monkeypatch.context() as context:
        context.setenv("CL_CONFIG_CPU_TARGET_ARCH", "corei7")
        count_compilations(tmp_path)
    assert count_compilations(tmp_path) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:99] + data[:98:-1], lambda _: b""]
)
def test_a_damaged_cache_costs_a_compilation(tmp_path, damage):
    count_compilations(tmp_path)
    for entry in tmp_path.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert count_compilations(tmp_path) == 1


def test_an_unwritable_cache_costs_a_compilation(tmp_path):
    (tmp_path / "file").touch()
    assert count_compilations(tmp_path / "file" / "cache") == 1


def test_trimming_keeps_the_newest_kernels_and_other_files(tmp_path):
    for age, name in enumerate(["new.kernel", "old.kernel", "notes.txt"]):
        (tmp_path / name).write_bytes(bytes(100))
        os.utime(tmp_path / name, (0, 1000 - age))
    disk_cache.trim(tmp_path, 150)
    assert {entry.name for entry in tmp_path.iterdir()} == {"new.kernel", "notes.txt"}


def test_trimming_keeps_an_old_kernel_that_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("ARRAYAPI_CL_CACHE_DIR", str(tmp_path))
    for modification_time, key in enumerate(["used", "unused"]):
        disk_cache.store(key, bytes(100))
        os.utime(disk_cache._get_path(key), (0, modification_time))
    disk_cache.load("used")
    disk_cache.trim(tmp_path, 150)
    assert (disk_cache.load("used"), disk_cache.load("unused")) == (bytes(100), None)


def test_the_pool_reuses_buffers_within_its_limit():
    pool = xp.Device(xp.default_device().handle).pool
    pool.max_idle_bytes = 2**22
    first = pool.allocate(2**20).allocation
    assert pool.allocate(2**20).allocation is first
    buffers = [pool.allocate(2**20) for _ in range(10)]
    del buffers
    pool.allocate(2**20)
    assert 0 < pool.idle_bytes <= 2**22
    pool.release()
    assert pool.idle_bytes == 0


def test_the_pool_keeps_more_for_large_arrays_without_raising_its_peak():
    pool = xp.Device(xp.default_device().handle).pool
    pool.max_idle_bytes = 2**20
    buffers = [pool.allocate(2**22) for _ in range(6)]
    peak_bytes = pool.used_bytes
    del buffers[3:]
    buffers.append(pool.allocate(2**22))
    assert pool.idle_bytes == peak_bytes // 3
    buffers.append(pool.allocate(2**23))
    assert pool.used_bytes + pool.idle_bytes <= peak_bytes + 2**20
