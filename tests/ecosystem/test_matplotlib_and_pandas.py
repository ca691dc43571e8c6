import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import assert_same_as_numpy, make_random, to_device

import arrayapi_cl as xp


@pytest.mark.parametrize(
    "code",
    [
        "axes.hist(x[0])[:2], axes.hist(x)[:2], axes.plot(x[0], x[1])[0].get_xydata()",
        "axes.imshow(x).get_array().data, axes.contour(x).levels, len(axes.boxplot(x)['boxes'])",
        "axes.scatter(x[0], x[1], c=x[2]).get_offsets().data, axes.bar(x[0], x[1]).datavalues",
        "axes.errorbar(x[0], x[1], abs(x[2]))[0].get_xydata(), axes.set_xlim(x.min(), x.max())",
    ],
)
def test_matplotlib_plots_the_same_data(code):
    x = make_random((3, 20), "float64")
    assert_same_as_numpy(f"axes = Figure().subplots(); {code}", check_type=False, Figure=Figure, x=x)


def test_matplotlib_does_not_read_element_by_element():
    x = to_device(make_random(2000, "float64"))
    with xp.profile() as report:
        Figure().subplots().hist(x)
    assert report.launches < 10 and report.bytes_downloaded <= 4 * x.nbytes


@pytest.mark.parametrize(
    "code",
    [
        "pd.DataFrame(x).values, pd.DataFrame({'a': x[:, 0], 'k': i}).groupby('k').a.sum().values",
        "(series + x[:, 0]).values, (x[:, 0] * series).values, series.iloc[i].values, pd.Index(i).values",
        "xp.asarray(series), x[pd.Series([0, 1])], np.where(series > 2, i, 0)",
    ],
)
def test_pandas_accepts_arrays(code):
    variables = {"x": make_random((4, 2), "float64"), "i": np.array([0, 1, 3, 1])}
    assert_same_as_numpy(code, check_type=False, pd=pd, series=pd.Series(np.arange(4.0)), **variables)
