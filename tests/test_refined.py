"""The refined estimate: its accuracy, its constraints, and what must not change it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import diags_array

import grank
import real_data
from grank import simulate


def refined(X, **options):
    return grank.fit(X, "refined", **options)


def partial(precision):
    root = np.sqrt(np.diag(precision))
    return -precision / np.outer(root, root)


def error(precision, truth):
    return np.linalg.norm(partial(precision) - partial(truth))


def chain(n, d):
    X = np.random.default_rng(0).standard_normal((d, n))
    for j in range(1, d):
        X[j] += 0.5 * X[j - 1]
    return X.T


def likelihood_fit(X, support):
    """The maximum likelihood on a known graph, by iterative proportional scaling."""
    moments = np.cov(X.T, bias=True)
    precision = np.diag(1 / np.diag(moments))
    for _ in range(12):
        for pair in np.argwhere(np.triu(support, 1)):
            block = np.ix_(pair, pair)
            implied = np.linalg.inv(precision)[block]
            precision[block] += np.linalg.inv(moments[block]) - np.linalg.inv(implied)
    return precision


@pytest.mark.parametrize("df", [None, 3])
@pytest.mark.parametrize("kind", ["random", "band"])
def test_the_error_nears_that_of_a_fit_on_the_true_graph(kind, df):
    truth = simulate.precision(kind, 40, seed=3, weight=(0.1, 0.5))
    oracle = error(likelihood_fit(simulate.sample(truth, 2000), truth != 0), truth)
    X = simulate.sample(truth, 2000, df)
    ours = error(refined(X).precision, truth)
    assert ours < 1.7 * oracle
    assert ours < 0.5 * error(grank.fit(X).precision, truth)


def test_noise_gives_almost_nothing():
    X = np.random.default_rng(0).standard_normal((200, 60))
    assert error(refined(X).precision, np.eye(60)) < 0.2


def test_a_graph_that_is_given_gets_its_maximum_likelihood():
    truth = simulate.precision("band", 12, bandwidth=2, weight=(0.1, 0.3))
    X, edges = simulate.sample(truth, 80), (truth != 0) & ~np.eye(12, dtype=bool)
    net = refined(X, required=edges, forbidden=truth == 0, safeguards=False)
    assert_array_equal(net.adjacency, edges)
    # These conditions define it.
    assert_allclose(net.covariance[truth != 0], np.cov(X.T, bias=True)[truth != 0], atol=1e-3)


def test_a_strong_edge_keeps_its_strength():
    X = np.random.default_rng(0).standard_normal((500, 8))
    X[:, 1] = X[:, 0] + 0.01 * X[:, 1]
    assert_allclose(refined(X).residual_variance[:2], 1e-4, rtol=0.2)


# The widest is refitted by score matching, with no dense correlations.
@pytest.fixture(params=[(300, 30), (40, 70), (150, 1100)], ids=str, scope="module")
def X(request):
    return chain(*request.param)


@pytest.fixture(scope="module")
def net(X):
    return refined(X, threads=1)


def test_units_signs_and_orders_change_nothing(X, net):
    rng = np.random.default_rng(1)
    d = X.shape[1]
    signs, order = rng.choice([-1, 1], d), rng.permutation(d)
    changed = rng.permutation((X + 100) * signs * np.logspace(-9, 9, d))[:, order]
    expected = (net.partial_correlation * np.outer(signs, signs))[np.ix_(order, order)]
    found = refined(changed).partial_correlation
    assert_array_equal(found != 0, expected != 0)
    assert_allclose(found, expected, atol=1e-6)


def test_threads_change_no_bit(X, net):
    assert_array_equal(refined(X, threads=3).precision, net.precision)


def test_the_regressions_agree_without_symmetrising(X, net):
    assert not any("positive definite" in note for note in net.notes)
    assert np.linalg.eigvalsh(net.precision)[0] > 0
    assert_allclose(refined(X, symmetrize="max_magnitude").precision, net.precision, atol=1e-12)


def test_forbidden_and_required_edges(X, net):
    a, b = np.unravel_index(np.argmax(np.triu(net.partial_correlation, 1)), net.adjacency.shape)
    far = int(np.flatnonzero(~net.adjacency[0])[-1])
    adjacency = refined(X, forbidden=[(a, b)], required=[(0, far)]).adjacency
    assert not adjacency[a, b]
    assert adjacency[0, far]


def test_a_wide_table_stays_sparse_and_accurate():
    d = 3000
    X = chain(150, d)
    truth = diags_array([-0.5, 1.25, -0.5], offsets=[-1, 0, 1], shape=(d, d))
    net, first = refined(X), grank.fit(X)
    assert net.n_edges < 3 * d
    squares = [((fit.sparse_precision - truth).data ** 2).sum() for fit in (net, first)]
    assert squares[0] < 0.4 * squares[1]


@pytest.mark.parametrize(("n", "d"), [(5, 2), (5, 40), (7, 1030), (3000, 2)])
def test_extreme_shapes(n, d):
    assert np.linalg.eigvalsh(refined(chain(n, d)).precision)[0] > 0


def test_too_many_required_edges_are_refused():
    with pytest.raises(grank.InputError, match="fitted exactly"):
        refined(chain(8, 12), required=~np.eye(12, dtype=bool))


@pytest.mark.parametrize("name", real_data.TABLES)
def test_real_tables_predict_new_rows_better_than_the_rank_fit(data, name):
    X = data.table(name).to_numpy(dtype=float)[:4000, :120]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    train, test = np.split(np.random.default_rng(0).permutation(X), [3 * len(X) // 4])
    assert np.linalg.eigvalsh(refined(train).precision)[0] > 0
    fits = [grank.fit(train, m, safeguards=False) for m in ("refined", "rank_lasso")]
    moments = np.cov(test.T)
    ours, first = (np.linalg.slogdet(f.precision)[1] - np.sum(f.precision * moments) for f in fits)
    assert ours > first


@pytest.mark.parametrize("seed", range(8))
def test_columns_that_agree_to_four_digits_are_fitted(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((300, 2)).repeat(3, axis=1) + 1e-4 * rng.standard_normal((300, 6))
    # Rounding stops the Newton steps here, at a condition number of 1e16.
    assert_allclose(np.diag(refined(X).covariance), X.var(axis=0), rtol=0.05)


@pytest.mark.parametrize("noise", [0.03, 0.001])
@pytest.mark.parametrize("kind", ["band", "random", "cluster"])
def test_totals_beside_their_parts_keep_their_variances(kind, noise):
    """The diagonal is not penalised, so only an unconverged likelihood misses them."""
    parts = simulate.sample(simulate.precision(kind, 50), 400)
    totals = parts[:, [3, 20, 41]] + parts[:, [4, 30, 10]] + parts[:, [9, 31, 11]]
    totals += noise * np.random.default_rng(0).standard_normal(totals.shape)
    X = np.column_stack([parts, totals])
    assert_allclose(np.diag(refined(X).covariance), X.var(axis=0), rtol=2e-3)
