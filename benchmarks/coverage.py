"""The coverage and width of the simultaneous intervals, and the errors of the tests of graphs."""

import argparse
from collections.abc import Iterator

import numpy as np

from grank import simultaneous
from timing import print_table

# isort: split
from reference.intervals import chain, correlation, covers, draw

PRECISION = chain(20)
CHAIN = np.linalg.inv(PRECISION)
LINKS = PRECISION - np.eye(20) != 0
INTERVALS = (simultaneous.correlation_intervals, simultaneous.covariance_intervals)
SAMPLES = [
    *[(kind, 1000) for kind in ("Gaussian", "t(5)", "independent t(5)", "exponential")],
    *[(kind, 1000) for kind in ("lognormal", "AR(0.8)")],
    *[(kind, 100) for kind in ("Gaussian", "t(5)")],
    ("t(5)", 5000),
]


def samples(kind: str, covariance: np.ndarray, n: int, runs: int) -> Iterator[np.ndarray]:
    return (draw(kind, covariance, n, np.random.default_rng([n, run])) for run in range(runs))


def interval_row(kind: str, n: int, covariance: np.ndarray, runs: int) -> list[str]:
    results = []
    for X in samples(kind, covariance, n, runs):
        result = []
        for intervals, truth in zip(INTERVALS, (correlation(covariance), covariance), strict=True):
            ours = intervals(X, threads=1)
            plain = intervals(X, tails="gaussian", serial=False, threads=1)
            widths = [np.median(found.upper - found.lower) for found in (ours, plain)]
            result += [covers(ours, truth), covers(plain, truth), widths[0] / widths[1]]
        error = np.abs(np.corrcoef(X.T) - correlation(covariance)).max()
        # For serial rows, GMACS bounds the correlations of the filtered ones.
        held = np.nan if kind.startswith("AR") else error <= simultaneous.gmacs(X, threads=1).xi
        results.append([*result, held])
    means, medians = np.mean(results, axis=0), np.median(results, axis=0)
    cells = [f"{medians[c]:.2f}" if c in (2, 5) else f"{means[c]:.1%}" for c in range(7)]
    return [kind, f"{n:,}", *(cell.replace("nan%", "") for cell in cells)]


def graph_row(kind: str, n: int, runs: int) -> list[str]:
    results = []
    for X in samples(kind, CHAIN, n, runs):
        net = simultaneous.select_graph(X)
        results.append(
            [
                simultaneous.test_graph(X, LINKS).rejected,
                (net.adjacency & ~LINKS).any(),
                (net.adjacency == LINKS).all(),
                net.n_edges,
                net.rows_needed or 0,
            ]
        )
    *counts, edges, _ = np.sum(results, axis=0)
    needed = np.median(results, axis=0)[-1]
    cells = [*map(str, counts), f"{edges / runs:.1f}", f"{needed:,.0f}" if needed else ""]
    return [kind, f"{n:,}", str(runs), *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    header = ["Rows", "n", "Correlations", "Zhang's", "Width", "Covariances", "Zhang's", "Width"]
    for name, covariance in (("Uncorrelated columns", np.eye(20)), ("A chain", CHAIN)):
        print(f"\n{name}, d = 20, alpha = 0.05, {runs} runs")
        print_table([*header, "xi"], (interval_row(*case, covariance, runs) for case in SAMPLES))
    print_table(
        ["Rows", "n", "Runs", "Truth rejected", "False edge", "Exact", "Edges", "Rows advised"],
        (
            graph_row(kind, n, max(1, runs // share))
            for kind in ("Gaussian", "t(5)")
            for n, share in ((500, 5), (5000, 5), (50_000, 10), (500_000, 100))
        ),
    )


if __name__ == "__main__":
    main()
