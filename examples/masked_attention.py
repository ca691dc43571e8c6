"""Causal attention, written once for any Array API namespace."""

import numpy as np

import arrayapi_cl


def attention(queries, keys, values):
    xp = queries.__array_namespace__()
    scores = queries @ keys.mT / queries.shape[-1] ** 0.5
    visible = xp.tril(xp.ones(scores.shape[-2:], dtype=xp.bool))
    scores = xp.where(visible, scores, -xp.inf)
    weights = xp.exp(scores - xp.max(scores, axis=-1, keepdims=True))
    return weights / xp.sum(weights, axis=-1, keepdims=True) @ values


inputs = np.random.default_rng(0).standard_normal((3, 4, 256, 64), dtype=np.float32)
with arrayapi_cl.profile() as report:
    result = np.asarray(attention(*arrayapi_cl.asarray(inputs)))
print(report)
np.testing.assert_allclose(result, attention(*inputs), atol=1e-4)
