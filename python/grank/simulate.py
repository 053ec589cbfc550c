"""The graphs and the samples of Tran & Yu (2022), section 4."""

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.linalg import solve_triangular

from grank._checks import check_choice, check_integer, check_number, check_seed
from grank._core import InputError, require_memory
from grank._table import as_table
from grank._types import Floats, Mask

KINDS = ("random", "band", "cluster", "decay")


def precision(
    kind: str,
    d: int,
    seed: int = 0,
    *,
    weight: float | tuple[float, float] = 0.3,
    probability: float | None = None,
    bandwidth: int = 3,
    tau: float = 1.5,
) -> Floats:
    """A d x d precision matrix: D (A + (|smallest eigenvalue of A| + 0.2) I) D.

    Args:
        kind: "random" links each pair with `probability` (0.05); "band" links nodes up to
            `bandwidth` apart; "cluster" links pairs with `probability` (0.2) inside groups of
            about 20. "decay" is 0.6^|i - j| itself, and takes no other option.
        weight: A's entry for an edge. A range (low, high) draws each size from it, with a
            random sign.
        tau: D's entry for the second half of the nodes; the first half has 1.
    """
    check_choice("kind", kind, KINDS)
    d = check_integer("d", d, 2)
    require_memory(32 * d * d, f"Simulating a dense {d} x {d} matrix", "Use a smaller d.")
    rng = np.random.default_rng(check_seed(seed))
    nodes = np.arange(d)
    if kind == "decay":
        return np.asarray(0.6 ** np.abs(nodes[:, None] - nodes), dtype=np.float64)
    if not 0 < check_number("tau", tau) < np.inf:
        raise InputError(f"tau must be positive and finite, not {tau!r}")
    linked = np.triu(_links(kind, d, probability, bandwidth, rng), 1)
    adjacency = np.zeros((d, d))
    adjacency[linked] = _weights(weight, int(linked.sum()), rng)
    adjacency += adjacency.T
    np.fill_diagonal(adjacency, abs(np.linalg.eigvalsh(adjacency)[0]) + 0.2)
    scale = np.where(nodes < d // 2, 1, tau)
    adjacency *= np.outer(scale, scale)
    return adjacency


def _links(
    kind: str, d: int, probability: float | None, bandwidth: int, rng: np.random.Generator
) -> Mask:
    nodes = np.arange(d)
    if kind == "band":
        return np.asarray(nodes - nodes[:, None] <= check_integer("bandwidth", bandwidth, 1))
    if probability is None:
        probability = 0.05 if kind == "random" else 0.2
    if not 0 <= check_number("probability", probability) <= 1:
        raise InputError(f"probability must be from 0 to 1, not {probability!r}")
    group = nodes * (-(-d // 20) if kind == "cluster" else 1) // d
    return np.asarray((rng.random((d, d)) < probability) & (group[:, None] == group))


def _weights(weight: float | tuple[float, float], count: int, rng: np.random.Generator) -> Floats:
    ends = [check_number("weight", end) for end in np.ravel(weight).tolist()]
    if len(ends) not in (1, 2) or not np.isfinite(ends).all() or ends[0] > ends[-1]:
        raise InputError(f"weight must be a finite number or a range (low, high), not {weight!r}")
    if len(ends) == 1:
        return np.full(count, ends[0])
    sizes = rng.uniform(ends[0], ends[1], count)
    return np.asarray(sizes * rng.choice([-1.0, 1.0], count), dtype=np.float64)


def sample(precision: ArrayLike, n: int, df: float | None = None, seed: int = 0) -> Floats:
    """n rows with mean 0: Gaussian, or multivariate t with `df` degrees of freedom.

    The inverse of `precision` is the Gaussian covariance, and the t's scatter matrix.
    """
    n = check_integer("n", n, 1)
    if df is not None and not 0 < check_number("df", df) < np.inf:
        raise InputError(f"df must be positive and finite, or None, not {df!r}")
    factor = _cholesky(as_table(precision, "precision").values.astype(np.float64))
    d = len(factor)
    require_memory(16 * n * d, f"A sample of {n} x {d}", "Use a smaller n.")
    # A stream of its own: one seed may serve the graph too.
    rng = np.random.default_rng([check_seed(seed), 1])
    noise = rng.standard_normal((n, d))
    rows = solve_triangular(factor, noise.T, lower=True, trans="T", overwrite_b=True).T
    if df is not None:
        rows /= np.sqrt(rng.chisquare(df, (n, 1)) / df)
    return np.asarray(rows, dtype=np.float64)


def _cholesky(matrix: Floats) -> Floats:
    try:
        factor = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        factor = np.full(1, np.nan)
    if np.isfinite(factor).all():
        root = np.sqrt(np.diag(matrix))
        if (np.abs(matrix - matrix.T) <= 1e-8 * np.outer(root, root)).all():
            return np.asarray(factor, dtype=np.float64)
    raise InputError("precision must be a symmetric, positive definite matrix")
