"""Times tiger, neighborhood and glasso against pyhuge, and glasso's tuning against scikit-learn.

python benchmarks/lasso_methods.py [pyhuge] [cv] [accuracy] [tables]
"""

import sys
import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyhuge
from sklearn.covariance import GraphicalLassoCV

import grank
from grank import metrics
from grank.methods import GLasso, Neighborhood, Tiger
from timing import best_time, duration, hardware, print_table

# isort: split
import real_data
from reference.lasso import glasso_violation, violation

Row = tuple[object, ...]
PEER_NAMES = {Tiger: "tiger", Neighborhood: "mb", GLasso: "glasso"}


def sample(graph: str, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    truth = grank.simulate.precision(graph, d)
    return grank.simulate.sample(truth, n), truth


def checked_violation(X: np.ndarray, net: grank.Network) -> str:
    """The largest violation of the optimality conditions."""
    worst = violation(X, net)
    assert worst < (2e-5 if net.method.name == "glasso" else 1e-9), (net, worst)
    return f"{worst:.0e}"


def whole_call(X: np.ndarray, method: grank.methods.Method, safeguards: bool) -> object:
    return grank.fit(X, method, safeguards=safeguards).sparse_precision


def with_ridge(X: np.ndarray, ridge: float) -> np.ndarray:
    """A table whose covariance is the correlation of X plus `ridge` on the diagonal."""
    n, d = X.shape
    extra = np.sqrt(ridge / 2) * np.eye(d)
    rows = np.vstack([(X - X.mean(axis=0)) / X.std(axis=0) / np.sqrt(n), extra, -extra])
    return rows * np.sqrt(len(rows))


def peer_accuracy(X: np.ndarray, net: grank.Network, peer: pyhuge.HugeResult) -> str:
    """Checks that both solve one problem, and says how well pyhuge does."""
    penalty = net.lambdas[0]
    if net.method.name == "glasso":
        # pyhuge also penalises the diagonal, which is a ridge on the correlations.
        same = grank.fit(with_ridge(X, penalty), net.method, standardize=False, safeguards=False)
        assert np.abs(same.precision - peer.icov[0]).max() < 1e-3
        precision = peer.icov[0] / np.outer(X.std(axis=0), X.std(axis=0))
        return f"{glasso_violation(X, precision, penalty, diagonal=penalty):.0e}"
    either = net.coefficients.toarray() != 0
    either |= either.T
    differing = (either != (peer.path[0].toarray() != 0)).sum() // 2
    assert differing < 0.05 * either.sum() // 2
    return f"{differing} of {either.sum() // 2} edges differ"


def against_pyhuge() -> Iterator[Row]:
    for method, name in PEER_NAMES.items():
        for graph in ("band", "random"):
            for n, d in ((100, 400), (1000, 1000)):
                X, penalty = sample(graph, n, d)[0], np.sqrt(np.log(d) / n)
                peer = partial(pyhuge.huge, X, lambda_=[penalty], method=name, verbose=False)
                net = grank.fit(X, method(penalty), safeguards=False)
                accuracy = checked_violation(X, net), peer_accuracy(X, net, peer())
                plain, guarded = (
                    best_time(partial(whole_call, X, net.method, safeguards))
                    for safeguards in (False, True)
                )
                theirs = best_time(peer)
                times = duration(plain), duration(theirs)
                ratios = f"{theirs / plain:.1f}", f"{theirs / guarded:.1f}"
                yield method.name, f"{graph}, {n} x {d}", *times, *ratios, *accuracy


def against_scikit_learn() -> Iterator[Row]:
    for graph, n, d in (("band", 400, 50), ("random", 200, 100), ("band", 100, 200)):
        X, truth = sample(graph, n, d)
        X, covariance = X / X.std(axis=0), np.linalg.inv(truth * np.outer(X.std(0), X.std(0)))
        net = grank.fit(X, "glasso", safeguards=False)
        with warnings.catch_warnings(action="ignore"):
            start = time.perf_counter()
            peer = GraphicalLassoCV().fit(X)
            theirs = time.perf_counter() - start
        ours = best_time(partial(whole_call, X, GLasso(), safeguards=True))
        products = (precision @ covariance for precision in (net.precision, peer.precision_))
        divergences = [(np.trace(p) - np.linalg.slogdet(p)[1] - d) / 2 for p in products]
        assert divergences[0] < 1.05 * divergences[1]
        yield (
            f"{graph}, {n} x {d}",
            duration(ours),
            duration(theirs),
            f"{theirs / ours:.0f}",
            f"{net.lambdas[0]:.3f}, {peer.alpha_:.3f}",
            f"{divergences[0]:.2f}, {divergences[1]:.2f}",
            checked_violation(X, net),
            f"{glasso_violation(X, peer.precision_, peer.alpha_):.0e}",
        )


def on_real_tables() -> Iterator[Row]:
    for name in real_data.TABLES:
        X = real_data.table(name).to_numpy(float)
        for method in ("tiger", "pmle", "neighborhood", "scio", "glasso"):
            start = time.perf_counter()
            net = grank.fit(X, method, safeguards=False)
            elapsed = time.perf_counter() - start
            np.linalg.cholesky(net.precision)
            yield name, method, duration(elapsed), net.n_edges, checked_violation(X, net)


def accuracy() -> Iterator[Row]:
    """Every method at its defaults, over five samples each of a random and a band graph."""
    cases = []
    for n, df in ((100, None), (1000, None), (1000, 3)):
        truths = [
            grank.simulate.precision(graph, 100, seed, weight=(0.1, 0.5))
            for graph in ("random", "band")
            for seed in range(5)
        ]
        cases.append([(grank.simulate.sample(t, n, df, seed), t) for seed, t in enumerate(truths)])

    def scores(method: str, X: np.ndarray, truth: np.ndarray) -> list[float]:
        net, root = grank.fit(X, method), np.sqrt(np.diag(truth))
        partial_correlation = 2 * np.eye(len(truth)) - truth / np.outer(root, root)
        error = metrics.frobenius_error(net.partial_correlation, partial_correlation)
        return [error, metrics.edge_precision(net, truth), metrics.edge_recall(net, truth)]

    for method in grank.methods.BY_NAME:
        if method != "gmacs":  # It needs far more rows.
            means = (np.mean([scores(method, *pair) for pair in case], axis=0) for case in cases)
            yield f"`{method}`", *(", ".join(f"{value:.2f}" for value in row) for row in means)


def main() -> None:
    parts = sys.argv[1:] or ["pyhuge", "cv"]
    print(hardware())
    if "pyhuge" in parts:
        header = ["Method", "Data", "grank", "pyhuge", "Ratio", "With safeguards"]
        print_table([*header, "Violation", "pyhuge's"], against_pyhuge())
    if "cv" in parts:
        header = ["Data", "grank", "GraphicalLassoCV", "Ratio"]
        print_table([*header, "Penalties", "KL losses", "Violation", "Its"], against_scikit_learn())
    if "accuracy" in parts:
        print_table(["Method", "n = 100", "n = 1,000", "n = 1,000, t(3)"], accuracy())
    if "tables" in parts:
        print_table(["Table", "Method", "Time", "Edges", "Violation"], on_real_tables())


if __name__ == "__main__":
    main()
