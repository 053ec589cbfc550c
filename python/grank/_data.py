"""The options that say how a table is prepared. Every entry point that takes them shares this."""

from dataclasses import dataclass, fields
from typing import Literal, TypedDict

import numpy as np

from grank import _core
from grank._checks import check_choice, check_flag, check_seed, listed
from grank._core import InputError
from grank._covariates import as_covariates
from grank._table import Table
from grank._types import TableLike

# In the order of the core's enums.
MISSING = ("error", "drop", "impute")
TRANSFORMS = (None, "normal_scores", "clr")


@dataclass(frozen=True)
class Safeguards:
    """Each is "auto" (act when the data call for it), True (always) or False (never)."""

    outliers: bool | Literal["auto"] = "auto"
    """Heavy-tailed or gross rows, and gross cells."""
    ties: bool | Literal["auto"] = "auto"
    """Columns with few levels, or many zeros."""
    serial: bool | Literal["auto"] = "auto"
    """Rows that form a time series."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, bool) and not (isinstance(value, str) and value == "auto"):
                raise InputError(f"{field.name} must be 'auto', True or False, not {value!r}")


class DataOptions(TypedDict, total=False):
    """As `grank.fit` takes them."""

    standardize: bool
    safeguards: bool | Safeguards
    missing: str
    transform: str | None
    covariates: TableLike
    seed: int


def core_data_options(
    table: Table,
    *,
    standardize: bool = True,
    safeguards: bool | Safeguards = True,
    missing: str = "error",
    transform: str | None = None,
    covariates: TableLike = None,
    seed: int = 0,
    **unknown: object,
) -> _core.DataOptions:
    if unknown:
        known = ", ".join(DataOptions.__annotations__)
        raise InputError(
            f"{listed(list(unknown))} is not an option here; the data options are {known}"
        )
    if isinstance(safeguards, bool | np.bool_):
        safeguards = Safeguards() if safeguards else Safeguards(False, False, False)
    if not isinstance(safeguards, Safeguards):
        raise InputError(f"safeguards must be True, False or grank.Safeguards, not {safeguards!r}")
    check_choice("missing", missing, MISSING)
    check_choice("transform", transform, TRANSFORMS)
    outliers, ties, serial = (
        None if mode == "auto" else mode
        for mode in (safeguards.outliers, safeguards.ties, safeguards.serial)
    )
    return _core.DataOptions(
        check_flag("standardize", standardize),
        outliers,
        ties,
        serial,
        MISSING.index(missing),
        TRANSFORMS.index(transform),
        as_covariates(covariates, table),
        check_seed(seed),
        table.names,
    )
