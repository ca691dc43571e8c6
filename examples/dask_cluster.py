"""A Dask job whose chunks live on OpenCL devices, one device for each worker."""

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import arrayapi_cl as xp


def take_device(dask_worker):
    devices = [device for device in xp.devices() if device.platform == xp.default_device().platform]
    xp.set_default_device(devices[dask_worker.name % len(devices)])


if __name__ == "__main__":
    host = np.random.default_rng(0).standard_normal((4000, 50))
    with (
        LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        client.run(take_device)
        x = da.from_array(host, chunks=(1000, 50)).map_blocks(xp.asarray)
        centred = x - x.mean(axis=0)
        covariance = da.tril(centred.T @ centred / (len(host) - 1)).compute()
    print(type(covariance), covariance.shape)
    assert type(covariance) is xp.Array
    np.testing.assert_allclose(np.asarray(covariance), np.tril(np.cov(host.T)), atol=1e-12)
