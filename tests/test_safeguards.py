"""The safeguards act when the data call for it, say so, and otherwise change nothing."""

import numpy as np
import pytest

import grank
import real_data
from grank.metrics import edge_f1
from troubles import (
    NO_EDGES,
    autoregress,
    band,
    gross_cells,
    gross_rows,
    linked_share,
    scramble_phases,
)

QUICK = grank.methods.RankLasso(draws=1000)


def fit(X, **options):
    return grank.fit(X, QUICK, **options)


def said(net, words):
    return any(words in note for note in net.notes)


def overlap(a, b):
    return (a.adjacency & b.adjacency).sum() / (a.adjacency | b.adjacency).sum()


def mean_f1(change, n=500, df=None):
    samples = [band(n, 50, seed, df) for seed in range(4)]
    rng = np.random.default_rng(0)
    return np.mean([edge_f1(fit(change(X, rng)), truth) for X, truth in samples])


@pytest.mark.parametrize("kind", NO_EDGES)
def test_few_nodes_get_a_false_neighbour(kind):
    rng = np.random.default_rng(1)
    tables = [NO_EDGES[kind](rng.standard_normal((300, 60)), rng) for _ in range(12)]
    assert np.mean([linked_share(fit(X)) for X in tables]) <= 0.15


@pytest.mark.parametrize("kind", ["multivariate t(3)", "AR(1) at 0.6"])
def test_the_paper_alone_breaks_its_promise(kind):
    rng = np.random.default_rng(1)
    X = NO_EDGES[kind](rng.standard_normal((300, 60)), rng)
    net = fit(X, safeguards=False)
    assert linked_share(net) > 0.3
    assert not said(net, "Outliers")
    assert not said(net, "Serial")


@pytest.mark.parametrize(
    ("n", "d", "factor"), [(30, 5, 0), (100, 40, 0), (100, 40, 2), (800, 3, 1)]
)
def test_clean_gaussian_data_gets_the_papers_result(n, d, factor):
    rng = np.random.default_rng(2)
    same = 0
    for _ in range(60):
        X = rng.standard_normal((n, d)) + factor * rng.standard_normal((n, 1))
        same += np.array_equal(fit(X).precision, fit(X, safeguards=False).precision)
    assert same >= 57


@pytest.mark.parametrize(
    "damage", [gross_rows, gross_cells, lambda X, rng: gross_rows(X, rng, shifted=True)]
)
def test_gross_errors_cost_little(damage):
    assert mean_f1(damage) >= mean_f1(lambda X, rng: X) - 0.07


def test_heavy_tails_cost_little():
    assert mean_f1(lambda X, rng: X, df=3) >= mean_f1(lambda X, rng: X) - 0.07


def test_serial_rows_keep_their_graph():
    assert mean_f1(lambda X, rng: autoregress(X, 0.6), n=1000) >= 0.85


def test_evening_out_rows_makes_no_edge_at_large_n():
    truth = grank.simulate.precision("band", 5, bandwidth=1)
    net = fit(grank.simulate.sample(truth, 100_000, df=3))
    assert said(net, "vary in size")
    assert np.abs(net.partial_correlation[truth == 0]).max() < 0.01


def test_a_sentinel_does_not_erase_the_digits_of_its_column():
    X, _ = band(300, 20, 0)
    damaged = X.copy()
    damaged[3, 4], damaged[7] = 9.97e36, -1e20
    net = fit(damaged)
    assert said(net, "1 gross row")
    assert said(net, "1 gross cell in column 'x4'")
    np.testing.assert_allclose(net.partial_correlation, fit(X).partial_correlation, atol=0.03)


@pytest.mark.parametrize(
    "change",
    [gross_cells, gross_rows, lambda X, rng: autoregress(X, 0.8), NO_EDGES["multivariate t(10)"]],
)
def test_the_covariance_keeps_the_scale_of_the_data(change):
    X, truth = band(4000, 12, 0)
    changed = change(X, np.random.default_rng(0))
    variance = np.diag(np.linalg.inv(truth)) * (
        1 / 8 if change is NO_EDGES["multivariate t(10)"] else 1
    )
    ratio = np.diag(fit(changed).covariance) / variance
    assert 0.7 < ratio.min() <= ratio.max() < 1.3


def test_a_second_mode_a_skewed_tail_and_a_rare_value_are_not_gross():
    rng = np.random.default_rng(3)
    X = rng.standard_normal((1000, 6))
    X[:100, 0] += 30
    X[:, 1] = np.exp(X[:, 1])
    X[:, 2] = X[:, 2] > 2.3
    X[:, 3] = np.where(X[:, 3] > 1.5, np.exp(2 * X[:, 3]), 0)
    assert not said(fit(rng.permutation(X)), "gross")


def test_dependent_skewed_columns_are_not_taken_for_heavy_rows():
    truth = grank.simulate.precision("band", 12, bandwidth=1, weight=-0.3)
    X = grank.simulate.sample(truth, 20_000)
    net = fit(np.exp(X / X.std(axis=0)))
    assert not said(net, "vary in size")
    assert not np.triu(net.adjacency, 5).any()


@pytest.mark.parametrize("order", ["column", "total", "blocks", "all columns"])
def test_sorted_rows_are_not_serial(order):
    rng = np.random.default_rng(4)
    X, _ = band(600, 20, 0)
    if order == "blocks":
        X += 2 * rng.standard_normal((6, 20)).repeat(100, axis=0)
    elif order == "all columns":
        X = np.sign(X)
        X = X[np.lexsort(X.T)]
    else:
        X = X[np.argsort(X[:, 3] if order == "column" else X.sum(axis=1))]
    net = fit(X)
    assert not said(net, "Serial")
    np.testing.assert_array_equal(net.adjacency, fit(rng.permutation(X)).adjacency)


def test_trends_are_refused_unless_the_filter_is_asked_for():
    X, truth = band(1000, 20, 0)
    with pytest.raises(grank.InputError, match="Difference them"):
        fit(X.cumsum(axis=0))
    assert edge_f1(fit(X.cumsum(axis=0), safeguards=grank.Safeguards(serial=True)), truth) > 0.85


def test_a_few_random_walks_make_no_edges_among_themselves():
    rng = np.random.default_rng(5)
    edges = 0
    for _ in range(5):
        X = rng.standard_normal((500, 20))
        X[:, :6] = X[:, :6].cumsum(axis=0)
        edges += fit(X).adjacency[:6, :6].sum() // 2
    assert edges <= 2


def test_yes_no_answers_have_edges_that_hardly_depend_on_the_seed():
    X, truth = band(2000, 20, 0)
    net = fit(X > 0)
    assert said(net, "Ties")
    assert edge_f1(net, truth) > 0.75
    assert overlap(net, fit(X > 0, seed=1)) > 0.85
    assert fit(X > 0, safeguards=grank.Safeguards(ties=False)).n_edges == 0


@pytest.mark.parametrize(
    "change",
    [
        gross_cells,
        gross_rows,
        NO_EDGES["multivariate t(3)"],
        lambda X, rng: np.round(X),
        lambda X, rng: autoregress(X, 0.6),
    ],
)
def test_units_signs_order_and_threads_change_nothing(change):
    rng = np.random.default_rng(6)
    X = change(band(400, 20, 0)[0], rng)
    net = fit(X, threads=1)
    assert net.notes
    assert net.duality_gap.max() < 1e-9
    np.testing.assert_array_equal(fit(X, threads=3).precision, net.precision)
    rows = np.arange(400) if said(net, "Serial") else rng.permutation(400)
    columns, signs = rng.permutation(20), rng.choice([-1, 1], 20)
    other = fit(((X + 7) * signs * 10.0 ** rng.uniform(-20, 20, 20))[rows][:, columns])
    expected = (net.partial_correlation * np.outer(signs, signs))[np.ix_(columns, columns)]
    np.testing.assert_allclose(other.partial_correlation, expected, atol=1e-6)


def test_each_safeguard_can_be_forced():
    X = np.round(band(200, 10, 0)[0], 2)
    assert fit(X).notes == ()
    for name in ("outliers", "ties", "serial"):
        (note,) = fit(X, safeguards=grank.Safeguards(**{name: True})).notes
        assert note.lower().startswith(name)


def test_ties_are_spread_for_the_rank_methods_alone():
    X = band(200, 10, 0)[0] > 0
    assert not said(grank.fit(X, "tiger"), "Ties")
    with pytest.raises(grank.InputError, match="ties=True"):
        grank.fit(X, "tiger", safeguards=grank.Safeguards(ties=True))


def test_ten_correlated_rows_still_give_a_precision():
    rng = np.random.default_rng(0)
    net = fit(rng.standard_normal((10, 120)) + 3 * rng.standard_normal((10, 1)))
    assert said(net, "fit exactly")
    assert np.linalg.eigvalsh(net.precision)[0] > 0


@pytest.mark.usefixtures("data")
class TestRealData:
    @pytest.mark.parametrize("name", ["gene_expression", "sachs", "credit_default"])
    def test_nothing_is_gross_or_serial(self, name):
        net = grank.fit(real_data.table(name))
        assert not said(net, "gross")
        assert not said(net, "Serial")

    @pytest.mark.parametrize("yes_no", [False, True])
    def test_answers_link_inside_their_scales(self, yes_no):
        answers = real_data.table("bfi")
        edges = grank.fit(answers > 3 if yes_no else answers).edges()
        assert len(edges) >= 50
        assert (edges.source.str[0] == edges.target.str[0])[:20].sum() >= 16

    def test_stocks_link_inside_their_sectors(self):
        returns = real_data.table("stock_returns")
        sector = dict(zip(returns.columns, real_data.read("stock_info").sector, strict=True))
        edges = grank.fit(returns).edges()[:300]
        assert (edges.source.map(sector) == edges.target.map(sector)).mean() >= 0.9

    def test_prices_are_refused(self):
        with pytest.raises(grank.InputError, match="Difference them"):
            grank.fit(real_data.read("stock_prices"))

    def test_scrambled_brain_signals_have_few_neighbours(self):
        signals, rng = real_data.table("fmri_rest68").to_numpy(), np.random.default_rng(0)
        assert (
            np.mean([linked_share(fit(scramble_phases(signals, rng))) for _ in range(15)]) <= 0.15
        )


@pytest.mark.parametrize("code", [99, -99])
def test_a_code_for_no_answer_is_gross_on_any_scale(code):
    X = band(2000, 12, 0)[0]
    answers = np.clip(np.round(1.3 * X / X.std(axis=0) + np.linspace(2, 5, 12)), 1, 6)
    lost = np.random.default_rng(0).random(X.shape) < 0.01
    assert said(fit(np.where(lost, code, answers)), f"ignored {lost.sum()} gross cells")


@pytest.mark.parametrize("row", range(5))
def test_one_rare_value_does_not_make_rows_serial(row):
    assert not said(fit(np.c_[band(300, 8, 0)[0], np.eye(300)[row]]), "Serial")
