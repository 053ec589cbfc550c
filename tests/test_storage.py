import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest

import grank
from grank.methods import BY_NAME, RankMCP
from networks import assert_identical, band_table

X = band_table(names=["a", "", "é\0", "<$>", "NaN", "\U0001f9ec"])
NET = grank.fit(X, RankMCP(2.5, (1, 0.7)), safeguards=grank.Safeguards(ties=False), seed=2**64 - 1)


@pytest.fixture
def path(tmp_path):
    NET.save(tmp_path / "net.npz")
    return tmp_path / "net.npz"


def rewrite(path, header=(), **arrays):
    with np.load(path) as archive:
        members = dict(archive)
    members["header"] = json.dumps(json.loads(members["header"].item()) | dict(header)).encode()
    np.savez(path, **members | arrays)


def test_a_round_trip_and_a_pickle_keep_every_bit(path):
    assert_identical(grank.load(path), NET)
    assert_identical(pickle.loads(pickle.dumps(NET)), NET)
    assert grank.load(path).summary() == NET.summary()
    assert not grank.load(path).lambdas.flags.writeable


@pytest.mark.parametrize("method", BY_NAME)
def test_every_method(method, path):
    net = grank.fit(X, method)
    net.save(path)
    assert_identical(grank.load(path), net)


def test_an_empty_graph_and_numpy_options(tmp_path):
    noise = np.random.default_rng(0).standard_normal((20, 3))
    net = grank.fit(noise, RankMCP(np.float32(3), np.array([9.0])), seed=np.int8(1))
    net.save(tmp_path / "no_ending")
    loaded = grank.load(tmp_path / "no_ending")
    assert (loaded.n_edges, loaded.method) == (0, RankMCP(3, (9,)))
    assert loaded.summary() == net.summary()


def test_a_file_in_format_1_stays_readable():
    """The file was written when the format was fixed. Never write it again."""
    net = grank.load(Path(__file__).parent / "fixtures" / "network_v1.npz")
    assert (net.names, net.n_samples) == (("a", "b", "c", "é"), 120)
    assert net.method == RankMCP(2.5, (1, 0.7))
    assert net.settings["safeguards"] == grank.Safeguards(ties=False)
    assert net.notes[0].startswith("Dropped 1 of 121 rows")
    assert net.details["hbic"].shape == (4, 2)
    precision = [
        [29.36106, -28.370897, -0.413266, 0.0],
        [-28.370897, 29.404693, 0.0, 0.0],
        [-0.413266, 0.0, 1.310573, 0.0],
        [0.0, 0.0, 0.0, 0.796441],
    ]
    np.testing.assert_allclose(net.precision, precision, atol=1e-6)
    assert net.coefficients[1, 0] == pytest.approx(0.971267, abs=1e-6)
    assert net.residual_variance[0] == pytest.approx(0.019439, abs=1e-6)


def test_numpy_alone_reads_it(path):
    with np.load(path, allow_pickle=False) as archive:
        header = json.loads(archive["header"].item())
        assert all(archive[name].dtype.kind in "Sif" for name in archive)
    assert (header["format_version"], header["library_version"]) == (1, grank.__version__)
    assert header["method_options"]["gamma"] == 2.5


def test_every_truncation_is_refused(path):
    whole = path.read_bytes()
    for size in range(0, len(whole), 97):
        path.write_bytes(whole[:size])
        with pytest.raises(grank.InputError, match=r"truncated|not a network"):
            grank.load(path)


def test_a_flipped_byte_is_refused_or_harmless(path):
    whole, refused = path.read_bytes(), 0
    for place in range(0, len(whole), 23):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert_identical(grank.load(path), NET)
        except grank.InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    "write",
    [
        lambda path: np.savez(path, x=np.eye(2)),
        lambda path: np.savez(path, header=np.eye(2)),
        lambda path: path.write_bytes(pickle.dumps(NET)),
        lambda path: X.to_csv(path),
    ],
)
def test_a_foreign_file(path, write):
    write(path)
    with pytest.raises(grank.InputError, match="not a network that grank saved"):
        grank.load(path)


@pytest.mark.parametrize("change", [{"format_version": 2}, {"method": "future"}])
def test_a_newer_file(path, change):
    rewrite(path, change | {"library_version": "9.0"})
    with pytest.raises(grank.InputError, match=r"grank 9\.0 .* Upgrade"):
        grank.load(path)


@pytest.mark.parametrize(
    "arrays",
    [
        {"indices": NET.coefficients.indices + 6},
        {"starts": NET.coefficients.indptr[::-1]},
        {"lambdas": np.ones(5)},
        {"residual_variance": np.zeros(6)},
        {"conditional_variance": -np.ones(6)},
        {"location": np.array([print] * 6)},
    ],
    ids=lambda arrays: next(iter(arrays)),
)
def test_impossible_contents(path, arrays):
    rewrite(path, **arrays)
    with pytest.raises(grank.InputError, match="damaged"):
        grank.load(path)


def test_saving_keeps_links_and_permissions(path):
    link = path.with_name("link.npz")
    link.symlink_to(path)
    path.chmod(0o600)
    grank.fit(X).save(link)
    assert grank.load(path).method.name == "rank_lasso"
    assert path.stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir(path.parent)) == ["link.npz", "net.npz"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent/net\.npz"):
        NET.save(tmp_path / "absent" / "net.npz")
