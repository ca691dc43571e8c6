import dask.array as da
import numpy as np
import pytest
import xarray
from dask.sizeof import sizeof
from distributed import Client, LocalCluster
from support import assert_allclose, assert_same_as_numpy, make_random, to_device

import arrayapi_cl as xp

A = make_random((120, 90), "float64")
JOBS = {
    "elementwise": lambda m, x: m.exp(x) * 2 - m.where(x > 0, x, 1),
    "sum": lambda m, x: x.sum(axis=0),
    "statistics": lambda m, x: (x - x.mean(axis=0)) / x.std(axis=0) + x.max(axis=1, keepdims=True),
    "matmul": lambda m, x: x.T @ x,
    "tensordot": lambda m, x: m.tensordot(x, x, axes=([1], [1])),
    "concatenate": lambda m, x: m.concatenate([x, x[::2]]),
    "tril": lambda m, x: m.tril(x, k=-7),
}


def assert_job_matches_numpy(job):
    actual = JOBS[job](da, da.from_array(to_device(A), chunks=(50, 40))).compute()
    assert type(actual) is xp.Array
    assert_allclose(actual, JOBS[job](np, A), 1e-10, 1e-12)


@pytest.mark.parametrize("job", JOBS)
def test_threads_keep_chunks_on_the_device(job):
    x = JOBS[job](da, da.from_array(to_device(A), chunks=(50, 40)))
    with xp.forbid_downloads(above=64):
        x.compute(scheduler="threads")
    assert_job_matches_numpy(job)


@pytest.mark.parametrize(
    "expression",
    [
        "d.cumsum(0), da.nancumsum(d, 0), da.nanmax(d, 0), da.nanstd(d, 1), d.var(0, ddof=1), da.moment(d, 3)",
        "d.argmax(0), da.nanargmax(d, 1), da.unique(k), da.bincount(k, minlength=4), da.median(d, 0), d.topk(2, 0)",
        "d[d > 0], d[[4, 0, 5]], d[k], d.rechunk((2, 4)), da.pad(d, 1, 'reflect'), da.isin(k, [1]), da.diff(d)",
        "da.einsum('ij,ij->i', d, d), da.linalg.norm(d), da.average(d, 0, k), d.round(1).clip(0, 1)",
    ],
)
def test_dask_operations_match_numpy_chunks(expression):
    code = f"d, k = da.from_array(x, (3, 2)), da.from_array(i, 3); da.compute({expression}, scheduler='sync')"
    assert_same_as_numpy(code, check_type=False, da=da, x=A[:6, :4], i=np.array([0, 1, 3, 1, 2, 2]))


@pytest.mark.parametrize(
    "expression",
    [
        "d.median('t'), d.cumsum('t'), d.argmax('t'), d.fillna(0), d.dropna('t'), d.shift(t=1), d.sel(t=[1, 2])",
        "d.rolling(t=2).mean(), d.coarsen(t=2).sum(), d.groupby('g').mean(), d.weighted(d.t).mean('t'), x + d",
    ],
)
def test_xarray_operations_match_numpy_data(expression):
    code = f"""
        d = xarray.DataArray(x, dims=('t', 's'), coords={{'t': np.arange(6), 'g': ('t', [0, 1, 0, 1, 2, 2])}})
        [result.data for result in ({expression})]
    """
    assert_same_as_numpy(code, xarray=xarray, x=np.where(A[:6, :4] > 1, np.nan, A[:6, :4]))


def test_a_local_cluster():
    with (
        LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster),
    ):
        for job in JOBS:
            assert_job_matches_numpy(job)


def test_dask_knows_the_size_of_a_chunk():
    assert A.nbytes <= sizeof(to_device(A)) < A.nbytes + 1000


def test_xarray_keeps_the_data_on_the_device():
    def analyse(data):
        field = xarray.DataArray(data, dims=("time", "station"))
        anomaly = (field - field.mean("time")) / field.std("time")
        return np.exp(anomaly.where(anomaly > 0, 0).isel(time=slice(5, None)).T).sum("time").data

    x = to_device(A)
    with xp.forbid_downloads(above=64):
        actual = analyse(x)
    assert type(actual) is xp.Array
    assert_allclose(actual, analyse(A), 1e-12)
