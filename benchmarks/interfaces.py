"""Times the same fits through Python, scikit-learn, the command line and C++.

    python benchmarks/interfaces.py [PATH_TO_time_fit] [--quick]

CMake builds time_fit with -DGRANK_BUILD_BENCHMARKS=ON. It fits the columns with the default method
and does not symmetrise. The command line's time includes starting Python, reading and writing.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import grank
from grank._types import Floats
from grank.sklearn import GraphicalRankLasso
from timing import best_time, duration, hardware, print_table

SHAPES = ((100, 20), (400, 200), (100, 3000), (2000, 500), (100_000, 50))
OTHER_METHODS = [name for name in grank.methods.BY_NAME if name != "rank_lasso"]


def sample(n: int, d: int) -> Floats:
    precision = grank.simulate.precision("random", d, probability=3 / d, weight=(0.2, 0.5))
    return grank.simulate.sample(precision, n, seed=1)


def command(*words: object) -> bytes:
    line = [sys.executable, "-m", "grank", *map(str, words)]
    return subprocess.run(line, check=True, capture_output=True).stdout


def command_time(table: Path, net: grank.Network) -> float:
    edges = table.with_name("edges.csv")
    words = ("fit", table, "--method", net.method.name, "--edges", edges)
    command(*words)
    pd.testing.assert_frame_equal(pd.read_csv(edges), net.edges(), check_dtype=False, rtol=1e-6)
    return best_time(lambda: command(*words), budget=2)


def cpp_time(program: Path, X: Floats, net: grank.Network, folder: Path) -> float:
    X.tofile(folder / "table.f64")
    words = [program.resolve(), folder / "table.f64", *X.shape, 0]
    seconds, coefficients = subprocess.check_output(list(map(str, words))).split()
    assert int(coefficients) == net.coefficients.nnz
    return float(seconds)


def measure(n: int, d: int, method: str, program: Path | None, folder: Path) -> list[str]:
    X = sample(n, d)
    net = grank.fit(X, method)
    frame = pd.DataFrame(X, columns=net.names)
    frame.to_csv(folder / "table.csv", index=False)
    np.save(folder / "table.npy", X)
    estimator = GraphicalRankLasso(method)
    np.testing.assert_array_equal(estimator.fit(frame).precision_, net.precision)
    has_cpp = program is not None and method == "rank_lasso"
    times = [
        best_time(lambda: grank.fit(X, method, progress=False)),
        cpp_time(program, X, net, folder) if has_cpp else None,
        best_time(lambda: estimator.fit(frame)),
        command_time(folder / "table.npy", net),
        command_time(folder / "table.csv", net),
    ]
    cells = ["" if t is None else f"{duration(t)} ({t / times[0]:.2f})" for t in times[1:]]
    return [method, f"{n:,} x {d:,}", duration(times[0]), *cells]


def rows(program: Path | None, quick: bool) -> Iterator[list[str]]:
    cases = [(*shape, "rank_lasso") for shape in SHAPES]
    cases += [(400, 100, method) for method in OTHER_METHODS]
    with tempfile.TemporaryDirectory() as folder:
        for case in cases[:2] if quick else cases:
            yield measure(*case, program, Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("time_fit", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true", help="only the two smallest tables")
    args = parser.parse_args()
    print(f"{hardware()}. In brackets: the ratio to Python.")
    header = ["Method", "n x d", "Python", "C++", "scikit-learn", "Command, .npy", "Command, .csv"]
    print_table(header, rows(args.time_fit, args.quick))
    imports = [sys.executable, "-c", "import pandas"]
    print(f"\ngrank --version: {duration(best_time(lambda: command('--version')))}")
    print(f"Starting Python with pandas: {duration(best_time(lambda: subprocess.run(imports)))}")


if __name__ == "__main__":
    main()
