"""Seeded tables, and regressions of the kinds that trouble a solver."""

import numpy as np

from grank import simulate

KINDS = (
    "gaussian",
    "heavy",
    "tied_response",
    "binary_response",
    "five_levels",
    "binary",
    "zero_inflated",
    "duplicate_rows",
    "collinear",
    "dependent",
    "exact_fit",
    "common_factor",
    "skewed_factor",
)


def regression(kind, n, d, rng):
    X = rng.standard_normal((n, d))
    noise = rng.standard_normal(n)
    if kind == "heavy":
        X, noise = rng.standard_t(1.5, (n, d)), rng.standard_cauchy(n)
    elif kind == "collinear":
        X[:, 1::2] = X[:, : d // 2 * 2 : 2] + 10 ** rng.uniform(-5, -2) * X[:, 1::2]
    elif kind == "dependent" and d > 3:
        X[:, -1], X[:, -2] = X[:, 0] - 2 * X[:, 1], X[:, 0]
    elif kind == "common_factor":
        X += 2 * rng.standard_normal((n, 1))
    elif kind == "skewed_factor":
        X = np.exp(X + rng.standard_normal((n, 1)))
    coef = np.zeros(d)
    coef[: min(d, 4)] = rng.uniform(-1.5, 1.5, min(d, 4))
    y = X @ coef + (kind != "exact_fit") * noise
    if kind in ("tied_response", "five_levels"):
        y = np.clip(np.round(y), -2, 2)
    if kind in ("binary_response", "binary"):
        y = (y > 0).astype(float)
    if kind == "five_levels":
        X = np.clip(np.round(X), -2, 2)
    elif kind == "binary":
        X = (X > 0).astype(float)
    elif kind == "zero_inflated":
        X, y = np.maximum(X - 0.3, 0), np.maximum(y - 0.3, 0)
    elif kind == "duplicate_rows":
        rows = rng.integers(n // 2 + 1, size=n)
        X, y = X[rows], y[rows]
    return X, y


def penalty(X, rng):
    """One of: a usual size, a small one, none at all, or a mix with zeros and infinities."""
    n, d = X.shape
    usual = np.sqrt(np.log(d + 1) / n) * X.std(axis=0)
    mixed = usual * rng.choice([0, 0.3, 1, np.nan], d, p=[0.15, 0.3, 0.35, 0.2])
    return [usual, 0.1 * usual, np.zeros(d), np.nan_to_num(mixed, nan=np.inf)][rng.integers(4)]


def table(kind, n, d, df=None, seed=0):
    """Rows drawn from one of the paper's graphs."""
    return simulate.sample(simulate.precision(kind, d, seed), n, df, seed)
