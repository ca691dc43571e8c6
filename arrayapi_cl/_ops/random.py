"""The rejection samplers. The last operand of each is a seed; see `templates/math/random.mako`."""

from .op import ITERATIVE, Op

gamma = Op("sample_gamma", {"f": "sample_gamma(x, y)"}, cost=ITERATIVE)
poisson = Op("sample_poisson", {"f": "sample_poisson(x, y)"}, cost=ITERATIVE)
binomial = Op("sample_binomial", {"f": "sample_binomial(x, y, z)"}, cost=ITERATIVE)
hypergeometric = Op(
    "sample_hypergeometric", {"c": "sample_hypergeometric(x.re, x.im, y.re, y.im)"}, "real", cost=ITERATIVE
)
von_mises_tangent = Op("sample_von_mises_tangent", {"f": "sample_von_mises_tangent(x, y)"}, cost=ITERATIVE)
zipf = Op("sample_zipf", {"f": "sample_zipf(x, y)"}, cost=ITERATIVE)
