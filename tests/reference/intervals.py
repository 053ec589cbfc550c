"""Zhang's (2011) intervals and test from their formulas, and samples of known covariance."""

import numpy as np
from scipy import optimize, stats


def kappa(rows, p, alpha, covariance):
    n = rows - 1

    def excess(k):
        small = p * stats.chi2.cdf(n * (1 - k), n)
        if not covariance:
            return p * (p - 1) * 2 * stats.norm.sf(k * np.sqrt(n)) + small - alpha
        x = np.sqrt(2) * k
        pairs = p * (p - 1) * np.exp(-n / 2 * (x - np.log1p(x)))
        return pairs + small + p * stats.chi2.sf(n * (1 + k), n) - alpha

    return optimize.brentq(excess, 1e-9, 100, xtol=1e-15)


def covariance_half_widths(X, alpha):
    S, k = np.cov(X, rowvar=False), kappa(*X.shape, alpha, True)
    products = np.outer(np.diag(S), np.diag(S))
    return k / (1 - k) * np.sqrt(np.minimum(2 * products, products / (1 - k) ** 2 + S**2))


def variance_ratios(X, covariance):
    """The variance of each entry's influence function, over its value for Gaussian data."""
    Z = stats.zscore(X)
    x, y, r = Z[:, :, None], Z[:, None, :], np.corrcoef(X, rowvar=False)
    if covariance:
        return (x * y).var(axis=0) / (1 + r**2)
    return (x * y - r * (x**2 + y**2) / 2).var(axis=0) / np.maximum((1 - r**2) ** 2, 0.1)


def graph_test(theta, penalty, adjacency):
    """The statistic and the critical value."""
    kept = adjacency | np.eye(len(theta), dtype=bool)
    denominators = 1 - 2 * penalty * kept.sum(axis=1)
    bounds = 2 * penalty * np.abs(theta * kept).sum(axis=1) / denominators
    return np.abs(theta * ~kept).max(), bounds.max() if denominators.min() > 0 else np.inf


def chain(d, entry=0.4):
    """A tridiagonal precision matrix."""
    return np.eye(d) + entry * (np.eye(d, k=1) + np.eye(d, k=-1))


def correlation(covariance):
    sd = np.sqrt(np.diag(covariance))
    return covariance / np.outer(sd, sd)


def draw(kind, covariance, n, rng):
    """n rows that have exactly this covariance in the population."""
    shape = (n, len(covariance))
    noise = rng.standard_normal(shape)
    if kind == "t(5)":
        noise /= np.sqrt(rng.chisquare(5, (n, 1)) / 3)
    elif kind == "independent t(5)":
        noise = rng.standard_t(5, shape) * np.sqrt(0.6)
    elif kind == "exponential":
        noise = rng.exponential(size=shape)
    elif kind == "lognormal":
        noise = np.exp(noise) / np.sqrt(np.e * (np.e - 1))
    elif kind == "AR(0.8)":
        for k in range(1, n):
            noise[k] = 0.8 * noise[k - 1] + 0.6 * noise[k]
    else:
        assert kind == "Gaussian"
    return noise @ np.linalg.cholesky(covariance).T


def covers(intervals, truth):
    return bool(((intervals.lower <= truth + 1e-12) & (truth - 1e-12 <= intervals.upper)).all())
