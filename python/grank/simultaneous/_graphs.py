"""Tests of whole graphs, and the sparsest graph that they do not reject."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
lazy from pandas import DataFrame

from grank._assemble import assemble
from grank._columns import Columns
from grank._data import Safeguards
from grank._edges import as_pairs
from grank._network import Network, pair_frame
from grank._table import as_table
from grank._types import Floats, Indices, TableLike
from grank.methods import GMACS
from grank.simultaneous._options import Serial, core_job


@dataclass(frozen=True)
class GraphTest:
    """The sizes are those of the inverse correlation matrix."""

    rejected: bool
    statistic: float
    """The largest entry of the GMACS estimate that the graph leaves out."""
    critical_value: float
    """The largest error that an entry can have if the graph is right. It may be infinite."""
    rows_needed: int | None
    """Where the sample is too small for a verdict, roughly the rows that would do."""
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class SelectedNetwork(Network):
    """A network that also knows the candidates it was chosen from."""

    rows_needed: int | None
    """Where the sample is too small to confirm every edge, roughly the rows that would do."""
    _ranked: Indices
    _statistics: Floats
    _critical_values: Floats

    def __reduce__(self) -> tuple[Any, ...]:
        return SelectedNetwork, tuple(getattr(self, field.name) for field in fields(self))

    def path(self) -> DataFrame:
        """A row for each candidate, from the empty graph on. Each adds one edge to the last.

        The columns are n_edges, the source and target of that edge, and the statistic,
        critical_value and verdict (rejected) of `test_graph`.
        """
        added = pair_frame(self.names, self._ranked[:, 0], self._ranked[:, 1])
        added.index += 1
        frame = added.reindex(range(len(added) + 1)).reset_index(names="n_edges")
        return frame.assign(
            statistic=self._statistics,
            critical_value=self._critical_values,
            rejected=self._statistics > self._critical_values,
        )


def test_graph(
    X: TableLike,
    adjacency: Any,
    alpha: float = 0.05,  # noqa: PT028
    *,
    serial: Serial = "auto",  # noqa: PT028
    threads: int | None = None,  # noqa: PT028
) -> GraphTest:
    """Test that the true graph has no edge outside `adjacency`.

    The chance of rejecting any graph that holds the true one is at most `alpha`, however many are
    tested, and also if they were chosen from the same data.

    Args:
        adjacency: A d x d mask, pairs of names or indices, an edge table, or a `Network`.
        serial: As in `grank.Safeguards`.
        threads: By default every core. It never changes the result.
    """
    table = as_table(X)
    edges = adjacency.edges() if isinstance(adjacency, Network) else adjacency
    pairs = as_pairs(edges, table.names, "adjacency").tolist()
    found = core_job(table, alpha, serial, threads).test_graph(table.values, pairs)
    rows_needed = int(found.rows_needed) or None
    return GraphTest(
        found.rejected, found.statistic, found.critical_value, rows_needed, tuple(found.notes)
    )


# Or pytest would collect it from any test module that imports it.
test_graph.__test__ = False  # type: ignore[attr-defined]


def select_graph(
    X: TableLike, alpha: float = 0.05, *, serial: Serial = "auto", threads: int | None = None
) -> SelectedNetwork:
    """The sparsest graph that `test_graph` does not reject, among the cuts of the GMACS estimate.

    Args:
        serial: As in `grank.Safeguards`.
        threads: By default every core. It never changes the result.
    """
    table = as_table(X)
    found = core_job(table, alpha, serial, threads).select_graph(table.values)
    columns = Columns.from_core(found.fits)
    # The test reads the larger of an edge's two entries.
    settings = {"symmetrize": "max_magnitude", "safeguards": Safeguards(False, False, serial)}
    edges, variance, notes = assemble(columns, "max_magnitude")
    return SelectedNetwork(
        *(table.names, GMACS(alpha), notes, settings, columns, edges, variance),
        int(found.rows_needed) or None,
        np.array(found.edges, dtype=np.intp).reshape(-1, 2),
        found.statistics,
        found.critical_values,
    )
