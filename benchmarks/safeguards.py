"""Measures what the safeguards and the data options do. It times nothing.

python benchmarks/safeguards.py
"""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyhuge
from sklearn.covariance import GraphicalLassoCV

import grank
from grank._types import Floats, Mask
from timing import print_table

# isort: split
import real_data
import troubles

Make = Callable[[np.random.Generator], Floats]
Row = list[str]
SEEDS = range(100, 130)


def on_and_off(
    make: Make, score: Callable[[grank.Network], float], form: str, **options: Any
) -> Row:
    tables = [make(np.random.default_rng(seed)) for seed in SEEDS]
    return [
        format(np.mean([score(grank.fit(X, safeguards=mode, **options)) for X in tables]), form)
        for mode in (True, False)
    ]


def no_edges() -> Iterator[Row]:
    def noise(rng: np.random.Generator) -> Floats:
        return rng.standard_normal((500, 50))

    cases: list[tuple[str, Make, dict[str, Any]]] = [
        (name, lambda rng, change=change: change(noise(rng), rng), {})
        for name, change in troubles.NO_EDGES.items()
    ]
    cases += [
        (
            '10% missing, `"impute"`',
            lambda rng: troubles.with_missing(noise(rng), rng),
            {"missing": "impute"},
        ),
        (
            'counts with zeros, `"clr"`',
            lambda rng: troubles.counts(noise(rng), rng, 1000),
            {"transform": "clr"},
        ),
    ]
    if real_data.FOLDER.is_dir():
        signals = real_data.table("fmri_rest68").to_numpy()
        cases.append(
            (
                "phase-scrambled fMRI, 240 x 68",
                lambda rng: troubles.scramble_phases(signals, rng),
                {},
            )
        )
    for name, make, options in cases:
        yield [name, *on_and_off(make, troubles.linked_share, ".0%", **options)]


def band_graph() -> Iterator[Row]:
    truth = grank.simulate.precision("band", 50)

    def rows(rng: np.random.Generator, n: int = 500, df: float | None = None) -> Floats:
        return grank.simulate.sample(truth, n, df, seed=int(rng.integers(2**31)))

    cases: dict[str, Make] = {
        "clean": rows,
        "5% gross rows": lambda rng: troubles.gross_rows(rows(rng), rng),
        "1% gross cells": lambda rng: troubles.gross_cells(rows(rng), rng),
        "multivariate t(3)": lambda rng: rows(rng, df=3),
        "AR(1) at 0.6, 1,000 rows": lambda rng: troubles.autoregress(rows(rng, 1000), 0.6),
        "five levels": lambda rng: np.clip(np.round((X := rows(rng)) / X.std(axis=0)), -2, 2),
        "yes/no": lambda rng: 1.0 * (rows(rng) > 0),
        "half zeros": lambda rng: np.maximum(rows(rng), 0),
        '10% missing, `"impute"`': lambda rng: troubles.with_missing(rows(rng), rng),
    }
    for name, make in cases.items():
        yield [
            name,
            *on_and_off(
                make, lambda net: grank.metrics.edge_f1(net, truth), ".2f", missing="impute"
            ),
        ]


def clean_data() -> Iterator[Row]:
    for kind, n, d in (
        ("random", 30, 10),
        ("band", 100, 100),
        ("cluster", 100, 400),
        ("decay", 1000, 20),
    ):
        truth = grank.simulate.precision(kind, d)
        tables = (grank.simulate.sample(truth, n, seed=seed) for seed in range(200))
        same = [
            np.array_equal(grank.fit(X).precision, grank.fit(X, safeguards=False).precision)
            for X in tables
        ]
        yield [f"{kind}, {n:,} x {d}", f"{np.mean(same):.1%}"]


def twins(names: list[str], adjacency: Mask) -> str:
    regions = np.array([name[3:] for name in names])
    linked = np.triu(adjacency, 1)
    found = (linked & (regions[:, None] == regions)).sum()
    return f"{found} of {len(names) // 2} twins, in {linked.sum()} edges"


def real_tables() -> Iterator[Row]:
    answers = real_data.table("bfi")
    for name, X in (("bfi", answers), ("bfi as yes/no", answers > 3)):
        net, other = grank.fit(X), grank.fit(X, seed=1)
        edges = net.edges()
        inside = (edges.source.str[0] == edges.target.str[0])[:20].sum()
        shared = (net.adjacency & other.adjacency).sum() / (net.adjacency | other.adjacency).sum()
        yield [
            name,
            f"{len(edges)} edges; {inside} of the strongest 20 inside a scale; "
            f"{shared:.0%} shared with another seed",
        ]
    returns = real_data.table("stock_returns")
    sector = dict(zip(returns.columns, real_data.read("stock_info").sector, strict=True))
    edges = grank.fit(returns).edges()[:300]
    inside = (edges.source.map(sector) == edges.target.map(sector)).mean()
    yield ["stock returns", f"{inside:.0%} of the strongest 300 edges inside a sector"]
    signals = real_data.table("fmri_rest68")
    Z = ((signals - signals.mean()) / signals.std()).to_numpy()
    penalty = [np.sqrt(np.log(Z.shape[1]) / len(Z))]
    with warnings.catch_warnings(action="ignore"):
        graphs = {
            "grank": grank.fit(signals).adjacency,
            "grank, `safeguards=False`": grank.fit(signals, safeguards=False).adjacency,
            **{
                f"pyhuge {m}": pyhuge.huge(Z, lambda_=penalty, method=m, verbose=False)
                .path[0]
                .toarray()
                != 0
                for m in ("mb", "glasso")
            },
            "GraphicalLassoCV": GraphicalLassoCV().fit(Z).precision_ != 0,
        }
    for name, adjacency in graphs.items():
        yield [f"fMRI, {name}", twins(list(signals.columns), adjacency)]


if __name__ == "__main__":
    print_table(("No edges, 500 x 50", "Default", "`safeguards=False`"), no_edges())
    print_table(("Band graph, 500 x 50", "Default", "`safeguards=False`"), band_graph())
    print_table(("Clean Gaussian data", "The paper's result"), clean_data())
    if real_data.FOLDER.is_dir():
        print_table(("Table", "Result"), real_tables())
