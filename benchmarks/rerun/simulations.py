"""The simulations of section 4: the error of each method in each replication."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from grank import metrics, simulate
from grank.methods import CLIME, GLasso
from rerun.estimators import Validated, fit, rank_lasso, rank_mcp

ROWS = 100
SIZES = (25, 50, 100, 200, 400)
GRAPHS = ("random", "band", "cluster")
TAUS = (1, 1.5, 2, 2.5, 3)
TAU_SIZES = (50, 100, 200)
DEGREES = (3, 5, 10)
UNSCALED = "TIGER, not scaled back"


class Setting(NamedTuple):
    figure: int
    d: int
    graph: str = "random"
    tau: float = 1.5
    df: int | None = None


Errors = dict[str, list[float]]


class Outcome(NamedTuple):
    """Each by method, with a value for each replication."""

    errors: Errors
    edge_precision: Errors
    edge_recall: Errors


SETTINGS = (
    *(Setting(1, d, graph) for graph in GRAPHS for d in SIZES),
    *(Setting(2, d, tau=tau) for d in TAU_SIZES for tau in TAUS),
    *(Setting(3, d, "decay") for d in SIZES),
    *(Setting(4, d, df=df) for df in DEGREES for d in SIZES),
)


def untuned_estimates(figure: int, X: np.ndarray) -> dict[str, np.ndarray]:
    found = {"gRankLasso": rank_lasso(X).precision}
    if figure != 2:
        found["gRankMCP"] = rank_mcp(X).precision
        found["diagonal"] = np.diag(1 / X.var(axis=0))
    if figure == 3:
        found["gRankMCP, HBIC"] = fit(X, "rank_mcp", "signed_min").precision
    else:
        found["TIGER"] = fit(X, "tiger").precision
        found[UNSCALED] = found["TIGER"] * np.outer(X.std(axis=0), X.std(axis=0))
    return found


@threadpool_limits.wrap(limits=1)
def run(setting: Setting, replications: int) -> Outcome:
    figure, d, graph, tau, df = setting
    error = metrics.spectral_error if figure in (1, 3) else metrics.frobenius_error
    tuned = {"CLIME": Validated(CLIME), "glasso": Validated(GLasso)} if figure in (1, 4) else {}
    measures = error, metrics.edge_precision, metrics.edge_recall
    outcome = Outcome(*(defaultdict(list) for _ in measures))
    for seed in range(replications):
        truth = simulate.precision(graph, d, seed, tau=tau)
        X, validation = np.split(simulate.sample(truth, 2 * ROWS, df, seed), 2)
        found = untuned_estimates(figure, X)
        found |= {name: choose(X, validation) for name, choose in tuned.items()}
        for name, estimate in found.items():
            for values, measure in zip(outcome, measures, strict=True):
                values[name].append(measure(estimate, truth))
    return outcome
