"""What the benchmarks share: the clock, the hardware and the tables."""

import os
import platform
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import grank

# The benchmarks check answers with the tests' oracles, and read the same public data.
sys.path.append(str(Path(__file__).parents[1] / "tests"))


def best_time(call: Callable[[], object], budget: float = 1.0) -> float:
    """The shortest of as many runs as fit in `budget` seconds."""
    time.sleep(0.2)  # BLAS threads spin for a while after the previous call.
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def best_in_turn(*calls: Callable[[], object], rounds: int = 7) -> list[float]:
    """The shortest time of each call. Taking turns gives them the same load and number of tries."""
    times = [[timeit.timeit(call, number=1) for call in calls] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return (
        f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores, "
        f"{grank._core.instruction_set()} kernels, Python {platform.python_version()}"
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
