"""Statements that hold for all entries of a matrix at once (Zhang 2011).

The safeguards against outliers and ties never apply here, since they would change the matrix that
is bounded. Heavy tails widen the bounds instead.
"""

from grank.simultaneous._gmacs import PrecisionEstimate, gmacs
from grank.simultaneous._graphs import GraphTest, SelectedNetwork, select_graph, test_graph
from grank.simultaneous._intervals import Intervals, correlation_intervals, covariance_intervals

__all__ = [
    "GraphTest",
    "Intervals",
    "PrecisionEstimate",
    "SelectedNetwork",
    "correlation_intervals",
    "covariance_intervals",
    "gmacs",
    "select_graph",
    "test_graph",
]
