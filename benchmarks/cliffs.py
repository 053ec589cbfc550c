"""Looks for inputs that are far slower than Gaussian data of their shape and density, and compares
the kernels of each instruction set.

python benchmarks/cliffs.py
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import grank
from grank._types import Floats, TableLike
from timing import best_time, duration, hardware, print_table

# isort: split
import real_data
import troubles

SHAPES = (
    (10, 2),
    (12, 300),
    (70, 20_000),
    (300, 37),
    (700, 900),
    (2500, 700),
    (25_000, 230),
    (1_000_000, 3),
    (400_000, 21),
)
RUN_KERNELS = """
import hashlib, timeit, grank
X = grank.simulate.sample(grank.simulate.precision("band", {d}), {n})
net = grank.fit(X)
seconds = min(timeit.repeat(lambda: grank.fit(X), number=1, repeat=7))
print(grank._core.instruction_set(), hashlib.sha1(net.adjacency).hexdigest(), seconds)
"""
rng = np.random.default_rng(0)


def chain(n: int, d: int, reach: int = 2) -> Floats:
    """Gaussian columns, each a regression on the `reach` before it."""
    X = rng.standard_normal((d, n))
    for j in range(1, d):
        parents = X[max(0, j - reach) : j]
        X[j] += rng.choice([-1, 1], len(parents)) @ parents * (0.7 / np.sqrt(reach))
        X[j] /= X[j].std()
    return np.ascontiguousarray(X.T)


def varying(X: Floats) -> Floats:
    """Few rows of few levels would repeat whole columns."""
    return X if len(X) > 50 else X + 1e-3 * rng.standard_normal(X.shape)


KINDS: dict[str, Callable[[Floats], TableLike]] = {
    "skewed": lambda X: np.exp(1.5 * X),
    "binary": lambda X: varying(1.0 * (X > 0.3)),
    "zero-inflated": lambda X: varying(np.maximum(X - 0.5, 0)),
    "sorted": lambda X: X[np.argsort(X[:, 0])],
    "t(2)": lambda X: X / np.sqrt(rng.chisquare(2, (len(X), 1))),
    "Cauchy noise": lambda X: X + 0.3 * rng.standard_cauchy(X.shape),
    "AR(1)": lambda X: troubles.autoregress(X, 0.7),
    "hubs": lambda X: X + X[:, np.arange(X.shape[1]) // 50 * 50],
    "factor": lambda X: X + rng.standard_normal((len(X), 1)),
    "skewed factor": lambda X: np.exp(X + rng.standard_normal((len(X), 1))),
    "float32": lambda X: X.astype(np.float32),
    "column-major": np.asfortranarray,
    "DataFrame": pd.DataFrame,
}


def measure(X: TableLike) -> tuple[float, float]:
    """The time, and the mean size of a neighbourhood."""
    net = grank.fit(X, progress=False)
    assert net.duality_gap.max() < 1e-9
    seconds = best_time(lambda: grank.fit(X, progress=False).sparse_precision, 0.2)
    return seconds, net.coefficients.nnz / len(net.names)


def gaussian_time(n: int, d: int, density: float, known: list[tuple[float, float]]) -> float:
    """Interpolates between Gaussian tables of this shape, and adds denser ones to `known`."""
    while len(known) < 5 and max(size for _, size in known) < density:
        if len(known) < 3:
            known.append(measure(chain(n, d, 8 ** len(known))))
        else:
            known.append(measure(chain(n, d) + 2 ** (len(known) - 3) * rng.standard_normal((n, 1))))
    times, sizes = zip(*sorted(known, key=lambda pair: pair[1]), strict=True)
    return float(np.interp(density, sizes, times))


def sweep() -> Iterator[tuple[str, ...]]:
    for n, d in SHAPES:
        X = chain(n, d)
        known, times, ratios = [measure(X)], {}, {}
        for name, change in KINDS.items():
            times[name], density = measure(change(X))
            ratios[name] = times[name] / gaussian_time(n, d, density, known)
        worst = sorted(ratios, key=ratios.__getitem__, reverse=True)[:3]
        yield (
            f"{n:,} x {d:,}",
            duration(known[0][0]),
            duration(times["factor"]),
            ", ".join(f"{name} {ratios[name]:.1f}x" for name in worst),
        )


def tables() -> Iterator[tuple[str, ...]]:
    for name in real_data.TABLES:
        n, d = (X := real_data.table(name)).shape
        seconds, density = measure(X)
        ratio = seconds / gaussian_time(n, d, density, [measure(chain(n, d))])
        yield name, f"{n:,} x {d:,}", f"{density:.1f}", duration(seconds), f"{ratio:.1f}x"


def kernels() -> Iterator[tuple[str, ...]]:
    for n, d in ((100, 400), (1000, 1000), (100_000, 100)):
        runs = [
            subprocess.check_output(
                [sys.executable, "-c", RUN_KERNELS.format(n=n, d=d)],
                env=os.environ | {"GRANK_KERNELS": name},
                text=True,
            ).split()
            for name in ("avx512", "avx2", "baseline")
        ]
        same = len({graph for _, graph, _ in runs}) == 1
        yield (
            f"{n:,} x {d:,}",
            ", ".join(f"{name} {duration(float(t))}" for name, _, t in runs),
            "yes" if same else "NO",
        )


if __name__ == "__main__":
    print(hardware())
    print_table(("Shape", "Sparse", "Common factor", "The slowest kinds, over Gaussian"), sweep())
    if real_data.FOLDER.is_dir():
        print_table(("Table", "Shape", "Neighbours", "Time", "Over Gaussian"), tables())
    print_table(("Band graph", "Kernels", "Same graph"), kernels())
