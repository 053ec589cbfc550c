"""The error of "refined" beside its peers'. Name the parts to run: sparse, other, real, stocks."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyhuge
from scipy.stats import norm, rankdata
from sklearn.covariance import GraphicalLassoCV, LedoitWolf

import grank
from models import VARIED, graph, partial_correlations, rows
from timing import print_table

SIZES = (100, 400, 2000)
Rows = Iterator[list[object]]


def error(precision: np.ndarray, truth: np.ndarray) -> float:
    return float(np.linalg.norm(partial_correlations(precision) - partial_correlations(truth)))


def peer_error(Z: np.ndarray, truth: np.ndarray, method: str, penalty: float) -> float:
    fit = pyhuge.huge(Z, lambda_=[penalty], method=method, verbose=False)
    return error(np.asarray(fit.icov[0]), truth)


def best_peer_error(X: np.ndarray, truth: np.ndarray) -> float:
    """Of TIGER and of glasso tuned on the truth, each with and without normal scores."""
    n, d = X.shape
    universal, best = np.sqrt(np.log(d) / n), np.inf
    for Z in X, norm.ppf(rankdata(X, axis=0) / (n + 1)):
        Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
        path: list[float] = []
        # Down from a large penalty, until three steps bring no gain.
        while len(path) < 60 and (len(path) < 12 or np.argmin(path) >= len(path) - 3):
            path.append(peer_error(Z, truth, "glasso", 3 * universal * 0.87 ** len(path)))
        best = min(best, *path)
        with suppress(pyhuge.PyHugeError):  # Its TIGER refuses some heavy-tailed samples.
            best = min(best, peer_error(Z, truth, "tiger", universal))
    return best


def ratio_rows(kinds: list[str], laws: list[str], samples: int) -> Rows:
    for law in laws:
        for kind in kinds:
            ratios = np.empty((samples, 2, len(SIZES)))
            for seed in range(samples):  # The constants were chosen on seeds from 100 up.
                truth = graph(kind, seed, VARIED)
                for size, n in enumerate(SIZES):
                    X = rows(law, truth, n, seed)
                    nets = [grank.fit(X, m, progress=False) for m in ("refined", "rank_lasso")]
                    errors = np.array([error(net.precision, truth) for net in nets])
                    ratios[seed, :, size] = errors / best_peer_error(X, truth)
            refined, first = ratios.mean(axis=0)
            yield [law, kind, *(f"{r:.3f}" for r in refined), " / ".join(f"{r:.2f}" for r in first)]


def print_ratios(kinds: list[str], laws: list[str], samples: int) -> None:
    header = ["Rows", "Graph", "n = 100", "400", "2,000", "`rank_lasso`"]
    print_table(header, ratio_rows(kinds, laws, samples))


def sparse() -> None:
    print_ratios(["random", "band"], ["Gaussian", "t(3)"], 10)


def other() -> None:
    print_ratios(["hubs", "scale-free", "decay", "dense"], ["Gaussian"], 5)


def cross_validated_glasso(X: np.ndarray) -> tuple[np.ndarray, str]:
    """scikit-learn's, or grank's where that fails, or would take many minutes."""
    if X.shape[1] <= 100:
        try:
            with warnings.catch_warnings(action="ignore"):
                return GraphicalLassoCV().fit(X).precision_, ""
        except FloatingPointError:
            pass
    return grank.fit(X, "glasso", safeguards=False, progress=False).precision, "*"


ESTIMATORS = ["`refined`", "`refined`, no safeguards", "`rank_lasso`", "CV glasso", "Ledoit-Wolf"]


def estimates(X: np.ndarray) -> tuple[list[np.ndarray], list[str]]:
    """A precision matrix for each of ESTIMATORS, and a star for one that is grank's glasso."""
    sd = X.std(axis=0)
    Z = (X - X.mean(axis=0)) / sd
    glasso, star = cross_validated_glasso(Z)
    fits = [("refined", True), ("refined", False), ("rank_lasso", True)]
    ours = [grank.fit(Z, m, safeguards=s, progress=False).precision for m, s in fits]
    precisions = [*ours, glasso, LedoitWolf().fit(Z).precision_]
    return [precision / np.outer(sd, sd) for precision in precisions], ["", "", "", star, ""]


def likelihood_rows() -> Rows:
    import real_data

    for name in real_data.TABLES:
        X = real_data.table(name).to_numpy(dtype=float)
        if name == "riboflavin":
            X = X[:, np.argsort(-X.var(axis=0))[:200]]
        if name not in ("stock_returns", "fmri_rest68"):
            X = np.random.default_rng(0).permutation(X)
        train, test = np.split(X, [3 * len(X) // 4])
        train, test = ((part - train.mean(axis=0)) / train.std(axis=0) for part in (train, test))
        moments, d = test.T @ test / len(test), X.shape[1]
        precisions, stars = estimates(train)
        # Over that of independent columns, for each cell.
        gains = [
            (np.linalg.slogdet(p)[1] - np.sum(p * moments) + np.trace(moments)) / (2 * d)
            for p in precisions
        ]
        cells = [f"{gain:.3f}{star}" for gain, star in zip(gains, stars, strict=True)]
        yield [f"`{name}`", f"{len(train):,} x {d}", *cells]


def portfolio_rows() -> Rows:
    import real_data

    returns = real_data.table("stock_returns").to_numpy()
    for window in (250, 500):
        earned = []
        for start in range(500, len(returns) - 249, 250):
            precisions, stars = estimates(returns[start - window : start])
            weights = np.array([p.sum(axis=0) / p.sum() for p in precisions])
            earned.append(returns[start : start + 250] @ weights.T)
        variances = 252e4 * np.vstack(earned).var(axis=0)
        yield [window, *(f"{v:.0f}{star}" for v, star in zip(variances, stars, strict=True))]


def with_real_data(header: list[str], table: Rows) -> None:
    import real_data

    if real_data.FOLDER.is_dir():
        print_table(header, table)
    else:
        print(f"\nSkipped: the public data are not in {real_data.FOLDER}")


def real() -> None:
    with_real_data(["Table", "Fitted on", *ESTIMATORS], likelihood_rows())


def stocks() -> None:
    with_real_data(["Days fitted", *ESTIMATORS], portfolio_rows())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sparse, other, real, stocks)}
    for name in sys.argv[1:] or parts:
        parts[name]()
