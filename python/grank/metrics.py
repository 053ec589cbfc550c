"""Errors of an estimated precision matrix, and the recovery of its edges.

Each function takes the estimate and then the truth: a `Network`, an array or a sparse matrix.
Two networks that share names are matched by name.
"""

from typing import Any

import numpy as np

from grank._checks import listed
from grank._core import InputError
from grank._network import Network
from grank._table import as_table
from grank._types import Floats


def _matrix(value: Any, argument: str) -> Floats:
    if isinstance(value, Network):
        return value.precision
    matrix = as_table(value.toarray() if hasattr(value, "toarray") else value, argument).values
    if matrix.shape[0] != matrix.shape[1] or not np.isfinite(matrix).all():
        raise InputError(f"{argument} must be a square matrix of finite numbers")
    return np.asarray(matrix, dtype=np.float64)


def _matrices(estimate: Any, truth: Any) -> tuple[Floats, Floats]:
    first, second = _matrix(estimate, "estimate"), _matrix(truth, "truth")
    if first.shape != second.shape:
        raise InputError(f"estimate has shape {first.shape}, but truth has {second.shape}")
    if isinstance(estimate, Network) and isinstance(truth, Network):
        places = {name: j for j, name in enumerate(truth.names)}
        lacking = [name for name in estimate.names if name not in places]
        if not lacking:
            order = [places[name] for name in estimate.names]
            second = second[np.ix_(order, order)]
        elif len(lacking) < len(places):
            raise InputError(f"truth lacks these columns of estimate: {listed(lacking)}")
    return first, second


def _difference(estimate: Any, truth: Any) -> Floats:
    first, second = _matrices(estimate, truth)
    return first - second


def spectral_error(estimate: Any, truth: Any) -> float:
    """The largest singular value of the difference."""
    difference = _difference(estimate, truth)
    symmetric = np.array_equal(difference, difference.T)
    return float(np.linalg.svd(difference, compute_uv=False, hermitian=symmetric)[0])


def frobenius_error(estimate: Any, truth: Any) -> float:
    return float(np.linalg.norm(_difference(estimate, truth)))


def l1_error(estimate: Any, truth: Any) -> float:
    """The matrix l1 norm of the difference: its largest absolute column sum."""
    return float(np.linalg.norm(_difference(estimate, truth), 1))


def max_error(estimate: Any, truth: Any) -> float:
    """The largest absolute entry of the difference."""
    return float(np.abs(_difference(estimate, truth)).max())


def _edge_counts(estimate: Any, truth: Any) -> tuple[int, int, int]:
    """The edges in both, in the estimate and in the truth."""
    found, real = (np.triu(matrix != 0, 1) for matrix in _matrices(estimate, truth))
    return int((found & real).sum()), int(found.sum()), int(real.sum())


def edge_precision(estimate: Any, truth: Any) -> float:
    """The share of the estimated edges that are true; 1 if there are none."""
    both, found, _ = _edge_counts(estimate, truth)
    return both / found if found else 1.0


def edge_recall(estimate: Any, truth: Any) -> float:
    """The share of the true edges that are found; 1 if there are none."""
    both, _, real = _edge_counts(estimate, truth)
    return both / real if real else 1.0


def edge_f1(estimate: Any, truth: Any) -> float:
    """The harmonic mean of edge precision and recall."""
    both, found, real = _edge_counts(estimate, truth)
    return 2 * both / (found + real) if found + real else 1.0
