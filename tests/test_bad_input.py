"""What `fit` refuses, and what it must accept."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import grank
import problems
from grank.methods import RankLasso

NAMES = ("age", "dose", "height", "pulse", "weight")


@pytest.fixture
def frame():
    return pd.DataFrame(problems.table("decay", 120, 5), columns=NAMES)


def refusal(X, **options):
    with pytest.raises(grank.InputError) as caught:
        grank.fit(X, **options)
    return str(caught.value)


def with_cell(value):
    return lambda frame: frame.dose.astype(object).where(frame.index != 7, value).infer_objects()


@pytest.mark.parametrize(
    ("dose", "cause", "others"),
    [
        (with_cell(np.nan), "missing", []),
        (with_cell(None), "missing", []),
        (with_cell(np.inf), "infinite", []),
        (with_cell(-np.inf), "infinite", []),
        (with_cell("high"), "text", []),
        (lambda frame: frame.dose.astype("Float64").mask(frame.index == 7), "missing", []),
        (lambda frame: frame.dose.astype(str), "text", []),
        (lambda frame: pd.date_range("2020", periods=len(frame)), "not real", []),
        (lambda frame: frame.dose + 1j, "not real", []),
        (0.1, "constant", []),
        (lambda frame: 1e-200 * frame.dose, "units", []),
        (lambda frame: frame.pulse, "duplicate", ["pulse"]),
        (lambda frame: 32 - 1.8 * frame.pulse, "duplicate", ["pulse"]),
        (lambda frame: frame.age - 3 * frame.weight + 1, "dependent", ["age", "weight"]),
    ],
)
@pytest.mark.parametrize("safeguards", [False, True])
def test_a_bad_column_is_named_and_no_other(frame, dose, cause, others, safeguards):
    message = refusal(frame.assign(dose=dose), safeguards=safeguards)
    assert cause in message
    assert {name for name in NAMES if f"'{name}'" in message} == {"dose", *others}


def test_a_duplicate_is_found_among_more_columns_than_rows():
    X = problems.table("band", 10, 120)
    X[:, 77] = 5 - 2 * X[:, 3]
    assert all(words in refusal(X) for words in ("duplicate", "x3", "x77"))


def test_a_message_about_many_columns_stays_short():
    assert len(refusal(np.full((20, 3000), np.nan))) < 500


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda frame: frame.corr(), "correlation"),
        (lambda frame: frame.cov(), "covariance"),
        (lambda frame: frame[:2], "too few rows"),
        (lambda frame: frame[:0], "too few rows"),
        (lambda frame: frame[["age"]], "too few columns"),
        (lambda frame: frame.age, "two-dimensional"),
        (lambda frame: np.stack([frame, frame]), "two-dimensional"),
        (lambda frame: None, "two-dimensional"),
        (lambda frame: "table.csv", "two-dimensional"),
        (lambda frame: [[1, 2], [3]], "rectangular"),
        (lambda frame: sparse.csr_array(frame.to_numpy()), "sparse"),
        (lambda frame: np.ma.masked_greater(frame.to_numpy(), 2), "missing"),
        (lambda frame: frame.rename(columns={"age": "dose"}), "duplicate column names"),
        (lambda frame: pl.from_pandas(frame).with_columns(site=pl.lit("a")), "'site'"),
    ],
)
def test_a_bad_table_is_explained(frame, spoil, words):
    assert words in refusal(spoil(frame))


def test_a_table_past_the_memory_is_refused_at_once():
    assert "memory" in refusal(np.broadcast_to(1.0, (10**7, 10**5)))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("method", "lasso"),
        ("method", RankLasso),
        ("symmetrize", "min"),
        ("standardize", "yes"),
        ("safeguards", "auto"),
        ("missing", "ignore"),
        ("transform", "log"),
        ("seed", -1),
        ("seed", 0.5),
        ("seed", 2**64),
        ("threads", 0),
        ("threads", "all"),
        ("progress", "yes"),
    ],
)
def test_a_bad_option_is_named(frame, name, value):
    assert name in refusal(frame, **{name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [("alpha", 0), ("alpha", 1), ("alpha", np.nan), ("c", -1), ("c", "1"), ("draws", 0)],
)
def test_a_bad_field_of_the_method_is_named(frame, name, value):
    assert refusal(frame, method=RankLasso(**{name: value})).startswith(name)


def test_an_input_error_is_a_value_error():
    assert issubclass(grank.InputError, ValueError)


def test_ten_rows_of_120_columns_work():
    net = grank.fit(problems.table("band", 10, 120))
    assert net.n_samples == 10
    assert np.linalg.eigvalsh(net.precision)[0] > 0


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.astype(np.int16),
        lambda X: X.astype(np.uint64),
        lambda X: X.astype(np.float32),
        lambda X: X.astype(">f8"),
        lambda X: X.astype(object),
        lambda X: X.tolist(),
        lambda X: np.repeat(np.repeat(X, 2, axis=0), 3, axis=1)[::2, ::3],
        lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
        np.asfortranarray,
        read_only,
        unaligned,
    ],
)
def test_any_real_type_and_layout_gives_the_same_network(frame, convert):
    X = (1000 * frame.to_numpy() + 10_000).round().copy(order="C")
    given = convert(X)
    assert_array_equal(grank.fit(given).precision, grank.fit(X).precision)
    assert_array_equal(given, X)


def test_booleans_are_zeros_and_ones(frame):
    X = frame.to_numpy() > 0
    assert_array_equal(grank.fit(X).precision, grank.fit(X.astype(float)).precision)


@pytest.mark.parametrize("convert", [pd.DataFrame, pd.DataFrame.convert_dtypes, pl.from_pandas])
def test_frames_of_mixed_types_keep_their_names(frame, convert):
    frame = frame.assign(age=(100 * frame.age).astype(int), weight=frame.weight > 0)
    net = grank.fit(convert(frame))
    assert net.names == NAMES
    assert set(net.edges().source) <= set(NAMES)
    assert_allclose(net.precision, grank.fit(frame.to_numpy(dtype=float)).precision)
