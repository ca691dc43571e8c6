"""The special functions."""

from .op import HEAVY, ITERATIVE, Op


def _make_real_op(name: str, code: str, cost: int = HEAVY) -> Op:
    return Op(name, {"f": code}, others="quotient", cost=cost)


erf = _make_real_op("erf", "erf(x)")
erfc = _make_real_op("erfc", "erfc(x)")
gamma = _make_real_op("gamma", "real_gamma(x)")
gammaln = _make_real_op("gammaln", "log_gamma(x)")
expit = _make_real_op("expit", "logistic(x)")
logit = _make_real_op("logit", "log_odds(x)")
ndtr = _make_real_op("ndtr", "normal_probability(x)")
entr = _make_real_op("entr", "x == 0 ? (T)0 : x < 0 ? (T)-INFINITY : -x * real_log(x)")
rel_entr = _make_real_op("rel_entr", "relative_entropy(x, y)")
beta = _make_real_op("beta", "beta_function(x, y)", ITERATIVE)
betaln = _make_real_op("betaln", "log_beta_magnitude(x, y)", ITERATIVE)
binom = _make_real_op("binom", "binomial_coefficient(x, y)", ITERATIVE)
digamma = _make_real_op("digamma", "real_digamma(x)")
gammasgn = _make_real_op("gammasgn", "gamma_sign(x)")
erfcx = _make_real_op("erfcx", "scaled_erfc(x)")
erfinv = _make_real_op("erfinv", "0.7071067811865476 * normal_quantile(0.5 * x, 0.5 * (1 - fabs(x)))")
erfcinv = _make_real_op(
    "erfcinv", "0.7071067811865476 * normal_quantile(0.5 * (1 - x), 0.5 * fmin(x, 2 - x))"
)
log_ndtr = _make_real_op("log_ndtr", "log_normal_probability(x)")
ndtri = _make_real_op("ndtri", "normal_quantile(x - 0.5, fmin(x, 1 - x))")
gammainc = _make_real_op("gammainc", "gamma_tail(x, y, 0)", ITERATIVE)
gammaincc = _make_real_op("gammaincc", "gamma_tail(x, y, 1)", ITERATIVE)
gammaincinv = _make_real_op("gammaincinv", "gamma_quantile(x, y, 0)", ITERATIVE)
gammainccinv = _make_real_op("gammainccinv", "gamma_quantile(x, y, 1)", ITERATIVE)
betainc = _make_real_op("betainc", "beta_tail(x, y, z, 1 - z, 0)", ITERATIVE)
betaincc = _make_real_op("betaincc", "beta_tail(x, y, z, 1 - z, 1)", ITERATIVE)
betaincinv = _make_real_op("betaincinv", "get_probability_from_odds(beta_prime_quantile(x, y, z))", ITERATIVE)
betainccinv = _make_real_op("betainccinv", "1 / (1 + beta_prime_quantile(y, x, z))", ITERATIVE)
chdtr = _make_real_op("chdtr", "gamma_tail(0.5 * x, 0.5 * y, 0)", ITERATIVE)
chdtrc = _make_real_op("chdtrc", "gamma_tail(0.5 * x, 0.5 * y, 1)", ITERATIVE)
chdtri = _make_real_op("chdtri", "2 * gamma_quantile(0.5 * x, y, 1)", ITERATIVE)
fdtr = _make_real_op("fdtr", "fisher_tail(x, y, z, 0)", ITERATIVE)
fdtrc = _make_real_op("fdtrc", "fisher_tail(x, y, z, 1)", ITERATIVE)
fdtri = _make_real_op("fdtri", "y / x * beta_prime_quantile(0.5 * x, 0.5 * y, z)", ITERATIVE)
stdtr = _make_real_op("stdtr", "student_probability(x, y)", ITERATIVE)
stdtrit = _make_real_op("stdtrit", "student_quantile(x, y)", ITERATIVE)
pdtr = _make_real_op("pdtr", "x < 0 ? (T)NAN : gamma_tail(floor(x) + 1, y, 1)", ITERATIVE)
pdtrc = _make_real_op("pdtrc", "x < 0 ? (T)NAN : gamma_tail(floor(x) + 1, y, 0)", ITERATIVE)
i0 = _make_real_op("i0", "modified_bessel(x, 0, 0)", ITERATIVE)
i0e = _make_real_op("i0e", "modified_bessel(x, 0, 1)", ITERATIVE)
i1 = _make_real_op("i1", "modified_bessel(x, 1, 0)", ITERATIVE)
i1e = _make_real_op("i1e", "modified_bessel(x, 1, 1)", ITERATIVE)
boxcox = _make_real_op("boxcox", "box_cox(real_log(x), y)")
boxcox1p = _make_real_op("boxcox1p", "box_cox(log1p(x), y)")
inv_boxcox = _make_real_op("inv_boxcox", "real_exp(inverse_box_cox(x, y))")
inv_boxcox1p = _make_real_op("inv_boxcox1p", "expm1(inverse_box_cox(x, y))")
exprel = _make_real_op("exprel", "x == INFINITY ? x : box_cox(1, x)")
huber = _make_real_op("huber", "huber_loss(x, y)")
pseudo_huber = _make_real_op("pseudo_huber", "pseudo_huber_loss(x, y)")
kl_div = _make_real_op("kl_div", "kullback_leibler_term(x, y)")
log_expit = _make_real_op("log_expit", "fmin(x, (T)0) - log1p(real_exp(-fabs(x)))")

# For products whose partial results may leave the dtype's range.
binary_exponent = Op("binary_exponent", {"f": "get_binary_exponent(x)"})
scale_by_exponent = Op(
    "scale_by_exponent",
    {
        "f": "scale_by_exponent(x, y)",
        "c": "pair(scale_by_exponent(x.re, y.re), scale_by_exponent(x.im, y.re))",
    },
)
