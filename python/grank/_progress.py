"""A progress bar that costs nothing until the work has taken a second."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

lazy from tqdm import tqdm

from grank._core import InputError

type Progress = bool | Literal["auto"]
_DELAY = 1.0


def _is_wanted(progress: object) -> bool:
    if isinstance(progress, bool):
        return progress
    if not isinstance(progress, str) or progress != "auto":
        raise InputError(f"progress must be 'auto', True or False, not {progress!r}")
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def progress_bar(progress: Progress, label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the share of the work that is done."""
    shown_from = time.monotonic() + (_DELAY if progress is not True else 0)
    wanted = _is_wanted(progress)
    bar: Any = None

    def report(done: float) -> None:
        nonlocal bar
        if not wanted or time.monotonic() < shown_from:
            return
        if bar is None:
            layout = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
            bar = tqdm(desc=label, total=1, initial=done, bar_format=layout, miniters=0)
        bar.update(min(done, 1) - bar.n)

    try:
        yield report
        if bar is not None or progress is True:
            report(1)
    finally:
        if bar is not None:
            bar.close()
