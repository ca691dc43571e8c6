"""Time a newcomer's first and second process beside NumPy: an empty kernel cache, then `python -m arrayapi_cl`.

A time includes importing arrayapi_cl, opening the device and every transfer, but not importing SciPy or scikit-learn.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
from harness import OURS, print_table, run_worker


def prepare_models():
    from sklearn import (
        datasets,
        decomposition,
        discriminant_analysis,
        linear_model,
        preprocessing,
        set_config,
    )

    set_config(array_api_dispatch=True)
    warnings.simplefilter("ignore")  # the digits have constant pixels
    features, labels = datasets.load_digits(return_X_y=True)

    def fit_models(xp):
        x, y = preprocessing.StandardScaler().fit_transform(xp.asarray(features)), xp.asarray(labels)
        x = decomposition.PCA(30, svd_solver="full").fit_transform(x)
        models = (
            linear_model.RidgeClassifier(solver="svd"),
            discriminant_analysis.LinearDiscriminantAnalysis(),
            linear_model.LogisticRegression(),
        )
        return [model.fit(x, y).score(x, y) for model in models]

    return fit_models


def prepare_statistics():
    from scipy import stats

    samples = np.random.default_rng(0).standard_normal((2, 60_000))

    def compute_statistics(xp):
        x, y = xp.asarray(samples[0]), xp.asarray(samples[1])
        return [
            stats.describe(x).kurtosis,
            xp.max(stats.zscore(x)),
            stats.ttest_ind(x, y).pvalue,
            stats.pearsonr(x, y).statistic,
            stats.normaltest(x).statistic,
            stats.gmean(xp.abs(y)),
            stats.quantile(x, 0.9),
        ]

    return compute_statistics


def prepare_pendulums():
    def get_derivative(xp, angle, speed):
        return speed, -xp.sin(angle) - 0.1 * speed

    def integrate(xp, step=0.01):
        angle = xp.linspace(0.1, 3.0, 100_000)
        speed = xp.zeros_like(angle)
        for _ in range(200):
            a1, s1 = get_derivative(xp, angle, speed)
            a2, s2 = get_derivative(xp, angle + step / 2 * a1, speed + step / 2 * s1)
            a3, s3 = get_derivative(xp, angle + step / 2 * a2, speed + step / 2 * s2)
            a4, s4 = get_derivative(xp, angle + step * a3, speed + step * s3)
            angle = angle + step / 6 * (a1 + 2 * a2 + 2 * a3 + a4)
            speed = speed + step / 6 * (s1 + 2 * s2 + 2 * s3 + s4)
        return [xp.mean(speed**2 / 2 - xp.cos(angle))]

    return integrate


PROGRAMS = {
    "scikit-learn models on digits": prepare_models,
    "SciPy statistics on 60,000 values": prepare_statistics,
    "Runge-Kutta on 100,000 pendulums": prepare_pendulums,
}


def measure_program(name, library):
    """Runs in a worker process."""
    program = PROGRAMS[name]()
    start = time.perf_counter()
    values = [float(value) for value in program(import_module(library))]
    print(json.dumps({"seconds": time.perf_counter() - start, "values": values}))


def run_process(library, arguments, cache_directory):
    variables = dict.fromkeys(
        ("ARRAYAPI_CL_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"), str(cache_directory)
    )
    printed, error = run_worker(library, sys.executable, arguments, **variables)
    if error:
        sys.exit(f"{arguments}: {error}")
    return printed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("select", nargs="?", default="", help="a part of one program's name; by default all")
    names = [name for name in PROGRAMS if parser.parse_args().select in name]
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        initial_cache = Path(temporary, "initial")
        initial_cache.mkdir()
        start = time.perf_counter()
        run_process(OURS, ["-m", OURS], initial_cache)
        print(f"`python -m arrayapi_cl` with an empty cache: {time.perf_counter() - start:.1f} s")
        for index, name in enumerate(names):
            cache = shutil.copytree(initial_cache, Path(temporary, str(index)))
            libraries = ("numpy", OURS, OURS)
            results = [run_process(each, [__file__, "--worker", name, each], cache)[0] for each in libraries]
            for result in results[1:]:
                np.testing.assert_allclose(result["values"], results[0]["values"], rtol=2e-3, err_msg=name)
            numpy_time, *our_times = (result["seconds"] for result in results)
            rows.append([name, numpy_time, *our_times, *(seconds / numpy_time for seconds in our_times)])
    print_table(
        ["first run (s)", "numpy", "first process", "second process", "first / numpy", "second / numpy"], rows
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--worker"]:
        measure_program(*sys.argv[2:])
    else:
        main()
