"""Checks of single arguments. Each error names the argument."""

from collections.abc import Collection, Sequence
from numbers import Integral, Real

import numpy as np

from grank._core import InputError

_SHOWN = 8


def listed(items: Sequence[object]) -> str:
    """The first few items, and the number of the rest."""
    shown = ", ".join(repr(item) for item in items[:_SHOWN])
    return shown if len(items) <= _SHOWN else f"{shown} and {len(items) - _SHOWN} more"


def check_choice(name: str, value: object, choices: Collection[str | None]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_integer(name: str, value: object, least: int, most: int = 2**63 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be an integer of at least {least}, not {value!r}")
    if int(value) > most:
        raise InputError(f"{name} must be at most {most}, not {value!r}")
    return int(value)


def check_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {value!r}")
    return float(value)


def check_seed(seed: object) -> int:
    return check_integer("seed", seed, 0, 2**64 - 1)


def check_threads(threads: object) -> int:
    """The core's count of threads, where 0 means every core."""
    return 0 if threads is None else check_integer("threads", threads, 1, 2**31 - 1)
