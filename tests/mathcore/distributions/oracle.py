"""Every family's textbook definition in mpmath, sharing no code with mathcore.

Each function takes x inside the support and the canonical parameters, and returns the density,
the lower tail and the upper tail. Only the smaller tail need have full relative accuracy.
"""

import mpmath

mp = mpmath.mp.clone()
mp.dps = 60
HALF = mp.mpf(0.5)
SETTLED = mp.mpf(10) ** -45


def exp(x):
    """Cut off far beyond any float, where mpmath would need enormous precision."""
    return mp.exp(min(max(x, -(mp.mpf(10) ** 310)), mp.mpf(10) ** 310))


def log_beta(a, b):
    with mp.extradps(max(0, int(mp.log10(a + b)))):
        return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


def log_choose(n, k):
    return -mp.log(n + 1) - log_beta(k + 1, n - k + 1)


def fraction(numerator):
    """1 / (1 + d₁ / (1 + d₂ / ...)), evaluated from ever deeper until it settles."""
    terms, last = [], 0
    while True:
        terms += [numerator(n) for n in range(len(terms) + 1, 2 * len(terms) + 17)]
        value = 1
        for term in reversed(terms):
            value = 1 + term / value
        if abs(value - last) <= abs(value) * 1e-32:
            return 1 / value
        last = value


def gamma_tails(a, z):
    front = exp(a * mp.log(z) - z - mp.loggamma(a))
    if z < a + 20:
        # Abramowitz and Stegun 26.5.8, in the limit of a large second shape.
        def term(n):
            return (-(a + n // 2) if n % 2 else n // 2) * z / ((a + n - 1) * (a + n))

        lower = front / a * fraction(term)
        return lower, 1 - lower
    upper = front / z * fraction(lambda n: ((n + 1) // 2 - a if n % 2 else n // 2) / z)
    return 1 - upper, upper


def beta_tails(a, b, x, y):
    if x * (b + 1) > y * (a + 1):
        return beta_tails(b, a, y, x)[::-1]

    def term(n):
        m = n // 2
        return (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) * x / ((a + n - 1) * (a + n))

    lower = exp(a * mp.log(x) + b * mp.log(y) - log_beta(a, b)) / a * fraction(term)
    return lower, 1 - lower


def from_normal(z, slope):
    beyond = gamma_tails(HALF, z * z / 2)[1] / 2 if z else HALF
    tails = (beyond, 1 - beyond) if z < 0 else (1 - beyond, beyond)
    return exp(-z * z / 2) / mp.sqrt(2 * mp.pi) * slope, *tails


def from_hazard(total, rate):
    return rate * exp(-total), -mp.expm1(-total) if total < 1 else 1 - exp(-total), exp(-total)


def summed(mass, ratio, x, low, high, mean):
    """Adds up the tail that lies away from the mean."""
    step, k, end = (1, x + 1, high) if x >= mean else (-1, x, low)
    term = total = mass(k) if low <= k <= high else 0
    while term > total * SETTLED and k != end:
        term *= ratio(k) if step == 1 else 1 / ratio(k - 1)
        total, k = total + term, k + step
    return (mass(x), 1 - total, total) if step == 1 else (mass(x), total, 1 - total)


def normal(x, mu, sigma):
    return from_normal((x - mu) / sigma, 1 / sigma)


def lognormal(x, mu, sigma):
    return from_normal((mp.log(x) - mu) / sigma, 1 / (sigma * x))


def johnson_su(x, gamma, delta, xi, lam):
    return from_normal(gamma + delta * mp.asinh((x - xi) / lam), delta / mp.hypot(lam, x - xi))


def johnson_sb(x, gamma, delta, xi, lam):
    below, above = x - xi, xi + lam - x
    if min(below, above) <= 0:  # the ends are rounded, and x can fall between the two versions
        return mp.mpf(0), mp.mpf(above <= 0), mp.mpf(below <= 0)
    return from_normal(gamma + delta * mp.log(below / above), delta * lam / (below * above))


def exponential(x, rate):
    return from_hazard(rate * x, rate)


def weibull(x, shape, scale):
    total = exp(shape * mp.log(x / scale))
    return from_hazard(total, shape * total / x)


def rayleigh(x, scale):
    return from_hazard((x / scale) ** 2 / 2, x / scale**2)


def pareto(x, shape, scale):
    return from_hazard(shape * mp.log(x / scale), shape / x)


def gumbel(x, location, scale):
    total = exp((location - x) / scale)
    density, upper, lower = from_hazard(total, total / scale)
    return density, lower, upper


def logistic(x, location, scale):
    odds = exp((x - location) / scale)
    return odds / (1 + odds) ** 2 / scale, odds / (1 + odds), 1 / (1 + odds)


def laplace(x, location, scale):
    beyond = exp(-abs(x - location) / scale) / 2
    return beyond / scale, *((beyond, 1 - beyond) if x < location else (1 - beyond, beyond))


def cauchy(x, location, scale):
    density, lower, upper = t((x - location) / scale, mp.mpf(1))
    return density / scale, lower, upper


def t(x, df):
    log_density = -(df + 1) / 2 * mp.log1p(x * x / df) - log_beta(HALF, df / 2)
    beyond = f(x * x, mp.mpf(1), df)[2] / 2 if x else HALF
    return exp(log_density) / mp.sqrt(df), *(
        (beyond, 1 - beyond) if x < 0 else (1 - beyond, beyond)
    )


def gamma(x, shape, rate):
    z = rate * x
    return exp(shape * mp.log(z) - z - mp.loggamma(shape)) / x, *gamma_tails(shape, z)


erlang = gamma


def chi_square(x, df):
    return gamma(x, df / 2, HALF)


def inverse_gamma(x, shape, scale):
    density, upper, lower = gamma(1 / x, shape, scale)
    return density / x**2, lower, upper


def beta(x, a, b):
    density = exp((a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - log_beta(a, b))
    return density, *beta_tails(a, b, x, 1 - x)


def beta_prime(x, a, b):
    density = exp((a - 1) * mp.log(x) - (a + b) * mp.log1p(x) - log_beta(a, b))
    return density, *beta_tails(a, b, x / (1 + x), 1 / (1 + x))


def f(x, df1, df2):
    density, lower, upper = beta_prime(x * df1 / df2, df1 / 2, df2 / 2)
    return density * df1 / df2, lower, upper


def uniform(x, low, high):
    return 1 / (high - low), (x - low) / (high - low), (high - x) / (high - low)


def triangle(x, low, high, mode):
    if x > mode:
        density, upper, lower = triangle(-x, -high, -low, -mode)
        return density, lower, upper
    with mp.workdps(700):
        lower = (x - low) ** 2 / ((high - low) * (mode - low))
        return 2 * lower / (x - low), lower, 1 - lower


def discrete_uniform(x, low, high):
    count = high - low + 1
    return 1 / count, (x - low + 1) / count, (high - x) / count


def binomial(x, n, p):
    mass = exp(log_choose(n, x) + x * mp.log(p) + (n - x) * mp.log1p(-p))
    return mass, *(beta_tails(n - x, x + 1, 1 - p, p) if x < n else (mp.mpf(1), mp.mpf(0)))


def bernoulli(x, p):
    return binomial(x, mp.mpf(1), p)


def poisson(x, lam):
    return exp(x * mp.log(lam) - lam - mp.loggamma(x + 1)), *gamma_tails(x + 1, lam)[::-1]


def negative_binomial(x, k, p):
    mass = exp(k * mp.log(p) + x * mp.log1p(-p) - log_beta(k, x + 1)) / (k + x)
    return mass, *beta_tails(k, x + 1, p, 1 - p)


def geometric(x, p):
    return p * exp(x * mp.log1p(-p)), *from_hazard(-(x + 1) * mp.log1p(-p), 1)[1:]


def hypergeometric(x, m, n, k):
    return summed(
        lambda i: exp(log_choose(m, i) + log_choose(n, k - i) - log_choose(m + n, k)),
        lambda i: (m - i) * (k - i) / ((i + 1) * (n - k + i + 1)),
        *(x, max(0, k - n), min(k, m), k * m / (m + n)),
    )


def beta_binomial(x, n, a, b):
    return summed(
        lambda i: exp(log_choose(n, i) + log_beta(i + a, n - i + b) - log_beta(a, b)),
        lambda i: (n - i) * (i + a) / ((i + 1) * (n - i - 1 + b)),
        *(x, 0, n, n * a / (a + b)),
    )


def pearson_iv(x, m, nu, location, scale):
    """Heinrich's normalising constant, and quadrature over the angle arctan z."""
    z = (x - location) / scale
    constant = abs(mp.gamma(m + 0.5j * nu) / mp.gamma(m)) ** 2 / mp.beta(m - HALF, HALF)

    def beyond(z, nu):
        end = mp.atan2(1, z)

        def height(gap):
            return mp.sin(gap) ** (2 * m - 2) * mp.exp(-nu * (mp.pi / 2 - gap))

        cuts = [end * (1 - HALF**n) for n in range(8)]
        area = mp.quad(lambda gap: height(gap) / height(end), [*cuts, end])
        return constant * area * height(end)

    density = constant / scale * (1 + z * z) ** -m * mp.exp(-nu * mp.atan(z))
    return density, beyond(-z, -nu), beyond(z, nu)


def values(slug, parameters, x):
    """The six functions of x, by name."""
    define = globals()[slug.replace("-", "_")]
    pdf, cdf, sf = define(mp.mpf(x), **{name: mp.mpf(v) for name, v in parameters.items()})
    return {
        "pdf": pdf,
        "logpdf": mp.log(pdf),
        "cdf": cdf,
        "sf": sf,
        "logcdf": mp.log(cdf) if cdf < sf else mp.log1p(-sf),
        "logsf": mp.log(sf) if sf < cdf else mp.log1p(-cdf),
    }
