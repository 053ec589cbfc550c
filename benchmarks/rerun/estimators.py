"""Each method as the paper runs it."""

from functools import cache

import numpy as np

import grank
from grank.methods import CLIME, GLasso, Method, RankMCP

PENALTIES = 0.95 * 0.85 ** np.arange(40)


def fit(X: np.ndarray, method: str | Method, symmetrize: str = "min_magnitude") -> grank.Network:
    return grank.fit(X, method, symmetrize=symmetrize, safeguards=False, threads=1, progress=False)


def rank_lasso(X: np.ndarray) -> grank.Network:
    return fit(X, "rank_lasso", "signed_min")


def rank_mcp(X: np.ndarray) -> grank.Network:
    """With eta = lambda, which gives the edge count of the paper's Table 2."""
    return fit(X, RankMCP(eta_factors=[1.0]), "signed_min")


class Validated:
    """Picks the penalty of least negative log-likelihood on a validation set.

    It walks downhill along PENALTIES from the penalty that it picked last.
    """

    def __init__(self, method: type[CLIME | GLasso]) -> None:
        self.method = method
        self.place = int(np.argmin(np.abs(PENALTIES - 0.2)))

    def __call__(self, X: np.ndarray, validation: np.ndarray) -> np.ndarray:
        held_out = np.cov(validation.T, bias=True)

        @cache
        def attempt(place: int) -> tuple[float, np.ndarray]:
            try:
                precision = fit(X, self.method(PENALTIES[place])).precision
            except grank.InputError:  # CLIME is infeasible at a small penalty if d >= n.
                return np.inf, np.empty(0)
            return np.sum(precision * held_out) - np.linalg.slogdet(precision)[1], precision

        def loss(place: int) -> float:
            return attempt(place)[0] if 0 <= place < len(PENALTIES) else np.inf

        while self.place > 0 and loss(self.place - 1) <= loss(self.place):
            self.place -= 1
        while loss(self.place + 1) <= loss(self.place):
            self.place += 1
        return attempt(self.place)[1]
