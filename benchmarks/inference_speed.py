"""The cost of "refined", the tests and stability, each beside the fits that it is built on."""

from collections.abc import Iterator

import numpy as np

import grank
from timing import best_time, duration, hardware, print_table

Rows = Iterator[list[object]]


def chain(n: int, d: int) -> np.ndarray:
    """Each column depends on the one before. It needs no dense matrix."""
    X = np.random.default_rng(0).standard_normal((d, n))
    for j in range(1, d):
        X[j] += 0.5 * X[j - 1]
    return X.T


def tables() -> Iterator[tuple[str, np.ndarray]]:
    import real_data

    band = grank.simulate.precision("band", 100, weight=(0.1, 0.5))
    for n in (100, 400, 2000):
        yield "band", grank.simulate.sample(band, n)
    for n, d in [(100, 1000), (1000, 1000), (50_000, 50), (100, 5000), (200, 20_000)]:
        yield "chain", chain(n, d)
    for name in real_data.TABLES if real_data.FOLDER.is_dir() else ():
        yield name, real_data.table(name).to_numpy(dtype=float)


def refined_rows() -> Rows:
    for name, X in tables():
        net = grank.fit(X, "refined", progress=False)
        assert net.n_edges > 0
        assert net.duality_gap.max() < 1e-8
        first, refined = (
            best_time(lambda X=X, method=method: grank.fit(X, method, progress=False))
            for method in ("rank_lasso", "refined")
        )
        yield [name, f"{len(X):,} x {X.shape[1]:,}", duration(first), f"{refined / first:.1f}"]


def test_rows() -> Rows:
    for n, d in [(400, 100), (1000, 1000)]:
        X = chain(2 * n, d)
        factor = np.random.default_rng(1).normal(size=(2 * n, 1))
        kinds = {"Gaussian": X, "A common factor": X + factor, "Rounded": np.round(X)}
        for kind, table in kinds.items():
            one, two = table[:n], table[n:]
            assert (grank.edge_tests(one, progress=False).q_value[: d - 1] < 0.01).all()
            tests = best_time(lambda X=one: grank.edge_tests(X, progress=False))
            groups = best_time(lambda a=one, b=two: grank.compare(a, b, progress=False))
            yield [f"{n:,} x {d:,}", kind, duration(tests), duration(groups)]


def stability_rows() -> Rows:
    for method, n, d in [("rank_lasso", 400, 100), ("rank_lasso", 1000, 500), ("tiger", 400, 100)]:
        X = chain(n, d)
        assert (grank.stability(X, method, 10, progress=False).frequency[: d - 1] > 0.5).all()
        halves = [X[np.random.default_rng(seed).permutation(n)[: n // 2]] for seed in range(100)]
        fits = best_time(lambda h=halves, m=method: [grank.fit(x, m, progress=False) for x in h])
        whole = best_time(lambda X=X, m=method: grank.stability(X, m, progress=False))
        yield [f"`{method}`", f"{n:,} x {d}", duration(fits), f"{whole / fits:.2f}"]


if __name__ == "__main__":
    print(hardware())
    print_table(["Table", "Size", "`rank_lasso`", "`refined` / `rank_lasso`"], refined_rows())
    print_table(["Size", "Columns", "`edge_tests`", "`compare`"], test_rows())
    print_table(["Method", "Size", "100 fits of halves", "`stability` / those"], stability_rows())
