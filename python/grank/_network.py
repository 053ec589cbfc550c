"""The result of a fit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd
lazy from scipy.linalg import inv
lazy from scipy.sparse import csc_array, get_index_dtype

from grank import _core
from grank._columns import Columns
from grank._export import to_networkx, write_graphml
from grank._extras import import_extra
from grank._files import PathLike
from grank._summary import summarize
from grank._symmetrize import Edges
from grank._types import Floats, Indices, Mask
from grank.methods import Method
lazy from grank import _html, _plot, _storage

if TYPE_CHECKING:  # A lazy import would make reading a signature need the extra.
    from matplotlib.axes import Axes


def _frozen[Array: NDArray[Any]](array: Array) -> Array:
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """A sparse precision matrix in the data's own units, and how it was found.

    It is immutable: its arrays are read-only, and its sparse matrices are copies.
    Dense matrices are made on first use.
    """

    names: tuple[str, ...]
    method: Method
    notes: tuple[str, ...]
    """Each safeguard, repair or dropped row that touched the result."""
    _settings: dict[str, Any]
    _columns: Columns
    _edges: Edges
    _conditional_variance: Floats

    def __post_init__(self) -> None:
        for value in (*self._columns, *self._columns.details.values(), *self._edges):
            if isinstance(value, np.ndarray):
                _frozen(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def settings(self) -> Mapping[str, Any]:
        """The other arguments of the fit that shaped the result.

        "covariates" says whether there were any; "forbidden" and "required" count pairs.
        """
        return frozendict(self._settings)

    @property
    def details(self) -> Mapping[str, Floats]:
        """What else the method reports, such as "eta", with an entry or a row for each column."""
        return frozendict(self._columns.details)

    @property
    def n_samples(self) -> int:
        return self._columns.n_samples

    @property
    def n_edges(self) -> int:
        return len(self._edges.source)

    @property
    def location(self) -> Floats:
        return self._columns.location

    @property
    def residual_variance(self) -> Floats:
        return self._columns.residual_variance

    @property
    def lambdas(self) -> Floats:
        """The penalty of each column, on the scale that was solved."""
        return self._columns.lambdas

    @property
    def duality_gap(self) -> Floats:
        """The relative gap between each column's objective and its certified lower bound."""
        return self._columns.duality_gap

    @property
    def coefficients(self) -> csc_array[np.float64]:
        """Column j regresses variable j on the rest."""
        return self._sparse(self._columns.coefficients, self._columns.indices, self._columns.starts)

    @property
    def sparse_precision(self) -> csc_array[np.float64]:
        rows, cols, values = self._precision_entries()
        d = len(self.names)
        order = np.argsort(cols * d + rows)
        starts = np.searchsorted(cols[order], np.arange(d + 1))
        return self._sparse(values[order], rows[order], starts)

    @cached_property
    def precision(self) -> Floats:
        """Symmetric and positive definite."""
        rows, cols, values = self._precision_entries()
        matrix = self._zeros("precision", np.float64)
        matrix[rows, cols] = values
        return _frozen(matrix)

    @cached_property
    def partial_correlation(self) -> Floats:
        """With ones on the diagonal."""
        return _frozen(self._with_unit_diagonal("partial_correlation", 1))

    @cached_property
    def adjacency(self) -> Mask:
        matrix = self._zeros("adjacency", np.bool_)
        source, target, _ = self._edges
        matrix[source, target] = matrix[target, source] = True
        return _frozen(matrix)

    @cached_property
    def covariance(self) -> Floats:
        """The inverse of `precision`."""
        # Inverting at a unit diagonal keeps the accuracy whatever the units.
        scaled = self._with_unit_diagonal("covariance", -1, copies=3)
        inverse = np.asarray(inv(scaled, overwrite_a=True, check_finite=False), dtype=np.float64)
        sigma = np.sqrt(self._conditional_variance)
        inverse *= sigma[:, None] / 2
        inverse *= sigma
        return _frozen(inverse + inverse.T)

    def edges(self) -> pd.DataFrame:
        """The columns source, target and partial_correlation, with the strongest edge first."""
        source, target, values = self._edges
        order = np.argsort(-np.abs(values), kind="stable")
        return pair_frame(
            self.names, source[order], target[order], partial_correlation=values[order]
        )

    def summary(self) -> str:
        return summarize(self)

    def plot(
        self,
        kind: Literal["graph", "matrix"] = "graph",
        *,
        ax: Axes | None = None,
        groups: Any = None,
        labels: bool = True,
    ) -> Axes:
        """Draw the graph, or the matrix of partial correlations, and return the axis.

        Args:
            kind: "graph" or "matrix". Blue is positive, and red negative.
            ax: A matplotlib axis. By default a new figure, sized for the number of nodes.
            groups: A mapping or Series from name to group, or a group for each node in order.
            labels: Show as many names as can be read.
        """
        import_extra("matplotlib", "plot")
        return _plot.plot(self, kind, ax, groups, labels)

    def to_networkx(self) -> Any:
        """A `networkx.Graph`. Each edge has `partial_correlation`, and its size as `weight`."""
        return to_networkx(self)

    def to_graphml(self, path: PathLike) -> None:
        """Write the graph for Cytoscape, Gephi or igraph."""
        write_graphml(self, path)

    def save(self, path: PathLike) -> None:
        """Write one .npz file, at exactly this path, for `grank.load`."""
        _storage.save(self, path)

    def _repr_html_(self) -> str:
        return _html.to_html(self)

    def __repr__(self) -> str:
        return (
            f"<grank.Network: {len(self.names)} nodes, {self.n_edges} edges, "
            f"{self.n_samples} samples, {self.method.name}>"
        )

    def _precision_entries(self) -> tuple[Indices, Indices, Floats]:
        source, target, partial = self._edges
        sigma = np.sqrt(self._conditional_variance)
        values = -partial / (sigma[source] * sigma[target])
        nodes = np.arange(len(self.names))
        return (
            np.concatenate([source, target, nodes]),
            np.concatenate([target, source, nodes]),
            np.concatenate([values, values, 1 / self._conditional_variance]),
        )

    def _sparse(self, values: Floats, rows: Indices, starts: Indices) -> csc_array[np.float64]:
        d = len(self.names)
        index: type[np.signedinteger] = get_index_dtype(maxval=max(d, len(values)))
        return csc_array((values.copy(), rows.astype(index), starts.astype(index)), shape=(d, d))

    def _zeros(self, what: str, dtype: type[Any], copies: int = 1) -> NDArray[Any]:
        d = len(self.names)
        _core.require_memory(
            copies * d * d * np.dtype(dtype).itemsize,
            f"The dense {d} x {d} {what}",
            "Use sparse_precision or edges().",
        )
        return np.zeros((d, d), dtype=dtype)

    def _with_unit_diagonal(self, what: str, sign: int, copies: int = 1) -> Floats:
        matrix = self._zeros(what, np.float64, copies)
        source, target, values = self._edges
        matrix[source, target] = matrix[target, source] = sign * values
        np.fill_diagonal(matrix, 1)
        return matrix


def pair_frame(
    names: tuple[str, ...], source: Indices, target: Indices, **columns: Floats
) -> pd.DataFrame:
    """A table with a row for each of these pairs of nodes."""
    labels = pd.Index(names)
    return pd.DataFrame({"source": labels[source], "target": labels[target], **columns})
