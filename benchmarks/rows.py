"""Time against the number of rows: one regression beside TFRE and the whole LP, and a network
beside the floor. Draws docs/img/rows.png.

python benchmarks/rows.py

TFRE is left out unless it is installed. It builds with Eigen's headers on CPLUS_INCLUDE_PATH and
pip's --no-build-isolation.
"""

import contextlib
import importlib.util
import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import grank
from grank._types import Floats
from speed import checked_fit, floor, sample
from timing import best_in_turn, best_time, duration, hardware, print_table

# isort: split
from reference import rank

ROWS = (100, 250, 500, 1000, 10_000, 100_000, 1_000_000)
COLUMNS = 50
LARGEST_WHOLE_LP = 500
times: dict[str, dict[int, float]] = {}


def record(name: str, n: int, seconds: float) -> str:
    times.setdefault(name, {})[n] = seconds
    return duration(seconds)


def tfre_cell(X: Floats, y: Floats) -> str:
    if importlib.util.find_spec("TFRE") is None:
        return "not installed"
    if len(y) > 1000:
        return ""
    from TFRE import TFRE

    with contextlib.redirect_stdout(io.StringIO()):
        fitted = TFRE().fit(X, y, second_stage="none")
    if fitted is None:
        return "refuses"
    lasso = fitted.TFRE_Lasso
    penalty, coef = float(np.ravel(lasso.tfre_lambda)[0]), np.ravel(lasso.beta_TFRE_Lasso)[1:]
    excess = rank.objective(X, y, penalty, coef) / grank.rank_lasso(X, y, penalty).objective - 1
    seconds = best_time(lambda: TFRE().fit(X, y, second_stage="none"))
    return f"{record('TFRE', len(y), seconds)}, {excess:.0e} above the optimum"


def measure() -> Iterator[list[str]]:
    for n in ROWS:
        table = sample("band", n, COLUMNS)
        X, y = np.delete(table, 10, axis=1), table[:, 10]
        fit = grank.rank_lasso(X, y)
        assert rank.certified_gap(X, y, fit) < 1e-9
        whole = ""
        if n <= LARGEST_WHOLE_LP:
            assert abs(rank.whole_lp(X, y, fit.penalty)[0] - fit.objective) < 1e-9
            seconds = best_time(partial(rank.whole_lp, X, y, fit.penalty))
            whole = record("whole LP in HiGHS", n, seconds)
        ours = record("rank_lasso", n, best_time(partial(grank.rank_lasso, X, y)))
        fitting, sorting = best_in_turn(checked_fit(table), floor(table))
        network = record("fit", n, fitting), record("floor", n, sorting)
        yield [f"{n:,}", ours, tfre_cell(X, y), whole, *network]


def draw(path: Path) -> None:
    figure, axes = plt.subplots(1, 2, figsize=(8, 3.2), sharey=True, layout="constrained")
    for name, curve in times.items():
        axes[int(name in ("fit", "floor"))].loglog(
            *zip(*curve.items(), strict=True), "o-", label=name
        )
    for axis, title in zip(axes, ("One regression", "The whole network"), strict=True):
        axis.set(title=f"{title}, {COLUMNS} columns", xlabel="rows")
        axis.legend(frameon=False)
    axes[0].set_ylabel("seconds")
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    print(hardware())
    print_table(("Rows", "`rank_lasso`", "TFRE", "Whole LP", "`fit`", "Floor"), measure())
    draw(Path(__file__).parents[1] / "docs" / "img" / "rows.png")
