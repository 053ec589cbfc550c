"""The arguments that these functions share."""

from typing import Literal

from grank import _core
from grank._checks import check_choice, check_number, check_threads
from grank._data import Safeguards, core_data_options
from grank._table import Table

type Serial = bool | Literal["auto"]
type Tails = Literal["observed", "gaussian"]


def core_job(
    table: Table, alpha: float, serial: Serial, threads: int | None
) -> _core.SimultaneousJob:
    data = core_data_options(table, safeguards=Safeguards(False, False, serial))
    return _core.SimultaneousJob(check_number("alpha", alpha), data, check_threads(threads))


def is_gaussian(tails: Tails) -> bool:
    check_choice("tails", tails, ("observed", "gaussian"))
    return tails == "gaussian"
