"""Exact, tuning-free and robust sparse precision matrices."""

from importlib import import_module
from types import ModuleType

from grank import methods, metrics, simulate, simultaneous
from grank._core import InputError, SolverError
from grank._data import Safeguards
from grank._fit import fit
from grank._network import Network
from grank._pair_tests import compare, edge_tests
from grank._regression import (
    PairwiseLP,
    RankLassoFit,
    pairwise_lp,
    rank_lasso,
    rank_loss,
    rank_subgradient,
    simulate_lambda,
)
from grank._stability import stability
from grank._storage import load
from grank._version import __version__

__all__ = [
    "InputError",
    "Network",
    "PairwiseLP",
    "RankLassoFit",
    "Safeguards",
    "SolverError",
    "__version__",
    "compare",
    "edge_tests",
    "fit",
    "load",
    "methods",
    "metrics",
    "pairwise_lp",
    "rank_lasso",
    "rank_loss",
    "rank_subgradient",
    "simulate",
    "simulate_lambda",
    "simultaneous",
    "stability",
]


def __getattr__(name: str) -> ModuleType:
    """`grank.sklearn` is imported on first use, since scikit-learn is optional and slow to load."""
    if name == "sklearn":
        return import_module("grank.sklearn")
    raise AttributeError(f"module 'grank' has no attribute {name!r}")
