import os
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import grank
from command import assert_edges, run
from networks import band_table

X = band_table().round(5)
NET = grank.fit(X)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.to_csv("t.csv", index=False)
    return lambda line: run(capsys, *line.split())


def python(*words, **options):
    return subprocess.run([sys.executable, *words], capture_output=True, timeout=120, **options)


def test_edges_go_to_standard_output_and_the_summary_to_standard_error(cli):
    outcome = cli("fit t.csv")
    assert_edges(outcome.table(), NET)
    assert outcome.err == NET.summary() + "\n"


OPTIONS = {
    "--method rank_mcp --option gamma=2 eta_factors=0.7": {
        "method": grank.methods.RankMCP(2, (0.7,))
    },
    "--option alpha=0.5 --seed 3 --threads 1": {"method": grank.methods.RankLasso(0.5), "seed": 3},
    "--symmetrize average --no-standardize": {"symmetrize": "average", "standardize": False},
    "--no-safeguards --outliers on": {"safeguards": grank.Safeguards(True, False, False)},
    "--transform normal_scores": {"transform": "normal_scores"},
}


@pytest.mark.parametrize("line", OPTIONS)
def test_options_reach_the_fit(cli, line):
    assert_edges(cli(f"fit t.csv {line}").table(), grank.fit(X, **OPTIONS[line]))


@pytest.mark.parametrize(
    "line", ["--columns v0 v1 v2", "--columns v0,v1,v2", "--columns v[012]", "--exclude v3,v[45]"]
)
def test_a_choice_of_columns(cli, line):
    assert_edges(cli(f"fit t.csv {line}").table(), grank.fit(X.iloc[:, :3]))


def test_prices_become_returns(cli):
    prices = np.exp(X.cumsum() / 50)
    prices.to_csv("prices.csv", index=False)
    assert "--changes log" in cli("fit prices.csv").error()
    assert_edges(cli("fit prices.csv --changes log").table(), grank.fit(np.log(prices).diff()[1:]))
    assert "positive" in cli("fit t.csv --changes log").error()


def test_missing_values(cli):
    holes = X.mask((X > 2.2) & (X.index.to_numpy()[:, None] > 0))
    holes.to_csv("holes.csv", index=False)
    assert "--missing drop" in cli("fit holes.csv").error()
    assert_edges(cli("fit holes.csv --missing drop").table(), grank.fit(holes, missing="drop"))


def test_covariates_in_the_table_or_in_a_file(cli):
    about = pd.DataFrame({"batch": ["a", "b", "c"] * 40, "age": X.v0.round() + 40})
    net = grank.fit(X, covariates=about)
    X.join(about).to_csv("both.csv", index=False)
    assert_edges(cli("fit both.csv --covariates batch age").table(), net)
    about.to_csv("about.csv", index=False)
    assert_edges(cli("fit t.csv --covariates-from about.csv").table(), net)
    samples = [f"s{k}" for k in X.index]
    X.set_axis(samples).T.to_csv("genes.csv")
    about.set_axis(samples)[::-1].to_csv("about.csv", index_label="sample")
    assert_edges(cli("fit genes.csv --transpose --covariates-from about.csv").table(), net)
    about.set_axis(samples)[1:].to_csv("about.csv")
    assert "'s0'" in cli("fit genes.csv --transpose --covariates-from about.csv").error()


def test_covariates_are_matched_by_a_numeric_id(cli):
    about = pd.DataFrame({"id": X.index * 3, "age": X.v0.round() + 40})
    X.assign(id=about.id).to_csv("t.csv", index=False)
    about[::-1].to_csv("about.csv", index=False)
    net = grank.fit(X, covariates=about.age)
    assert_edges(cli("fit t.csv --covariates-from about.csv").table(), net)


def test_a_first_column_of_text_can_be_named(cli):
    batch = pd.Series(["a", "b", None, "a"] * 30, name="batch")
    pd.concat([batch, X], axis=1).to_csv("t.csv", index=False, na_rep="NA")
    assert_edges(cli("fit t.csv --exclude batch").table(), NET)
    net = grank.fit(X, covariates=batch, missing="drop")
    assert_edges(cli("fit t.csv --covariates batch --missing drop").table(), net)


def test_a_bad_cell_does_not_make_categories_of_a_covariate(cli):
    X.assign(age=["?", 30, 40] * 40).to_csv("t.csv", index=False)
    assert "'?' is not a number" in cli("fit t.csv --covariates age").error()


def test_prior_edges(cli, tmp_path):
    (tmp_path / "no.csv").write_text("source,target\nv0,v1\n")
    (tmp_path / "yes.tsv").write_text("from\tto\nv0\tv5\n")
    net = grank.fit(X, forbidden=[("v0", "v1")], required=[("v0", "v5")])
    assert_edges(cli("fit t.csv --forbidden no.csv --required yes.tsv").table(), net)
    (tmp_path / "no.csv").write_text("v0,v1\nv1,v2\n")
    assert "header" in cli("fit t.csv --forbidden no.csv").error()


def test_groups_must_name_a_column(cli, tmp_path):
    (tmp_path / "groups.csv").write_text("name,group\nIBM,left\n")
    assert "--groups" in cli("fit t.csv --edges e.csv --plot g.svg --groups groups.csv").error()


def test_every_output(cli, tmp_path):
    (tmp_path / "groups.csv").write_text("name,group\nv0,left\nv1,left\n")
    outcome = cli(
        "fit t.csv --edges e.tsv.gz --graphml g.graphml --precision p.csv --save n.npz "
        "--plot g.svg --groups groups.csv"
    )
    assert (outcome.status, outcome.out) == (0, "")
    assert_edges(pd.read_csv("e.tsv.gz", sep="\t"), NET)
    assert_edges(grank.load("n.npz").edges(), NET)
    assert nx.read_graphml("g.graphml").number_of_edges() == NET.n_edges
    np.testing.assert_allclose(pd.read_csv("p.csv", index_col=0).loc[X.columns], NET.precision)
    assert ElementTree.parse("g.svg").getroot().tag.endswith("svg")
    assert len(os.listdir()) == 7


def test_names_stay_text_in_a_spreadsheet(cli):
    names = ["=A1", "+1", "@SUM(A1)", "-x", "SEPT2", "a,b"]
    X.set_axis(names, axis=1).to_csv("odd.csv", index=False)
    edges = cli("fit odd.csv --header").table()
    assert {*edges.source, *edges.target} == {"'=A1", "'+1", "'@SUM(A1)", "'-x", "SEPT2", "a,b"}
    assert (edges.partial_correlation < 0).all()
    cli("fit odd.csv --header --edges e.xlsx")
    cells = [cell for row in openpyxl.load_workbook("e.xlsx").active["A2:B6"] for cell in row]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in names}
    edges.to_csv("e.csv", index=False)
    again = cli("fit odd.csv --header --forbidden e.csv").table()
    assert again.merge(edges, on=["source", "target"]).empty


@pytest.mark.parametrize("output", ["t.csv", "./t.csv", "soft.csv", "hard.csv"])
@pytest.mark.parametrize("option", ["--edges", "--save", "--graphml", "--precision"])
def test_an_output_never_replaces_the_input(cli, tmp_path, option, output):
    os.symlink("t.csv", "soft.csv")
    os.link("t.csv", "hard.csv")
    before = (tmp_path / "t.csv").read_bytes()
    assert "would overwrite an input" in cli(f"fit t.csv {option} {output}").error()
    assert (tmp_path / "t.csv").read_bytes() == before


def test_standard_output_is_not_appended_to_the_input(cli):
    with open("t.csv", "ab") as table:
        done = subprocess.run([sys.executable, "-m", "grank", "fit", "t.csv"], stdout=table)
    assert done.returncode == 1
    pd.testing.assert_frame_equal(pd.read_csv("t.csv"), X)


def test_a_failed_write_leaves_the_old_file(cli, tmp_path, monkeypatch):
    def fail_midway(frame, file, **options):
        file.write(b"source,")
        raise OSError(28, "No space left on device")

    (tmp_path / "e.csv").write_text("old")
    monkeypatch.setattr(pd.DataFrame, "to_csv", fail_midway)
    assert "e.csv: No space left" in cli("fit t.csv -q --edges e.csv").error()
    assert (tmp_path / "e.csv").read_text() == "old"
    assert sorted(os.listdir()) == ["e.csv", "t.csv"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit absent.csv", "absent.csv: No such file"),
        ("fit .", "directory"),
        ("fit", "TABLE"),
        ("fit t.csv --method lasso", "rank_lasso"),
        ("fit t.csv --option gamma=2", "alpha=VALUE"),
        ("fit t.csv --option alpha=2", "alpha"),
        ("fit t.csv --threads 0", "threads"),
        ("fit t.csv --columns v0 vv1", "Did you mean 'v1'"),
        ("fit t.csv --edges nowhere/e.csv", "nowhere"),
        ("fit t.csv --edges a.csv --precision a.csv", "the output of --edges"),
        ("fit t.csv --edges e.xls", ".xlsx"),
        ("fit t.csv --plot g.doc", ".png"),
        ("test t.csv --fdr 5", "--fdr"),
        ("simulate band -n 0", "at least 1"),
        ("simulate band -d 10000000", "GB"),
    ],
)
def test_an_error_is_one_line(cli, line, cause):
    assert cause in cli(line).error()
    assert os.listdir() == ["t.csv"]


def test_a_missing_extra_is_reported_before_the_fit(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[plot]"' in cli("fit t.csv --plot g.png").error()


def test_edge_tests(cli):
    tests = grank.edge_tests(X, alpha=0.2, seed=1)
    line = "test t.csv --alpha 0.2 --seed 1"
    pd.testing.assert_frame_equal(cli(line).table(), tests, check_dtype=False)
    found = cli(f"{line} --fdr 0.01")
    assert len(found.table()) == (tests.q_value <= 0.01).sum() == 5
    assert "5 of 15 pairs" in found.err


def test_simulate(cli):
    precision = grank.simulate.precision("band", 8, 4, bandwidth=1, weight=(0.3, 0.6))
    line = "simulate band -n 30 -d 8 --bandwidth 1 --weight 0.3 0.6 --df 5 --seed 4"
    sample = grank.simulate.sample(precision, 30, df=5, seed=4)
    np.testing.assert_allclose(cli(f"{line} --edges truth.csv").table(), sample)
    root = np.sqrt(np.diag(precision))
    partial = np.diag(-precision / np.outer(root, root), 1)
    np.testing.assert_allclose(pd.read_csv("truth.csv").partial_correlation, partial)
    cli(f"{line} -o x.npy")
    np.testing.assert_array_equal(np.load("x.npy"), sample)


def test_as_a_module_in_a_pipe_whatever_the_locale():
    named = X.add_prefix("é")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = python("-m", "grank", "fit", "-", input=named.to_csv().encode(), env=plain)
    assert done.returncode == 0
    assert done.stdout.decode().startswith("source,target,partial_correlation\név")


def test_a_reader_that_leaves_early_is_no_error_message():
    words = [sys.executable, "-m", "grank", "simulate", "decay", "-n", "5000"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_help_imports_nothing_heavy():
    done = python("-X", "importtime", "-m", "grank", "fit", "--help", text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--transpose" in done.stdout
    assert "grank.cli" in imported
    assert not imported & {"pandas", "scipy", "matplotlib", "sklearn", "networkx", "tqdm"}
