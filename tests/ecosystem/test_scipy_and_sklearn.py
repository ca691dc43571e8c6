import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest
import sklearn
from scipy import signal, special, stats
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler
from support import assert_allclose, assert_array_equal, get_output, make_random, to_device

import arrayapi_cl as xp

LABELS = np.arange(20_000) % 3
DATA = make_random((20_000, 6), "float64") * np.arange(1, 7) + 4 * np.eye(6)[LABELS]


@pytest.fixture(autouse=True)
def dispatch():
    with sklearn.config_context(array_api_dispatch=True):
        yield


@pytest.mark.parametrize(
    ("estimator", "method"),
    [
        (PCA(3, svd_solver="full"), "transform"),
        (PCA(3), "transform"),
        (Ridge(), "predict"),
        (StandardScaler(), "transform"),
        (LinearDiscriminantAnalysis(), "predict_proba"),
        (GaussianMixture(3, init_params="random_from_data", random_state=0), "predict_proba"),
    ],
    ids=str,
)
def test_estimators_make_no_large_download(estimator, method):
    x, y = to_device(DATA), to_device(LABELS)
    with xp.forbid_downloads(above=1000):
        actual = getattr(clone(estimator).fit(x, y), method)(x)
    assert type(actual) is xp.Array
    assert_allclose(actual, getattr(clone(estimator).fit(DATA, LABELS), method)(DATA), 1e-6, 1e-8)


@pytest.mark.parametrize(
    "function",
    [stats.zscore, lambda x: special.logsumexp(x, axis=1), lambda x: signal.fftconvolve(x, x[:50])],
)
def test_scipy_makes_no_large_download(function):
    x = to_device(DATA)
    with xp.forbid_downloads(above=1000):
        actual = function(x)
    assert type(actual) is xp.Array
    assert_allclose(actual, function(DATA), 1e-9, 1e-9)


def test_parallel_jobs():
    x, y = to_device(DATA), to_device(DATA[:, 0] + LABELS)
    assert_allclose(
        cross_val_score(Ridge(), x, y, cv=2, n_jobs=2), cross_val_score(Ridge(), x, y, cv=2), 1e-12
    )


def test_a_fitted_estimator_loads_in_another_process(tmp_path):
    model = PCA(2).fit(to_device(DATA))
    joblib.dump(model, tmp_path / "model")
    code = f"""
        import joblib, sklearn
        sklearn.set_config(array_api_dispatch=True)
        print(float(joblib.load({str(tmp_path / "model")!r}).transform(xp.ones((1, 6)))[0, 0]))
    """
    assert float(get_output(code)) == float(model.transform(xp.ones((1, 6)))[0, 0])


def test_a_pickle_of_format_1_still_loads():
    stored = pickle.loads(Path(__file__).with_name("format_1.pickle").read_bytes())
    assert all(type(x) is xp.Array for x in stored["arrays"]) and stored["device"] is xp.default_device()
    matrix, scalar, empty, narrow = stored["arrays"]
    assert_array_equal(matrix, np.arange(6, dtype="int16").reshape(2, 3).T)
    assert_array_equal(scalar, np.complex128(1 - 2j))
    assert_array_equal(empty, np.zeros((0, 2), "bool"))
    assert_array_equal(narrow, np.array([0.5, -3], xp.bfloat16))
    with pytest.raises(ValueError, match="format 2"):
        xp.restore_pickle(2, np.zeros(1))


def test_compiled_sklearn_code_that_requires_writable_input_accepts_our_arrays():
    from sklearn import config_context
    from sklearn.metrics.pairwise import additive_chi2_kernel

    a = np.arange(1.0, 7).reshape(2, 3)
    with config_context(array_api_dispatch=False):
        np.testing.assert_array_equal(additive_chi2_kernel(xp.asarray(a)), additive_chi2_kernel(a))


def test_compiled_filters_that_require_writable_input_accept_our_arrays():
    from scipy import signal

    sections, a = signal.butter(2, 0.3, output="sos"), np.arange(9.0)
    assert_array_equal(signal.sosfilt(xp.asarray(sections), xp.asarray(a)), signal.sosfilt(sections, a))
