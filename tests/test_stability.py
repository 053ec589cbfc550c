"""Edge frequencies over halves of the rows."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy.signal import lfilter

import grank
from grank import simulate


def as_matrix(table, d):
    matrix = np.zeros((d, d))
    for source, target, frequency in table.itertuples(index=False):
        matrix[int(source[1:]), int(target[1:])] = frequency
    return matrix


@pytest.fixture(scope="module")
def X():
    return simulate.sample(simulate.precision("band", 12, weight=(0.1, 0.5)), 240)


@pytest.mark.parametrize("symmetrize", ["min_magnitude", "average", "signed_min"])
def test_frequencies_match_a_plain_loop_over_halves(X, symmetrize):
    rng = np.random.default_rng(0)
    nets = [grank.fit(rng.permutation(X)[:120], symmetrize=symmetrize) for _ in range(200)]
    expected = np.triu(np.mean([net.adjacency for net in nets], axis=0))
    table = grank.stability(X, subsamples=200, symmetrize=symmetrize)
    assert list(table) == ["source", "target", "frequency"]
    assert table.frequency.is_monotonic_decreasing
    assert np.abs(as_matrix(table, 12) - expected).max() < 0.16
    assert table.frequency.sum() == pytest.approx(expected.sum(), rel=0.06)


@pytest.mark.parametrize("method", grank.methods.BY_NAME)
def test_every_method_finds_a_chain(method):
    X = simulate.sample(simulate.precision("band", 6, bandwidth=1), 3000)
    assert (np.diag(as_matrix(grank.stability(X, method, 4), 6), 1) == 1).all()


def test_only_the_seed_changes_the_result(X):
    table = grank.stability(X, subsamples=20, threads=1)
    for threads in 2, 32:
        assert_frame_equal(grank.stability(X, subsamples=20, threads=threads), table)
    shuffled = np.random.default_rng(0).permutation(X) * np.arange(1, 13)
    assert_frame_equal(grank.stability(shuffled, subsamples=20), table)
    assert not grank.stability(X, subsamples=20, seed=1).equals(table)


def test_executors_give_the_local_result(X):
    X = np.where(np.arange(240)[:, None] == 5, np.nan, X)
    options = {"method": "refined", "subsamples": 21, "missing": "drop"}
    table = grank.stability(X, **options)
    assert table.attrs["n_samples"] == 239
    assert table.attrs["notes"]
    for pool in ThreadPoolExecutor(2), ProcessPoolExecutor(2, get_context("spawn")):
        with pool:
            spread = grank.stability(X, executor=pool, **options)
        assert_frame_equal(spread, table, check_exact=True)
        assert spread.attrs == table.attrs


def test_serial_rows_are_drawn_in_blocks():
    # Only twenty consecutive rows hold an edge. Scattered halves get about ten of them, which is
    # enough. A half made of blocks often gets almost none.
    noise = np.random.default_rng(0).normal(size=(400, 6))
    noise[200:220, :2] = 4.5 * np.random.default_rng(1).choice([-1, 1], (20, 1))
    X = lfilter([1], [1, -0.6], noise, axis=0)
    guards = grank.Safeguards(outliers=False, ties=False)
    blocks = grank.stability(X, "tiger", 200, safeguards=guards)
    assert "Serial" in blocks.attrs["notes"][0]
    assert as_matrix(grank.stability(noise, "tiger", 200, safeguards=False), 6)[0, 1] > 0.98
    assert 0.5 < as_matrix(blocks, 6)[0, 1] < 0.9


@pytest.mark.parametrize("method", ["rank_lasso", "refined", "glasso"])
def test_a_column_that_is_constant_in_some_halves(X, method):
    X = np.column_stack([X, np.arange(240) == 7])
    table = grank.stability(
        X, method, 40, required=[(0, 12)], symmetrize="average", safeguards=False
    )
    assert 0.25 < as_matrix(table, 13)[0, 12] < 0.75


def test_forbidden_and_required_edges(X):
    strongest = tuple(grank.stability(X, subsamples=10).iloc[0, :2])
    table = grank.stability(X, subsamples=10, forbidden=[strongest], required=[(0, 11)])
    assert strongest not in zip(table.source, table.target, strict=True)
    assert as_matrix(table, 12)[0, 11] == 1


def test_no_edge_gives_an_empty_table(X):
    assert grank.stability(X, grank.methods.RankLasso(c=50), 3).shape == (0, 3)


def test_progress_is_shown(X, capsys):
    grank.stability(X, subsamples=5, progress=True)
    assert "stability: 100%" in capsys.readouterr().err


def test_bad_input(X):
    with pytest.raises(grank.InputError, match="subsamples"):
        grank.stability(X, subsamples=0)
    with pytest.raises(grank.InputError, match="at least 12, not 9"):
        grank.stability(X[:9])
    with pytest.raises(grank.InputError, match="alpha"):
        grank.stability(X, grank.methods.RankLasso(alpha=2))
