"""Estimators for scikit-learn."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

import grank
from grank._core import InputError
from grank._data import Safeguards
from grank._executor import Executor
from grank._extras import import_extra
from grank._progress import Progress
from grank._table import Table
from grank._types import Floats, TableLike
from grank.methods import Method

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, RegressorMixin  # noqa: E402
from sklearn.covariance import EmpiricalCovariance  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402

__all__ = ["GraphicalRankLasso", "RankLassoRegressor"]

_FLOATS = (np.float64, np.float32)


def _named(estimator: Any, values: Any) -> TableLike:
    """The validated array with the user's column names, for `forbidden` and for messages."""
    names = getattr(estimator, "feature_names_in_", None)
    return values if names is None else Table(values, tuple(names))


class GraphicalRankLasso(EmpiricalCovariance):  # type: ignore[misc]
    """A sparse precision matrix, in the place of `GraphicalLassoCV`.

    The parameters are those of `grank.fit`. Only its `transform` is called `transformation`,
    since scikit-learn takes anything with a `transform` for a transformer.

    Attributes:
        network_: The `grank.Network`, with the edges, the notes and the plots.
        precision_, covariance_, location_: In the data's units. The matrices are made on first use.
        n_features_in_, feature_names_in_: As in every estimator.
    """

    store_precision = True  # EmpiricalCovariance.get_precision reads this.

    def __init__(
        self,
        method: str | Method = "rank_lasso",
        *,
        symmetrize: str = "min_magnitude",
        standardize: bool = True,
        safeguards: bool | Safeguards = True,
        missing: str = "error",
        transformation: str | None = None,
        forbidden: Any = None,
        required: Any = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.method = method
        self.symmetrize = symmetrize
        self.standardize = standardize
        self.safeguards = safeguards
        self.missing = missing
        self.transformation = transformation
        self.forbidden = forbidden
        self.required = required
        self.seed = seed
        self.threads = threads
        self.progress = progress

    def fit(
        self,
        X: TableLike,
        y: object = None,
        *,
        covariates: TableLike = None,
        executor: Executor = None,
    ) -> Self:
        """`y` is ignored. An executor is no parameter, since it cannot be cloned."""
        values = self._validate(X, reset=True, ensure_min_samples=2, ensure_min_features=2)
        self.network_ = grank.fit(
            _named(self, values),
            self.method,
            symmetrize=self.symmetrize,
            standardize=self.standardize,
            safeguards=self.safeguards,
            missing=self.missing,
            transform=self.transformation,
            covariates=covariates,
            forbidden=self.forbidden,
            required=self.required,
            seed=self.seed,
            threads=self.threads,
            executor=executor,
            progress=self.progress,
        )
        self.location_ = self.network_.location.copy()
        for stale in ("precision_", "covariance_"):
            self.__dict__.pop(stale, None)
        return self

    # Copies, since code written for scikit-learn may change them in place.
    @cached_property
    def precision_(self) -> Floats:
        check_is_fitted(self)
        return self.network_.precision.copy()

    @cached_property
    def covariance_(self) -> Floats:
        check_is_fitted(self)
        return self.network_.covariance.copy()

    def mahalanobis(self, X: TableLike) -> Floats:
        """The squared distance of each row from `location_`; NaN for an incomplete row."""
        check_is_fitted(self)
        if self.network_.settings["transform"] or self.network_.settings["covariates"]:
            raise InputError(
                "the fit describes transformed or adjusted data, so it cannot score raw rows. "
                "Transform or adjust them in an earlier step of a Pipeline"
            )
        centred = self._validate(X, reset=False) - self.location_
        return np.asarray(np.einsum("ij,ij->i", centred @ self.network_.sparse_precision, centred))

    def score(self, X_test: TableLike, y: object = None) -> float:
        """The mean Gaussian log-likelihood of the complete rows."""
        distances = self.mahalanobis(X_test)
        if np.isnan(distances).all():
            raise InputError("X_test has no complete row to score")
        log_det = np.linalg.slogdet(self.network_.precision).logabsdet
        return float(log_det - np.nanmean(distances) - len(self.location_) * np.log(2 * np.pi)) / 2

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing != "error"
        return tags

    def _validate(self, X: TableLike, **checks: Any) -> Any:
        finite = True if self.missing == "error" else "allow-nan"
        return validate_data(self, X, dtype=_FLOATS, ensure_all_finite=finite, **checks)


class RankLassoRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The rank lasso: a sparse linear regression that needs no tuning and resists heavy tails.

    The parameters are those of `grank.rank_lasso`.

    Attributes:
        coef_, intercept_: The intercept is the median residual.
        penalty_: The penalty of each coefficient.
        duality_gap_: The relative distance from the optimum, at the most.
        n_features_in_, feature_names_in_: As in every estimator.
    """

    def __init__(self, penalty: ArrayLike | None = None, *, seed: int = 0) -> None:
        self.penalty = penalty
        self.seed = seed

    def fit(self, X: TableLike, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y, dtype=_FLOATS, y_numeric=True, ensure_min_samples=2)
        fit = grank.rank_lasso(_named(self, X), y, self.penalty, seed=self.seed)
        self.coef_, self.intercept_ = fit.coef, fit.intercept
        self.penalty_, self.duality_gap_ = fit.penalty, fit.duality_gap
        return self

    def predict(self, X: TableLike) -> Floats:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=_FLOATS, reset=False)
        return np.asarray(values @ self.coef_ + self.intercept_)
