import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.covariance import EmpiricalCovariance
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import grank
from grank.methods import BY_NAME, RankLasso
from grank.sklearn import GraphicalRankLasso, RankLassoRegressor
from networks import assert_identical, band_table

X = band_table(200) * [1, 10, 100, 1, 1, 1] + 5


@parametrize_with_checks([GraphicalRankLasso(), RankLassoRegressor()])
def test_check_estimator(estimator, check):
    check(estimator)


def test_the_module_is_imported_on_first_use():
    code = (
        "import sys, grank; assert 'sklearn' not in sys.modules; assert not hasattr(grank, 'x');"
        "print(grank.sklearn.GraphicalRankLasso())"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"GraphicalRankLasso()"


def test_it_has_every_option_of_fit_with_the_same_default():
    ours = GraphicalRankLasso().get_params() | {"covariates": None, "executor": None}
    ours |= {"transform": ours.pop("transformation"), "progress": "auto"}
    _, *options = inspect.signature(grank.fit).parameters.values()
    assert ours == {option.name: option.default for option in options}


@pytest.mark.parametrize("method", BY_NAME)
def test_every_method(method):
    model = GraphicalRankLasso(method).fit(X)
    assert_identical(model.network_, grank.fit(X, method))
    assert np.isfinite(model.score(X))


def test_options_and_names_reach_the_fit():
    options = {"symmetrize": "average", "forbidden": [("v0", "v1")], "seed": 4}
    batch = ["a", "b"] * 100
    with ThreadPoolExecutor(2) as pool:
        model = GraphicalRankLasso(transformation="normal_scores", **options)
        model.fit(X, covariates=batch, executor=pool)
    net = grank.fit(X, transform="normal_scores", covariates=batch, **options)
    assert_identical(model.network_, net)
    assert model.feature_names_in_.tolist() == X.columns.tolist()
    with pytest.raises(grank.InputError, match="Pipeline"):
        model.score(X)


def test_score_and_distances_are_those_of_the_gaussian():
    model = GraphicalRankLasso().fit(X[:150])
    rest = X[150:]
    density = multivariate_normal(model.location_, model.covariance_)
    assert model.score(rest) == pytest.approx(density.logpdf(rest).mean())
    assert model.score(rest) == pytest.approx(EmpiricalCovariance.score(model, rest))
    np.testing.assert_allclose(
        model.mahalanobis(rest), EmpiricalCovariance.mahalanobis(model, rest)
    )
    assert model.error_norm(model.covariance_) == 0
    with pytest.raises(ValueError, match="feature names"):
        model.score(rest.iloc[:, ::-1])


def test_matrices_are_writable_and_follow_a_refit():
    model = GraphicalRankLasso()
    with pytest.raises(NotFittedError):
        model.get_precision()
    model.fit(X).precision_[0, 0] = 0
    assert model.covariance_.shape == (6, 6)
    model.fit(X.iloc[:, :3])
    np.testing.assert_allclose(model.precision_ @ model.covariance_, np.eye(3), atol=1e-10)


def test_incomplete_rows():
    holes = X.copy()
    holes.iloc[0, 0] = np.nan
    model = GraphicalRankLasso(missing="impute").fit(holes)
    assert np.isnan(model.mahalanobis(holes)).tolist() == [True] + [False] * 199
    assert model.score(holes) == pytest.approx(model.score(X[1:]))


def test_a_search_in_a_pipeline_prefers_the_graph_to_none():
    pipeline = make_pipeline(StandardScaler(), GraphicalRankLasso()).set_output(transform="pandas")
    grid = {"graphicalranklasso__method": [RankLasso(c=50), "rank_lasso"]}
    best = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X).best_estimator_[-1]
    assert best.method == "rank_lasso"
    assert best.network_.names == tuple(X.columns)


def test_the_regressor_resists_cauchy_noise():
    rng = np.random.default_rng(0)
    design = rng.standard_normal((200, 50))
    y = 3 * design[:, 0] - 2 * design[:, 1] + 7 + rng.standard_cauchy(200)
    model, fit = RankLassoRegressor().fit(design, y), grank.rank_lasso(design, y)
    np.testing.assert_array_equal(model.predict(design), design @ fit.coef + fit.intercept)
    assert np.flatnonzero(model.coef_).tolist() == [0, 1]
    ours, least_squares = (
        -cross_val_score(estimator, design, y, scoring="neg_median_absolute_error").mean()
        for estimator in (make_pipeline(StandardScaler(), model), LinearRegression())
    )
    assert ours < least_squares / 1.5


@pytest.mark.parametrize("kind", ["partial correlation", "precision", "correlation", "tangent"])
def test_nilearn(kind):
    from nilearn.connectome import ConnectivityMeasure

    subjects = [band_table(seed=seed).to_numpy() for seed in range(3)]
    measure = ConnectivityMeasure(GraphicalRankLasso(), kind=kind)
    matrices = measure.fit_transform(subjects)
    assert matrices.shape == (3, 6, 6)
    assert np.isfinite(matrices).all()
    if kind == "partial correlation":
        expected = [grank.fit(subject).partial_correlation for subject in subjects]
        np.testing.assert_allclose(matrices, expected, atol=1e-9)
