"""Times grank.fit(X).sparse_precision, with the defaults on two threads, against its targets.

python benchmarks/speed.py [SECTION ...]
"""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyhuge
from sklearn.covariance import GraphicalLassoCV

import grank
from grank._types import Floats
from timing import best_in_turn, best_time, duration, hardware, print_table

# isort: split
import real_data
from reference import rank

Row = tuple[str, str, str, str, str]
GRAPHS = ("random", "band", "cluster")
MEASURE_MEMORY = """
import sys, numpy as np, scipy.sparse, grank
def peak():
    return 1024 * next(int(l.split()[1]) for l in open("/proc/self/status") if "VmHWM" in l)
X = np.load(sys.argv[1])
before = peak()
grank.fit(X, threads=2).sparse_precision
print(before, peak())
"""


def sample(kind: str, n: int, d: int, df: float | None = None) -> Floats:
    return np.ascontiguousarray(grank.simulate.sample(grank.simulate.precision(kind, d), n, df))


def checked_fit(X: Floats, threads: int = 2) -> Callable[[], object]:
    """The call to time. It first checks every certificate, and two of them again in NumPy."""
    net = grank.fit(X, threads=threads)
    assert net.duality_gap.max() < 1e-9
    acted = any(note.startswith(("Outliers", "Ties", "Serial")) for note in net.notes)
    for j in () if acted else (0, X.shape[1] // 2):
        Z, y, coef = rank.standardized_column(X, net, j)
        alone = grank.rank_lasso(Z, y, net.lambdas[j])
        assert rank.certified_gap(Z, y, alone) < 1e-9
        assert abs(rank.objective(Z, y, net.lambdas[j], coef) - alone.objective) < 1e-9
    return lambda: grank.fit(X, threads=threads, progress=False).sparse_precision


def fit_time(X: Floats) -> float:
    return best_time(checked_fit(X), 2)


def huge_time(X: Floats, method: str) -> float:
    penalty = [np.sqrt(np.log(X.shape[1]) / len(X))]
    return best_time(lambda: pyhuge.huge(X, lambda_=penalty, method=method, verbose=False), 2)


def whole_lp_time(X: Floats) -> float:
    net, columns = grank.fit(X, safeguards=False), (0, 1, X.shape[1] - 1)
    start = time.perf_counter()
    for j in columns:
        Z, y, coef = rank.standardized_column(X, net, j)
        optimum, _ = rank.whole_lp(Z, y, net.lambdas[j])
        assert abs(optimum - rank.objective(Z, y, net.lambdas[j], coef)) < 1e-9
    return (time.perf_counter() - start) / len(columns) * X.shape[1]


def floor(X: Floats) -> Callable[[], object]:
    columns = np.ascontiguousarray(X.T)
    return lambda: ([np.argsort(column) for column in columns], X.T @ X)


def floor_time(X: Floats) -> float:
    return best_time(floor(X), 2)


def faster(case: str, ours: float, peer: str, theirs: float, target: float | None) -> Row:
    ratio = theirs / ours
    result = (
        f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 2 else 2}f}x faster"
        if ratio >= 1
        else f"{1 / ratio:.2f}x slower"
    )
    goal = "" if target is None else f"{target:,}x" + ("" if ratio >= target else ": MISSED")
    return case, duration(ours), f"{peer}: {duration(theirs)}", result, goal


def within(case: str, ours: float, base: str, theirs: float, target: float) -> Row:
    goal = f"at most {target}x" + ("" if ours <= target * theirs else ": MISSED")
    return case, duration(ours), f"{base}: {duration(theirs)}", f"{ours / theirs:.1f}x", goal


def peers() -> Iterator[Row]:
    for n, d, target in ((100, 400, 4), (1000, 1000, 2), (200, 4000, 20)):
        for kind in GRAPHS:
            X, case = sample(kind, n, d), f"{n:,} x {d:,}, {kind}"
            ours = fit_time(X)
            yield faster(case, ours, "TIGER", huge_time(X, "tiger"), target)
            yield faster(case, ours, "mb", huge_time(X, "mb"), None)
            if n == 100:
                yield faster(case, ours, "whole LP", whole_lp_time(X), 10_000)


def scikit_learn() -> Iterator[Row]:
    X = sample("band", 100, 400)
    with warnings.catch_warnings(action="ignore"):
        theirs = best_time(lambda: GraphicalLassoCV(n_jobs=2).fit(X / X.std(axis=0)))
    yield faster("100 x 400, band", fit_time(X), "GraphicalLassoCV", theirs, None)


def stocks() -> Iterator[Row]:
    if real_data.FOLDER.is_dir():
        X = real_data.table("stock_returns").to_numpy()
        yield faster("Stocks, 1,257 x 452", fit_time(X), "glasso", huge_time(X, "glasso"), 1)


def tall() -> Iterator[Row]:
    for kind in GRAPHS:
        X, case = sample(kind, 100_000, 100), f"100,000 x 100, {kind}"
        ours, heavy = fit_time(X), sample(kind, 100_000, 100, df=3)
        yield within(case, ours, "floor", floor_time(X), 4)
        yield within(f"{case}, t(3)", fit_time(heavy), "floor", floor_time(heavy), 4)
        levels = np.clip(np.round(X / X.std(axis=0)), -2, 2)
        yield within(f"{case}, five levels", fit_time(levels), "continuous", ours, 3)


def million() -> Iterator[Row]:
    for kind in GRAPHS:
        tables = [sample(kind, n, 50) for n in (1_000_000, 100_000)]
        ours, tenth = best_in_turn(*map(checked_fit, tables))
        yield within(f"1,000,000 x 50, {kind}", ours, "100,000 rows", tenth, 13)
    whole, tenth = best_in_turn(*map(floor, tables))
    yield (
        "The floor at that size",
        "",
        f"{duration(whole)} over {duration(tenth)}",
        f"{whole / tenth:.1f}x",
        "",
    )


def peak_memory(X: Floats) -> list[int]:
    """Before and after the fit, in a new process."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "X.npy"), X)
        return list(
            map(int, subprocess.check_output([sys.executable, "-c", MEASURE_MEMORY, path]).split())
        )


def memory() -> Iterator[Row]:
    X = sample("band", 1_000_000, 50)
    before, after = peak_memory(X)
    ratio = (after - before) / X.nbytes
    goal = "at most 2x" + ("" if ratio <= 2 else ": MISSED")
    yield (
        "1,000,000 x 50, extra memory",
        f"{(after - before) / 1e6:.0f} MB",
        "X: 400 MB",
        f"{ratio:.2f}x",
        goal,
    )
    block = grank.simulate.precision("band", 1000)
    X = np.hstack([grank.simulate.sample(block, 200, seed=seed) for seed in range(20)])
    peak = peak_memory(X)[1]
    goal = "under 1 GB" + ("" if peak < 1e9 else ": MISSED")
    yield "200 x 20,000, peak memory", duration(fit_time(X)), "", f"{peak / 1e6:.0f} MB", goal


def twice_at_once(call: Callable[[], object]) -> None:
    """Shows what the second core is worth to work that shares nothing."""
    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(call) for _ in range(2)]:
            future.result()


def threads() -> Iterator[Row]:
    for kind, n, d in (("random", 1000, 1000), ("band", 200, 4000), ("band", 100_000, 100)):
        X = sample(kind, n, d)
        alone = checked_fit(X, threads=1)
        two, one, both = best_in_turn(
            checked_fit(X), alone, partial(twice_at_once, alone), rounds=20
        )
        *cells, result, goal = faster(f"{n:,} x {d:,}, {kind}", two, "one thread", one, 1.8)
        yield *cells, f"{result} (separate fits: {2 * one / both:.2f}x)", goal


def imports() -> Iterator[Row]:
    commands = ([sys.executable, "-c", f"import {name}"] for name in ("grank", "numpy"))
    ours, theirs = best_in_turn(*(partial(subprocess.check_call, line) for line in commands))
    yield within("import grank", ours, "import numpy", theirs, 2)


if __name__ == "__main__":
    sections = (peers, scikit_learn, stocks, tall, million, memory, threads, imports)
    chosen = [section for section in sections if section.__name__ in sys.argv[1:]] or sections
    print(hardware())
    print_table(
        ("Input", "grank", "Against", "Result", "Target"),
        (row for section in chosen for row in section()),
    )
