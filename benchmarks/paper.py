"""Redraws Figures 1 to 5 and Table 2 of Tran & Yu (2022), and prints the figures of docs/paper.md.

python benchmarks/paper.py [--replications 50] [--output docs/img]
"""

import argparse
import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from tqdm import tqdm

from timing import duration, hardware, print_table

# isort: split
import real_data
from rerun import figures, genes, simulations
from rerun.simulations import SETTINGS, Outcome, Setting


def simulate(replications: int) -> dict[Setting, Outcome]:
    largest_first = sorted(SETTINGS, key=lambda setting: -setting.d)
    # The CPU time of a fork server's children would not be counted.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        outcomes = pool.map(partial(simulations.run, replications=replications), largest_first)
        shown = tqdm(outcomes, total=len(SETTINGS), unit="setting", disable=None)
        return dict(zip(largest_first, shown, strict=True))


def label(setting: Setting) -> str:
    return {2: f"tau = {setting.tau}", 4: f"t({setting.df})"}.get(setting.figure, setting.graph)


def print_errors(results: figures.Results, figure: int) -> None:
    """Means, with their standard errors."""
    settings = [setting for setting in SETTINGS if setting.figure == figure]
    names = [name for name in figures.STYLES if name in results[settings[0]]]

    def cells(setting: Setting) -> list[str]:
        errors = np.array([results[setting][name] for name in names])
        spreads = errors.std(axis=1, ddof=1) / np.sqrt(errors.shape[1])
        return [f"{m:.2f} ({s:.2f})" for m, s in zip(errors.mean(axis=1), spreads, strict=True)]

    print_table([f"Figure {figure}", "d", *names], ([label(s), s.d, *cells(s)] for s in settings))


def print_recovery(outcomes: dict[Setting, Outcome]) -> None:
    names = ("gRankLasso", "gRankMCP", "TIGER", "CLIME", "glasso")

    def cells(outcome: Outcome) -> list[str]:
        return [
            f"{np.mean(outcome.edge_precision[name]):.2f}, {np.mean(outcome.edge_recall[name]):.2f}"
            for name in names
        ]

    settings = [s for s in SETTINGS if s.figure in (1, 4) and s.d == 100]
    print_table(
        ["Edge precision, recall at d = 100", *names],
        ([label(s), *cells(outcomes[s])] for s in settings),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replications", type=int, default=50)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs" / "img")
    options = parser.parse_args()
    if options.replications < 2:
        parser.error("--replications must be at least 2")
    options.output.mkdir(parents=True, exist_ok=True)
    start = time.perf_counter()

    outcomes = simulate(options.replications)
    results = {setting: outcome.errors for setting, outcome in outcomes.items()}
    drawn = figures.simulation_figures(results)
    for number in drawn:
        print_errors(results, number)
    print_recovery(outcomes)
    if real_data.FOLDER.is_dir():
        graphs = genes.graphs()
        drawn[5] = figures.gene_patterns(graphs)
        print_table(genes.HEADER, genes.table_rows(graphs))
    else:
        print(f"\nFigure 5 and Table 2 need the gene data in {real_data.FOLDER}; set GRANK_DATA.")
    for number, figure in drawn.items():
        figures.save(figure, options.output / f"paper-figure-{number}.png")
    processor = duration(sum(os.times()[:4]))
    print(f"\n{duration(time.perf_counter() - start)}, {processor} of CPU time; {hardware()}")


if __name__ == "__main__":
    main()
