"""The paper's graphs and samples, and the measures of error."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import grank
from grank import metrics, simulate

NODES = np.arange(200)
DISTANCE = abs(NODES[:, None] - NODES)


@pytest.mark.parametrize("kind", ["random", "band", "cluster"])
def test_precision_is_equation_7(kind):
    scale = np.repeat([1, 1.5], 100)
    inner = simulate.precision(kind, 200) / np.outer(scale, scale)
    assert_array_equal(inner, inner.T)
    assert set(inner[DISTANCE > 0].round(12)) == {0, 0.3}
    assert np.ptp(np.diag(inner)) < 1e-12
    assert np.linalg.eigvalsh(inner)[0] == pytest.approx(0.2)


def test_each_graph_has_its_edges():
    assert_array_equal(simulate.precision("band", 200) != 0, DISTANCE <= 3)
    assert_allclose(simulate.precision("decay", 200), 0.6**DISTANCE)
    random, cluster = (simulate.precision(kind, 200) != 0 for kind in ("random", "cluster"))
    assert random[DISTANCE > 0].mean() == pytest.approx(0.05, abs=0.005)
    together = NODES[:, None] // 20 == NODES // 20
    assert cluster[together & (DISTANCE > 0)].mean() == pytest.approx(0.2, abs=0.03)
    assert not cluster[~together].any()


def test_a_range_of_weights_has_both_signs():
    weights = simulate.precision("band", 200, weight=(0.1, 0.5), tau=1)[DISTANCE == 1]
    assert 0.1 <= abs(weights).min() < 0.12
    assert 0.48 < abs(weights).max() <= 0.5
    assert 0.35 < (weights > 0).mean() < 0.65


def test_the_seed_fixes_the_draws():
    truth = simulate.precision("random", 30, seed=1)
    assert_array_equal(truth, simulate.precision("random", 30, seed=1))
    assert (truth != simulate.precision("random", 30, seed=2)).any()
    assert_array_equal(simulate.sample(truth, 5, seed=1), simulate.sample(truth, 5, seed=1))
    assert (simulate.sample(truth, 5, seed=1) != simulate.sample(truth, 5, seed=2)).all()


@pytest.mark.parametrize(("df", "law"), [(None, stats.chi2(6, scale=1 / 6)), (3, stats.f(6, 3))])
def test_samples_have_the_right_mahalanobis_distances(df, law):
    truth = simulate.precision("band", 6)
    X = simulate.sample(truth, 20_000, df)
    assert stats.kstest((X @ truth * X).mean(axis=1), law.cdf).pvalue > 0.01


def test_gaussian_samples_have_the_inverse_for_covariance():
    truth = simulate.precision("band", 6)
    assert_allclose(np.cov(simulate.sample(truth, 100_000).T) @ truth, np.eye(6), atol=0.03)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("kind", lambda: simulate.precision("star", 10)),
        ("d", lambda: simulate.precision("band", 1)),
        ("weight", lambda: simulate.precision("band", 10, weight=(0.5, 0.1))),
        ("probability", lambda: simulate.precision("random", 10, probability=2)),
        ("tau", lambda: simulate.precision("band", 10, tau=0)),
        ("n", lambda: simulate.sample(np.eye(3), 0)),
        ("df", lambda: simulate.sample(np.eye(3), 5, df=0)),
        ("precision", lambda: simulate.sample(-np.eye(3), 5)),
        ("precision", lambda: simulate.sample(np.tri(3), 5)),
        ("precision", lambda: simulate.sample(np.ones((2, 3)), 5)),
        ("estimate", lambda: metrics.max_error(np.eye(3), np.eye(4))),
        ("truth", lambda: metrics.edge_f1(np.eye(3), np.full((3, 3), np.nan))),
    ],
)
def test_a_bad_argument_is_named(name, call):
    with pytest.raises(grank.InputError, match=f"^{name} "):
        call()


def test_errors_of_a_known_difference():
    estimate = np.eye(2) + np.array([[3, -4], [-4, -3]])
    assert metrics.spectral_error(estimate, np.eye(2)) == pytest.approx(5)
    assert metrics.frobenius_error(estimate, np.eye(2)) == pytest.approx(50**0.5)
    assert metrics.l1_error(estimate, np.eye(2)) == 7
    assert metrics.max_error(estimate, np.eye(2)) == 4


def test_recovery_of_known_edges():
    three, four = simulate.precision("band", 4, bandwidth=1), np.eye(4)
    four[:2, 2:] = four[2:, :2] = 1  # Only the edge 1 - 2 is in both.
    assert metrics.edge_precision(four, three) == 1 / 4
    assert metrics.edge_recall(four, three) == 1 / 3
    assert metrics.edge_f1(four, three) == 2 / 7
    assert metrics.edge_f1(np.eye(4), three) == 0
    assert metrics.edge_f1(np.eye(4), np.eye(4)) == metrics.edge_precision(np.eye(4), three) == 1


def test_metrics_take_networks_and_sparse_matrices():
    truth = simulate.precision("band", 10)
    net = grank.fit(simulate.sample(truth, 3000))
    assert metrics.edge_f1(net, truth) > 0.9
    expected = np.linalg.norm(net.precision - truth)
    assert metrics.frobenius_error(net, sparse.csc_array(truth)) == pytest.approx(expected)


def test_networks_are_matched_by_name():
    frame = pd.DataFrame(simulate.sample(simulate.precision("random", 30), 400))
    net, reversed_net = grank.fit(frame), grank.fit(frame.iloc[:, ::-1])
    assert net.n_edges > 5
    assert metrics.edge_f1(net, reversed_net) == 1
    assert metrics.max_error(net, reversed_net) < 1e-8
    with pytest.raises(grank.InputError, match="lacks"):
        metrics.edge_f1(net, grank.fit(frame.rename(columns={0: "other"})))
