"""Classify scikit-learn's handwritten digits on an OpenCL device."""

import os

os.environ["SCIPY_ARRAY_API"] = "1"  # before SciPy is imported

import sklearn
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import arrayapi_cl as xp

sklearn.set_config(array_api_dispatch=True)

images, labels = map(xp.asarray, load_digits(return_X_y=True))
model = make_pipeline(StandardScaler(), PCA(40, svd_solver="full"), LinearDiscriminantAnalysis())
model.fit(images[::2], labels[::2])
accuracy = model.score(images[1::2], labels[1::2])
print(f"accuracy {accuracy:.3f} on {xp.default_device()}")
assert accuracy > 0.9
