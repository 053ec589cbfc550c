"""The error rates of the tests. Name the parts to run: edges, hard, factors, groups, sachs."""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

import grank
from models import VARIED, graph, partial_correlations, rows, with_factors
from timing import print_table

LEVEL = 0.1
NAMES = pd.Index([f"x{j}" for j in range(300)])
Rows = Iterator[list[object]]


def look_up(matrix: np.ndarray, tests: pd.DataFrame) -> np.ndarray:
    return matrix[NAMES.get_indexer(tests.source), NAMES.get_indexer(tests.target)]


def share(hits: np.ndarray) -> float:
    return float(hits.mean()) if len(hits) else np.nan


def edge_rates(X: np.ndarray, precision: np.ndarray, edges: np.ndarray) -> list[float]:
    """The false discovery proportion, the power, and the coverage on edges and on non-edges.

    Intervals are judged by `precision`, and discoveries by the precision matrix `edges`.
    """
    tests = grank.edge_tests(X, progress=False)
    truth = look_up(partial_correlations(precision), tests)
    # Only the decay graph has smaller values that are not 0.
    edge = np.abs(look_up(partial_correlations(edges), tests)) > 0.01
    found = tests.q_value.to_numpy() <= LEVEL
    covered = (tests.lower.to_numpy() <= truth) & (truth <= tests.upper.to_numpy())
    false = np.sum(found & ~edge) / max(found.sum(), 1)
    return [false, share(found[edge]), share(covered[edge]), share(covered[~edge])]


def summarise(rates: list[list[float]]) -> list[str]:
    false, *others = np.transpose(rates)
    cells = ["" if np.isnan(rate.mean()) else f"{rate.mean():.3f}" for rate in others]
    return [f"{false.mean():.3f} ± {false.std(ddof=1) / np.sqrt(len(rates)):.3f}", *cells]


def edge_rows(cases: list[tuple[str, int]], kinds: list[str], samples: int) -> Rows:
    for law, n in cases:
        for kind in kinds:
            name, _, varied = kind.partition(", ")
            # With no edges a proportion is 0 or 1, so its mean needs more samples.
            count = samples * {"empty": 15, "band, varied": 3}.get(kind, 1)
            graphs = [graph(name, seed, VARIED if varied else 0.3) for seed in range(count)]
            rates = [edge_rates(rows(law, P, n, seed), P, P) for seed, P in enumerate(graphs)]
            yield [law, f"{n:,}", kind, *summarise(rates)]


EDGE_HEADER = ["Rows", "n", "Graph", "FDR", "Power", "Covered, edges", "Covered, non-edges"]


def edges() -> None:
    cases = [("Gaussian", 400), ("t(3)", 400), ("AR(1)", 800)]
    kinds = ["empty", *grank.simulate.KINDS, "band, varied"]
    print_table(EDGE_HEADER, edge_rows(cases, kinds, 30))


def hard() -> None:
    cases = [("Gaussian", 100), ("t(3)", 100), ("5 levels", 400), ("yes/no", 400)]
    large = [(law, n) for law in ("5 levels", "yes/no", "half zeros") for n in (2000, 20_000)]
    lines = [
        *edge_rows(cases, ["empty", "random", "band"], 30),
        *edge_rows(large, ["band"], 30),
        *edge_rows([("lognormal", 100)], ["empty"], 30),
    ]
    print_table(EDGE_HEADER, lines)


def classical_false_share(X: np.ndarray, edges: np.ndarray) -> float:
    """The false discovery proportion of the t test that conditions on all other columns."""
    n, d = X.shape
    pairs = np.triu_indices(d, 1)
    r = partial_correlations(np.linalg.inv(np.cov(X.T)))[pairs]
    p = 2 * stats.t.sf(np.abs(r) * np.sqrt((n - d) / (1 - r**2)), n - d)
    found = stats.false_discovery_control(p) <= LEVEL
    return float(np.sum(found & (edges[pairs] == 0)) / max(found.sum(), 1))


def factor_rows() -> Rows:
    for n, d in (400, 100), (1000, 300), (150, 300):
        for count in 1, 5:
            rates, classical = [], []
            for seed in range(30):
                sparse = graph("band", seed, VARIED, d)
                precision = with_factors(sparse, count, seed)
                X = rows("Gaussian", precision, n, seed)
                rates.append(edge_rates(X, precision, sparse))
                if n > d:
                    classical.append(classical_false_share(X, sparse))
            baseline = f"{np.mean(classical):.3f}" if classical else ""
            yield [f"{n:,} x {d}", count, *summarise(rates), baseline]


def factors() -> None:
    print_table(["Size", "Factors", *EDGE_HEADER[3:], "FDR, t test"], factor_rows())


def changed(precision: np.ndarray, seed: int) -> np.ndarray:
    """Ten partial correlations move by 0.3, in pairs that share no node. The others stay."""
    rng = np.random.default_rng([seed, 2])
    while True:
        partial = partial_correlations(precision)
        for a, b in rng.permutation(len(precision))[:20].reshape(10, 2):
            sign = np.sign(partial[a, b]) or rng.choice([-1, 1])
            partial[a, b] = partial[b, a] = partial[a, b] - 0.3 * sign
        if np.linalg.eigvalsh(partial)[-1] < 0.99:
            return np.eye(len(precision)) - partial


def group_rows() -> Rows:
    gaussian = ("Gaussian", 400)
    units = np.logspace(-3, 3, 50)
    for one, two in [
        (gaussian, gaussian),
        (("Gaussian", 100), ("Gaussian", 1000)),
        (gaussian, ("t(3)", 400)),
        (("t(3)", 200), ("AR(1)", 800)),
        (("Gaussian", 2000), ("t(3)", 2000)),
    ]:
        alarms, found, false = [], [], []
        for seed in range(400):
            truth = graph(("random", "band")[seed % 2], seed, VARIED, 50)
            X1 = rows(one[0], truth, one[1], 2 * seed)
            tests = grank.compare(X1, units * rows(two[0], truth, two[1], 2 * seed + 1))
            alarms.append(tests.q_value.min() <= LEVEL)
            if seed >= 60:
                continue
            other = changed(truth, seed)
            tests = grank.compare(X1, units * rows(two[0], other, two[1], 2 * seed + 1))
            moved = look_up(partial_correlations(truth) - partial_correlations(other), tests)
            hits = np.abs(moved[tests.q_value <= LEVEL]) > 0.1
            found.append(hits.sum() / 10)
            false.append(np.sum(~hits) / max(len(hits), 1))
        rates = [f"{np.mean(rate):.3f}" for rate in (alarms, found, false)]
        yield [*(f"{n:,} {law}" for law, n in (one, two)), *rates]


def groups() -> None:
    header = ["X1", "X2", "One model: any discovery", "Ten changes: found", "Ten changes: FDR"]
    print_table(header, group_rows())


def sachs() -> None:
    import real_data

    if not real_data.FOLDER.is_dir():
        print(f"\nSkipped Sachs: the public data are not in {real_data.FOLDER}")
        return
    cells = np.log(real_data.table("sachs"))
    reagents = real_data.read("sachs_conditions")
    first, second = "cd3_cd28", "u0126"
    one = cells[(reagents[first] == 1) & (reagents.sum(axis=1) == 1)]
    two = cells[reagents[second] == 1]
    tests = grank.compare(one, two)
    print(
        f"\n{first} ({len(one)} cells) minus {second} ({len(two)})", *tests.attrs["notes"], sep="\n"
    )
    found = tests[tests.q_value <= LEVEL].itertuples()
    lines = [[f"{t.source} - {t.target}", f"{t.difference:.2f}", f"{t.q_value:.1g}"] for t in found]
    print_table(["Pair", "Difference", "q-value"], lines)
    for name, table in (first, one), (second, two):
        splits = [table.sample(frac=1, random_state=seed) for seed in range(400)]
        alarms = [grank.compare(s[::2], s[1::2]).q_value.min() <= LEVEL for s in splits]
        print(f"Random halves of {name} give any discovery in {np.mean(alarms):.1%} of 400 splits")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (edges, hard, factors, groups, sachs)}
    for name in sys.argv[1:] or parts:
        parts[name]()
