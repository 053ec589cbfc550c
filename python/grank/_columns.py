"""The regressions of the columns, as the core returns them."""

from typing import Any, NamedTuple

import numpy as np

from grank import _core
from grank._types import Floats, Indices


class Columns(NamedTuple):
    """`grank::ColumnFits` in plain arrays, which can be pickled. Units are the data's own."""

    starts: Indices  # starts, indices and coefficients are a CSC matrix
    indices: Indices
    coefficients: Floats
    correlations: Floats  # of each coefficient's two columns; only the assembly reads them
    residual_variance: Floats
    lambdas: Floats
    duality_gap: Floats
    location: Floats
    scale: Floats
    details: dict[str, Floats]  # a row for each column
    notes: tuple[str, ...]
    n_samples: int

    @classmethod
    def from_core(cls, fits: _core.ColumnFits) -> Columns:
        count = len(fits.lambdas)
        details = {
            name: values if len(values) == count else values.reshape(count, -1)
            for name, values in fits.details.items()
        }
        arrays = {name: getattr(fits, name) for name in cls._fields[:-3]}
        return cls(**arrays, details=details, notes=tuple(fits.notes), n_samples=fits.n_samples)

    @classmethod
    def join(cls, blocks: list[Columns]) -> Columns:
        """Consecutive blocks of the columns of one table, as one."""
        sizes = np.concatenate([[0], *(np.diff(block.starts) for block in blocks)])
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(block, name) for block in blocks])
            for name in cls._fields[1:-3]
        }
        details = {
            name: np.concatenate([block.details[name] for block in blocks])
            for name in blocks[0].details
        }
        notes = tuple(dict.fromkeys(note for block in blocks for note in block.notes))
        return blocks[0]._replace(starts=np.cumsum(sizes), details=details, notes=notes, **arrays)

    def responses(self) -> Indices:
        """The column that each coefficient belongs to."""
        return np.repeat(np.arange(len(self.lambdas)), np.diff(self.starts))
