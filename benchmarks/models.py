"""The graphs and the rows on which accuracy and calibration are measured."""

import numpy as np
from scipy.signal import lfilter

from grank import simulate

VARIED = (0.1, 0.5)


def graph(kind: str, seed: int, weight: float | tuple[float, float], d: int = 100) -> np.ndarray:
    """A precision matrix of one of `simulate.KINDS`, or "empty", "dense", "hubs", "scale-free"."""
    if kind == "empty":
        return np.eye(d)
    if kind == "dense":
        return simulate.precision("random", d, seed, weight=weight, probability=0.3)
    if kind in simulate.KINDS:
        return simulate.precision(kind, d, seed, weight=weight)
    rng = np.random.default_rng(seed)
    links = np.zeros((d, d))
    for j in range(1, d):
        # Preferential attachment, or groups of 20 around their first node.
        degrees = np.maximum(np.count_nonzero(links[:j], axis=1), 1)
        parent = rng.choice(j, p=degrees / degrees.sum()) if kind == "scale-free" else j - j % 20
        if parent != j:
            size = rng.uniform(*np.broadcast_to(weight, 2))
            links[j, parent] = links[parent, j] = size * rng.choice([-1, 1])
    return links + (0.2 - np.linalg.eigvalsh(links)[0]) * np.eye(d)


def with_factors(precision: np.ndarray, count: int, seed: int) -> np.ndarray:
    """After adding hidden factors, with loadings of 0.4 ± 0.3 times each column's SD."""
    covariance = np.linalg.inv(precision)
    loadings = np.random.default_rng([seed, 3]).normal(0.4, 0.3, (count, len(precision)))
    loadings *= np.sqrt(np.diag(covariance))
    joint = np.linalg.inv(covariance + loadings.T @ loadings)
    return (joint + joint.T) / 2


def rows(law: str, precision: np.ndarray, n: int, seed: int) -> np.ndarray:
    """`law` is "Gaussian", "t(3)", "AR(1)" (at 0.6), or a reading of Gaussian columns.

    The readings are "5 levels", "yes/no" (a fifth are yes), "half zeros" and "lognormal".
    """
    X = simulate.sample(precision, n, df=3 if law == "t(3)" else None, seed=seed)
    if law == "AR(1)":
        X[0] /= np.sqrt(1 - 0.6**2)
        return lfilter([1], [1, -0.6], X, axis=0)
    if law == "half zeros":
        return np.maximum(X, 0)
    if law == "lognormal":
        return np.exp(X / X.std(axis=0))
    cuts = {"5 levels": [-1.2, -0.4, 0.4, 1.2], "yes/no": [0.84]}.get(law)
    return X if cuts is None else np.digitize(X / X.std(axis=0), cuts)


def partial_correlations(precision: np.ndarray) -> np.ndarray:
    """Symmetric, with a diagonal of zeros."""
    root = np.sqrt(np.diag(precision))
    return np.eye(len(root)) - (precision + precision.T) / (2 * np.outer(root, root))
