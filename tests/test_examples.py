import re
import runpy
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import grank
from networks import band_table

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def example(capsys, tmp_path, monkeypatch):
    """Runs a script in an empty folder, and returns its variables and what it printed."""

    def example(name, *words):
        monkeypatch.setattr(sys, "argv", [name, *map(str, words)])
        return runpy.run_path(EXAMPLES / f"{name}.py"), capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    pyplot.switch_backend("agg")
    yield example
    pyplot.close("all")


def test_quickstart(example):
    _, printed = example("quickstart", "network.png")
    assert "bmi -- progress" in printed
    assert Path("network.png").read_bytes().startswith(b"\x89PNG")


def test_the_simulated_genes_have_few_false_edges(example):
    script, _ = example("gene_network")
    found = nx.to_numpy_array(nx.read_graphml("gene_network.graphml")) != 0
    assert found.sum() > 80
    assert np.mean(script["truth"][found] != 0) > 0.9


@pytest.mark.parametrize("in_rows", [False, True])
def test_a_users_genes(example, in_rows):
    X = band_table()
    (X.T if in_rows else X).to_csv("genes.csv")
    script, _ = example("gene_network", "genes.csv", *["--genes-in-rows"] * in_rows)
    pd.testing.assert_frame_equal(script["net"].edges(), grank.fit(X).edges())


def test_the_simulated_twin_regions_are_linked(example):
    script, printed = example("brain_connectivity")
    assert "20 of 20 regions" in printed
    saved = pd.read_csv("partial_correlations.csv", index_col=0)
    np.testing.assert_allclose(saved, script["net"].partial_correlation)


def test_the_simulated_portfolio_is_the_steadiest(example):
    script, _ = example("stock_portfolio")
    assert script["volatility"].idxmin() == "grank"
    assert pd.read_csv("stock_weights.csv").weight.sum() == pytest.approx(1)


def test_real_twin_regions_are_linked(example, data):
    _, printed = example("brain_connectivity", data.FOLDER / "fmri_rest68.csv")
    assert int(re.search(r"(\d+) of 34 regions", printed)[1]) >= 30


def test_the_real_portfolio_is_the_steadiest(example, data):
    script, _ = example("stock_portfolio", data.FOLDER / "stock_prices.csv")
    assert script["volatility"].idxmin() == "grank"
