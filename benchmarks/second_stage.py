"""The second stage beside the first. Name the parts to run: errors, theory, genes, time."""

import sys
from collections.abc import Iterator

import numpy as np

import grank
from grank import metrics, simulate
from grank.methods import Method, RankMCP, RankSCAD
from timing import best_time, duration, hardware, print_table

METHODS = ("rank_lasso", "rank_mcp", "rank_scad")
SEEDS = range(10)  # The defaults were chosen on seeds from 100 up.
Rows = Iterator[list[object]]


def fit(X: np.ndarray, method: str | Method) -> grank.Network:
    return grank.fit(X, method, safeguards=False, progress=False)


def error_rows() -> Rows:
    for n, weight in [(400, 0.3), (100, 0.3), (400, (0.1, 0.5))]:
        for kind in simulate.KINDS if weight == 0.3 else simulate.KINDS[:3]:
            scores = []
            for seed in SEEDS:
                truth = simulate.precision(kind, 100, seed, weight=weight)
                nets = [fit(simulate.sample(truth, n, seed=seed), method) for method in METHODS]
                measures = metrics.frobenius_error, metrics.edge_f1
                scores.append([[measure(net, truth) for net in nets] for measure in measures])
            error, f1 = np.mean(scores, axis=0)
            ratios = [f"{value:.2f}" for value in [*error[1:] / error[0], *f1]]
            yield [kind + (", varied" if weight != 0.3 else ""), n, f"{error[0]:.1f}", *ratios]


def errors() -> None:
    ratios, f1 = ["MCP / first", "SCAD / first"], ["F1, first", "F1, MCP", "F1, SCAD"]
    print_table(["Graph", "n", "Error, first", *ratios, *f1], error_rows())


def theory_rows() -> Rows:
    truth = simulate.precision("band", 30, bandwidth=1)
    edges = (truth != 0) & ~np.eye(30, dtype=bool)
    methods = [RankMCP(), RankSCAD(), RankMCP(eta_factors=[2]), RankSCAD(eta_factors=[2])]
    for n in (500, 2000, 8000, 32_000):
        first, shares = [], []
        for seed in SEEDS[:5]:
            X = simulate.sample(truth, n, seed=seed)
            first.append(metrics.frobenius_error(fit(X, "rank_lasso"), truth))
            penalties = np.where(edges, 0, np.inf)
            oracle = np.array([grank.rank_lasso(X, X[:, j], penalties[j]).coef for j in range(30)])
            fits = np.array([fit(X, method).coefficients.toarray().T for method in methods])
            shares.append((np.abs(fits - oracle).max(axis=2) < 1e-7).mean(axis=1))
        percents = [f"{share:.0%}" for share in np.mean(shares, axis=0)]
        yield [f"{n:,}", f"{np.mean(first) * np.sqrt(n):.0f}", *percents]


def theory() -> None:
    oracle = ["MCP", "SCAD", "MCP, `eta_factors=[2]`", "SCAD, `eta_factors=[2]`"]
    print_table(["n", "First stage's error x sqrt(n)", *oracle], theory_rows())


def genes() -> None:
    import real_data

    if not real_data.FOLDER.is_dir():
        print(f"\nSkipped the genes: the public data are not in {real_data.FOLDER}")
        return
    X, rows = real_data.table("gene_expression"), []
    for method in (RankMCP(eta_factors=[1]), RankMCP()):
        nets = [
            grank.fit(X, method, symmetrize="signed_min", safeguards=False, seed=s) for s in SEEDS
        ]
        counts = [net.n_edges for net in nets]
        rows.append([method, f"{min(counts)}-{max(counts)}"])
    print_table(["Method", "Edges"], rows)


def time_rows() -> Rows:
    for n, d in [(400, 100), (100, 400), (5000, 100)]:
        X = simulate.sample(simulate.precision("band", d), n)
        assert all(fit(X, method).duality_gap.max() < 1e-9 for method in METHODS)
        first, *second = (best_time(lambda X=X, m=method: fit(X, m)) for method in METHODS)
        yield [f"{n} x {d}", duration(first), *(f"{seconds / first:.1f}" for seconds in second)]


def time() -> None:
    print(f"\n{hardware()}")
    print_table(["Band graph", "First stage", "MCP / first", "SCAD / first"], time_rows())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (errors, theory, genes, time)}
    for name in sys.argv[1:] or parts:
        parts[name]()
