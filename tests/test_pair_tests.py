"""Edge tests and comparisons, against the classical tests and by simulation."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import stats
from scipy.signal import lfilter

import grank
import real_data
from grank import simulate


def look_up(precision, tests):
    """The partial correlation of each row's pair."""
    names = pd.Index([f"x{j}" for j in range(len(precision))])
    a, b = names.get_indexer(tests.source), names.get_indexer(tests.target)
    return -precision[a, b] / np.sqrt(precision[a, a] * precision[b, b])


def sample(law, truth, n, seed):
    X = simulate.sample(truth, n, df=3 if law == "heavy" else None, seed=seed)
    return lfilter([1], [1, -0.6], X, axis=0) if law == "serial" else X


def rates(tests, precision, graph):
    """The false discovery proportion and power by `graph`, and the coverage by `precision`."""
    truth, edge, found = look_up(precision, tests), look_up(graph, tests) != 0, tests.q_value <= 0.1
    covered = (tests.lower <= truth) & (truth <= tests.upper)
    false = np.sum(found & ~edge) / max(found.sum(), 1)
    return false, found[edge].mean(), covered[edge].mean(), covered[~edge].mean()


def with_factors(graph, count, seed):
    covariance = np.linalg.inv(graph)
    loadings = np.random.default_rng(seed).normal(0.6, 0.3, (count, len(graph)))
    loadings *= np.sqrt(np.diag(covariance))
    precision = np.linalg.inv(covariance + loadings.T @ loadings)
    return (precision + precision.T) / 2


CUTS = {
    "yes/no": lambda z: z > 0.5,
    "skewed levels": lambda z: np.digitize(z, [0, 0.6, 1.2, 1.8]),
    "half zeros": lambda z: np.maximum(z, 0),
    "mixed": lambda z: np.where(np.arange(z.shape[1]) % 2, z, z > 0),
}


def cut(kind, X):
    return CUTS[kind](X / X.std(axis=0)).astype(float)


@pytest.fixture(scope="module")
def X():
    return simulate.sample(simulate.precision("band", 70), 200)


def test_with_ample_rows_it_is_the_classical_t_test():
    n, d = 3000, 8
    X = simulate.sample(simulate.precision("band", d, weight=(0.02, 0.1)), n)
    tests = grank.edge_tests(X)
    r = look_up(np.linalg.inv(np.cov(X.T)), tests)
    assert_allclose(tests.partial_correlation, r, atol=1e-9)
    t = np.abs(r) * np.sqrt((n - d) / (1 - r**2))
    scores = stats.norm.isf(stats.t.sf(t, n - d))
    assert_allclose(stats.norm.isf(tests.p_value / 2), scores, rtol=0.02)


@pytest.fixture(params=["plain", "factor", "levels"])
def shaped(request, X):
    if request.param == "factor":
        return X + 2 * np.random.default_rng(0).normal(size=(len(X), 1))
    return cut("skewed levels", X) if request.param == "levels" else X


def test_the_table_is_consistent(shaped):
    tests = grank.edge_tests(shaped, alpha=0.2)
    assert " ".join(tests) == "source target partial_correlation lower upper p_value q_value"
    assert len(set(zip(tests.source, tests.target, strict=True))) == len(tests) == 70 * 69 // 2
    assert tests.p_value.is_monotonic_increasing
    assert_allclose(tests.q_value, stats.false_discovery_control(tests.p_value))
    assert_array_equal((tests.lower > 0) | (tests.upper < 0), tests.p_value < 0.2)
    assert tests.partial_correlation.between(tests.lower, tests.upper).all()


@pytest.mark.parametrize("law", ["gaussian", "heavy", "serial"])
def test_error_rates_and_power(law):
    graphs = [simulate.precision("band", 60, seed, weight=(0.1, 0.5)) for seed in range(12)]
    runs = [rates(grank.edge_tests(sample(law, P, 400, s)), P, P) for s, P in enumerate(graphs)]
    false, power, *coverages = np.mean(runs, axis=0)
    assert false < 0.12
    assert power > 0.6
    assert all(0.92 < coverage < 0.97 for coverage in coverages)


@pytest.mark.parametrize("law", ["gaussian", "lognormal", "rare"])
def test_independent_columns_seldom_give_a_discovery(law):
    shape = {"gaussian": np.asarray, "lognormal": np.exp, "rare": lambda z: z > 1.6}[law]
    rng = np.random.default_rng(0)
    least = [grank.edge_tests(shape(rng.normal(size=(200, 30)))).q_value[0] for _ in range(100)]
    assert np.mean(np.array(least) <= 0.1) <= 0.17


def test_one_shared_extreme_row_is_no_edge():
    X = np.random.default_rng(0).normal(size=(100, 40))
    X[0, :2] = 12
    assert np.corrcoef(X.T)[0, 1] > 0.5
    assert grank.edge_tests(X, safeguards=False).q_value[0] > 0.1


@pytest.mark.parametrize("kind", CUTS)
def test_cutting_columns_into_levels_makes_no_edges(kind):
    graph = simulate.precision("band", 30)
    tables = [cut(kind, simulate.sample(graph, 10_000, seed=seed)) for seed in range(4)]
    runs = [rates(grank.edge_tests(X), graph, graph) for X in tables]
    false, power, *coverages = np.mean(runs, axis=0)
    assert false < 0.1
    assert power > 0.95
    assert min(coverages) > 0.94
    as_coded = grank.edge_tests(tables[0], safeguards=grank.Safeguards(ties=False))
    assert rates(as_coded, graph, graph)[0] > 0.15


def test_a_chain_of_truly_binary_columns_is_found():
    flips = np.random.default_rng(0).random((5000, 20)) < 0.3
    tests = grank.edge_tests(np.cumsum(flips, axis=1) % 2)
    chain = np.eye(20) + np.eye(20, k=1)
    false, power, *_ = rates(tests, chain, chain)
    assert false < 0.15
    assert power == 1
    assert any("cut into levels" in note for note in tests.attrs["notes"])


def test_answers_that_exclude_each_other_are_an_edge():
    X = np.random.default_rng(0).random((400, 8))
    X[:, 1] = 1 - X[:, 0]
    first = grank.edge_tests(X < 0.3).iloc[0]
    assert (first.source, first.target) == ("x0", "x1")
    assert first.q_value < 1e-6


def test_codes_for_no_answer_do_not_count_as_levels():
    graph = simulate.precision("band", 20)
    X = np.round(np.clip(simulate.sample(graph, 3000), -2, 2))
    X[np.random.default_rng(0).random(X.shape) < 0.01] = 99
    false, power, *coverages = rates(grank.edge_tests(X), graph, graph)
    assert false < 0.2
    assert power == 1
    assert min(coverages) > 0.85


@pytest.mark.parametrize(("n", "d", "count"), [(400, 100, 1), (400, 100, 3), (150, 200, 2)])
def test_common_factors_bias_no_partial_correlation(n, d, count):
    graph, runs = simulate.precision("band", d), []
    for seed in range(4):
        precision = with_factors(graph, count, 10 + seed)
        tests = grank.edge_tests(simulate.sample(precision, n, seed=seed))
        assert tests.attrs["notes"][-1].startswith("Factors")
        assert abs(np.mean(tests.partial_correlation - look_up(precision, tests))) < 0.01
        runs.append(rates(tests, precision, graph))
    false, power, _, coverage = np.mean(runs, axis=0)
    assert false < 0.3  # The factors give every pair a small true value, and some are found.
    assert power > (0.9 if n > d else 0.3)
    assert 0.94 < coverage < 0.98


def test_a_hub_is_no_hidden_factor():
    X = np.random.default_rng(0).normal(size=(400, 60))
    X[:, 1:] += X[:, :1]
    assert grank.edge_tests(X).attrs["notes"] == ()


def test_a_stronger_factor_is_no_difference_in_edges():
    rng = np.random.default_rng(0)
    X1, X2 = simulate.sample(simulate.precision("band", 150), 600).reshape(2, 300, 150)
    tests = grank.compare(X1, X2 + rng.normal(size=(300, 1)))
    assert np.sum(tests.q_value <= 0.1) <= 2


def test_a_small_group_is_treated_for_the_factors_that_a_large_one_shows():
    precision = with_factors(simulate.precision("band", 60), 3, 10)
    tables = [simulate.sample(precision, 700, seed=seed) for seed in range(30)]
    least = [grank.compare(X[:70], X[70:]).q_value[0] for X in tables]
    assert np.mean(np.array(least) <= 0.1) <= 0.17


def test_stocks_agree_with_the_classical_test(data):
    X = data.table("stock_returns").rank().transform(lambda r: stats.norm.ppf(r / (len(r) + 1)))
    tests = grank.edge_tests(X.to_numpy(), safeguards=False)
    classical = look_up(np.linalg.inv(np.cov(X.T)), tests)
    assert abs(np.mean(tests.partial_correlation - classical)) < 0.002
    assert np.sum(tests.q_value <= 0.1) < 2 * X.shape[1]


def test_units_signs_orders_and_threads(shaped):
    X = shaped
    tests = grank.edge_tests(X, threads=1)
    assert_frame_equal(grank.edge_tests(X, threads=3), tests, check_exact=True)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(X * np.logspace(-6, 6, 70) * rng.choice([-1, 1], 70)).add_prefix("x")
    changed = grank.edge_tests(frame.iloc[rng.permutation(200), rng.permutation(70)])
    assert_allclose(changed.p_value, tests.p_value, rtol=1e-5)


def test_covariates_and_dropped_rows_are_noted():
    rng = np.random.default_rng(0)
    age = rng.normal(size=(300, 1))
    X = rng.normal(size=(300, 4)) + 2 * age
    X[:7, 0] = np.nan
    assert grank.edge_tests(X, missing="drop").q_value.max() < 0.05
    tests = grank.edge_tests(X, missing="drop", covariates=age)
    assert tests.q_value.min() > 0.05
    assert tests.attrs["n_samples"] == 293
    assert tests.attrs["notes"] == grank.fit(X, missing="drop", covariates=age).notes != ()


@pytest.mark.parametrize(("n", "d"), [(5, 2), (5, 30), (9, 200), (20, 2)])
def test_few_rows_give_numbers(n, d):
    X1, X2 = np.random.default_rng(0).normal(size=(2, n, d))
    for tests in grank.edge_tests(X1), grank.compare(X1, X2):
        assert np.isfinite(tests.iloc[:, 2:]).all(axis=None)
        assert tests.q_value.min() > 0.001


def test_bad_input(X):
    for alpha in 0, 1, np.nan, "5%":
        with pytest.raises(grank.InputError, match="alpha"):
            grank.edge_tests(X, alpha=alpha)
    with pytest.raises(grank.InputError, match="each pair of 1000000 columns"):
        grank.edge_tests(np.broadcast_to(X[:, :1], (200, 1_000_000)))
    with pytest.raises(grank.InputError, match=r"X2: .*'x3'.* constant"):
        grank.compare(X, np.where(np.arange(70) == 3, 1, X))
    with pytest.raises(grank.InputError, match="only X1 has 'x69'"):
        grank.compare(X, X[:, :69])
    with pytest.raises(grank.InputError, match="tuple of two"):
        grank.compare(X, X, covariates=X[:, :2])


@pytest.mark.parametrize("name", real_data.TABLES)
def test_real_tables(data, name):
    tests = grank.edge_tests(data.table(name).iloc[:4000, :120])
    assert np.isfinite(tests.iloc[:, 2:]).all(axis=None)
    assert tests.q_value[0] < 1e-3


def test_with_ample_rows_compare_is_fishers_test():
    truth = simulate.precision("band", 6)
    X1, X2 = simulate.sample(truth, 5000), simulate.sample(truth, 3000, seed=1)
    tests = grank.compare(X1, X2)
    r1, r2 = (look_up(np.linalg.inv(np.cov(X.T)), tests) for X in (X1, X2))
    assert_allclose(tests.difference, r1 - r2, atol=1e-9)
    z = np.abs(np.arctanh(r1) - np.arctanh(r2)) / np.sqrt(1 / (5000 - 7) + 1 / (3000 - 7))
    assert_allclose(stats.norm.isf(tests.p_value / 2), z, rtol=0.04)


@pytest.mark.parametrize(("law", "n"), [("gaussian", 200), ("gaussian", 60), ("heavy", 600)])
def test_one_model_seldom_differs_from_itself(law, n):
    truth = simulate.precision("decay", 30)
    least = [
        grank.compare(
            sample("gaussian", truth, 200, seed), sample(law, truth, n, 999 + seed) * range(1, 31)
        ).q_value[0]
        for seed in range(80)
    ]
    assert np.mean(np.array(least) <= 0.1) <= 0.17


def test_changes_are_found():
    before = simulate.precision("band", 50, bandwidth=1, tau=1)
    before /= before[0, 0]
    after = before.copy()
    for a in range(0, 50, 5):
        after[a, a + 1] = after[a + 1, a] = before[a, a + 1] - 0.3
    found = []
    for seed in range(5):
        tests = grank.compare(simulate.sample(before, 400, seed=seed), sample("", after, 400, 9))
        change = look_up(before, tests) - look_up(after, tests)
        assert_allclose(tests.difference[change != 0].mean(), -0.3, atol=0.06)
        found.append(np.mean(tests.q_value[change != 0] <= 0.1))
    assert np.mean(found) >= 0.7


def test_compare_matches_names_and_prepares_each_table(X):
    one, two = (pd.DataFrame(half).add_prefix("g") for half in np.split(X.copy(), 2))
    two.iloc[:3, 0] = np.nan
    options = {"missing": "drop", "covariates": (np.arange(100) % 2, None)}
    tests = grank.compare(one, two, **options)
    assert_frame_equal(grank.compare(one, two.iloc[:, ::-1], **options), tests)
    assert tests.attrs["n_samples"] == (100, 97)
    assert any(note.startswith("X2: ") and "3" in note for note in tests.attrs["notes"])
    swapped = grank.compare(two, one, missing="drop", covariates=options["covariates"][::-1])
    assert_allclose(swapped.difference, -tests.difference, atol=1e-12)


def test_imputed_cells_do_not_count_as_evidence():
    truth, alarms, covered = simulate.precision("band", 12), [], []
    for seed in range(150):
        rng = np.random.default_rng(seed)
        lost = np.where(rng.random((500, 12)) < 0.3, np.nan, 0)
        null = grank.edge_tests(rng.standard_normal((500, 12)) + lost, missing="impute")
        alarms.append(null.q_value.min() <= 0.1)
        tests = grank.edge_tests(simulate.sample(truth, 500, seed=seed) + lost, missing="impute")
        real = look_up(truth, tests)
        covered.append(((tests.lower <= real) & (real <= tests.upper))[real != 0].mean())
    assert np.mean(alarms) < 0.15
    assert np.mean(covered) > 0.92


def test_columns_never_seen_together_are_not_tested(X):
    split = X[:, :4].copy()
    split[:100, 0] = split[100:, 1] = np.nan
    tests = grank.edge_tests(split, missing="impute").set_index(["source", "target"])
    assert tests.loc[("x0", "x1"), ["lower", "upper", "p_value"]].tolist() == [-1, 1, 1]
