"""Missing cells, transforms, covariates, given edges, and the empty graph."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata

import grank
from grank.metrics import edge_f1
from troubles import autoregress, band, counts, linked_share, with_missing

QUICK = grank.methods.RankLasso(draws=1000)


def fit(X, **options):
    return grank.fit(X, QUICK, **options)


def test_missing_cells_are_named_with_the_options():
    frame = pd.DataFrame(band(50, 3, 0)[0], columns=list("abc"))
    frame.loc[[1, 5], "b"] = np.nan
    with pytest.raises(grank.InputError, match=r"'b' \(2\).*\"drop\".*\"impute\""):
        fit(frame)


def test_drop_fits_the_complete_rows():
    X = with_missing(band(400, 8, 0)[0], np.random.default_rng(0), 0.03)
    complete = X[~np.isnan(X).any(axis=1)]
    net = fit(X, missing="drop")
    assert net.n_samples == len(complete)
    assert f"Dropped {400 - len(complete)} of 400 rows" in net.notes[0]
    np.testing.assert_array_equal(net.precision, fit(complete).precision)


def test_imputing_loses_little_and_keeps_the_scale():
    rng, losses = np.random.default_rng(0), []
    for X, truth in (band(500, 50, seed) for seed in range(4)):
        whole, net = fit(X), fit(with_missing(X, rng), missing="impute")
        losses.append(edge_f1(whole, truth) - edge_f1(net, truth))
        assert net.notes[0].startswith("Imputed")
        assert np.mean(net.residual_variance / whole.residual_variance) == pytest.approx(1, abs=0.1)
    assert np.mean(losses) <= 0.1


@pytest.mark.parametrize("rho", [0, 0.8])
def test_imputing_makes_few_false_neighbours(rho):
    rng = np.random.default_rng(1)
    tables = [
        with_missing(autoregress(rng.standard_normal((300, 50)), rho), rng) for _ in range(20)
    ]
    assert np.mean([linked_share(fit(X, missing="impute")) for X in tables]) <= 0.15


def test_imputing_is_invariant():
    rng = np.random.default_rng(2)
    X = with_missing(band(300, 12, 0)[0], rng)
    columns = rng.permutation(12)
    other = fit(rng.permutation(5 - 1e6 * X)[:, columns], missing="impute", threads=3)
    expected = fit(X, missing="impute", threads=1).partial_correlation[np.ix_(columns, columns)]
    np.testing.assert_allclose(other.partial_correlation, expected, atol=1e-6)


def test_a_wide_table_is_imputed_from_its_closest_columns():
    rng = np.random.default_rng(3)
    X = rng.standard_normal((60, 2100))
    X[:, 1] = X[:, 0] + 0.2 * X[:, 1]
    X[:15, 0] = np.nan
    assert fit(X, missing="impute").partial_correlation[0, 1] > 0.8


@pytest.mark.parametrize(
    ("missing", "message"), [("drop", "leaves too few"), ("impute", "too few values.*'x2'")]
)
def test_a_nearly_empty_column_is_refused(missing, message):
    X = band(50, 4, 0)[0]
    X[3:, 2] = np.nan
    with pytest.raises(grank.InputError, match=message):
        fit(X, missing=missing)


def test_normal_scores_follow_their_formula():
    X = np.round(np.exp(band(200, 10, 0)[0]), 1)
    expected = fit(norm.ppf(rankdata(X, axis=0) / 201))
    np.testing.assert_allclose(
        fit(X, transform="normal_scores").precision, expected.precision, atol=1e-8
    )


def test_normal_scores_pass_over_missing_cells():
    X = with_missing(band(200, 10, 0)[0], np.random.default_rng(0))
    a, b = (fit(Y, transform="normal_scores", missing="impute") for Y in (X, np.exp(X)))
    assert a.n_edges > 0
    np.testing.assert_array_equal(a.precision, b.precision)


@pytest.mark.parametrize(("n", "d", "zeros"), [(5000, 6, False), (300, 30, False), (300, 30, True)])
def test_the_constraint_of_clr_makes_no_edges(n, d, zeros):
    rng = np.random.default_rng(4)
    logs = [rng.standard_normal((n, d)) * np.linspace(0.5, 1.5, d) for _ in range(15)]
    tables = [counts(Z, rng, depth=1000) if zeros else np.exp(Z) for Z in logs]
    assert np.mean([linked_share(fit(X, transform="clr")) for X in tables]) <= 0.15


def test_clr_finds_the_graph_whatever_the_totals():
    rng = np.random.default_rng(5)
    truth = grank.simulate.precision("random", 50, weight=(0.3, 0.5))
    logs = grank.simulate.sample(truth, 1000)
    table = counts(logs / logs.std(axis=0), rng, depth=20_000)
    net = fit(table, transform="clr")
    assert edge_f1(net, truth) > 0.85
    shares = fit(table / table.sum(axis=1, keepdims=True), transform="clr")
    np.testing.assert_allclose(shares.partial_correlation, net.partial_correlation, atol=1e-6)


@pytest.mark.parametrize(
    ("cells", "value", "message"),
    [
        (np.s_[0, 1], -1, "negative.*'x1'"),
        (np.s_[4], 0, "row 4"),
        (np.s_[:, 2], 0, "only zeros.*'x2'"),
        (np.s_[0, 0], np.nan, "every part"),
    ],
)
def test_clr_refuses_what_is_no_composition(cells, value, message):
    X = np.exp(band(40, 5, 0)[0])
    X[cells] = value
    with pytest.raises(grank.InputError, match=message):
        fit(X, transform="clr", missing="impute")


@pytest.mark.parametrize("share", [0, 0.1])
def test_a_confounder_and_a_batch_make_no_edges(share):
    rng, shares = np.random.default_rng(6), []
    for _ in range(12):
        age, batch = rng.standard_normal(300), rng.integers(30, size=300)
        X = rng.standard_normal((300, 40)) + age[:, None] + 2 * rng.standard_normal((30, 40))[batch]
        covariates = pd.DataFrame({"age": age, "batch": batch.astype(str)})
        net = fit(with_missing(X, rng, share), covariates=covariates, missing="impute")
        shares.append(linked_share(net))
    assert len(net.names) == 40
    assert np.mean(shares) <= 0.15 < linked_share(fit(X))


def test_covariates_are_removed_by_least_squares():
    rng = np.random.default_rng(7)
    C = rng.standard_normal((300, 2))
    X = band(300, 10, 0)[0] + C @ rng.standard_normal((2, 10))
    design = np.column_stack([np.ones(300), C])
    residuals = X - design @ np.linalg.lstsq(design, X)[0]
    method = grank.methods.Neighborhood(penalty=0.1)
    net = grank.fit(X, method, covariates=np.column_stack([C, C.sum(axis=1)]))
    np.testing.assert_allclose(net.precision, grank.fit(residuals, method).precision, atol=1e-8)
    np.testing.assert_allclose(net.location, X.mean(axis=0))


def test_bad_covariates_are_named():
    X = band(30, 4, 0)[0]
    gappy = np.where(np.arange(30) == 3, np.nan, np.arange(30) % 7)
    for covariates, message in [
        (X[:, 2], "explain all of column 'x2'"),
        (gappy, "covariates has missing values"),
        (X[1:, 0], "29 rows"),
        (np.eye(30)[:, :28], "leaves too few"),
    ]:
        with pytest.raises(grank.InputError, match=message):
            fit(X, covariates=covariates)
    assert fit(X, covariates=gappy, missing="impute").n_samples == 29


def test_edges_are_forbidden_and_required_by_name_index_or_mask():
    frame = pd.DataFrame(band(500, 8, 0)[0], columns=list("abcdefgh"))
    mask = np.zeros((8, 8), dtype=bool)
    mask[1, 0] = True
    plain = fit(frame)
    assert plain.adjacency[0, 1]
    assert not plain.adjacency[0, 7]
    for forbidden, required in [([("a", "b")], [("h", "a")]), (mask, [(0, 7)])]:
        net = fit(frame, forbidden=forbidden, required=required)
        assert not net.adjacency[0, 1]
        assert net.adjacency[0, 7]
    with pytest.raises(grank.InputError, match="both forbidden and required"):
        fit(frame, forbidden=[("a", "b")], required=[(1, 0)])
    with pytest.raises(grank.InputError, match="'z'"):
        fit(frame, required=[("a", "z")])


@pytest.mark.parametrize("method", ["rank_lasso", grank.methods.GLasso(penalty=0.5)])
def test_an_empty_graph_explains_itself(method):
    frame = pd.DataFrame(np.random.default_rng(8).standard_normal((40, 4)), columns=list("abcd"))
    net = grank.fit(frame, method)
    correlations = frame.corr().where(np.triu(np.ones((4, 4), dtype=bool), 1)).stack()
    source, target = correlations.abs().idxmax()
    assert net.n_edges == 0
    lines = net.summary().splitlines()
    assert lines[3] == f"  {correlations[source, target]:+.3f}  {source} -- {target}"
    needed = float(lines[1].split("about ")[1].split()[0])
    assert correlations.abs().max() < needed <= 0.5


def test_labelled_rows_in_another_order_are_refused():
    frame = pd.DataFrame(band(50, 4, 0)[0])
    z = frame.pop(3).sort_values()
    with pytest.raises(grank.InputError, match=r"covariates.loc\[X.index\]"):
        fit(frame, covariates=z)
    with pytest.raises(grank.InputError, match=r"y.loc\[X.index\]"):
        grank.rank_lasso(frame, z)
    labelled, plain = (fit(frame, covariates=c) for c in (z.loc[frame.index], z.sort_index().array))
    np.testing.assert_array_equal(labelled.precision, plain.precision)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda X: fit(X, covariates="a"), "values, not names"),
        (lambda X: fit(X, covariates=["a", "b"]), "values, not names"),
        (lambda X: fit(X, required=[("a", "a")]), "column 'a' with itself"),
        (lambda X: fit(X.reset_index(names="Unnamed: 0")), "index_col=0"),
        (lambda X: fit("table.csv"), "it is a str"),
        (lambda X: grank.edge_tests(X, method="glasso"), "'method' is not an option"),
        (lambda X: grank.stability(X, alpha=0.1), "'alpha' is not an option"),
    ],
)
def test_a_likely_slip_is_named(call, cause):
    with pytest.raises(grank.InputError, match=cause):
        call(pd.DataFrame(band(50, 3, 0)[0], columns=list("abc")))
