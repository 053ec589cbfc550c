"""The default method on the public tables."""

import numpy as np
import pytest

import grank
import real_data
from reference import rank


@pytest.mark.parametrize("name", real_data.TABLES)
@pytest.mark.parametrize("safeguards", [False, True])
def test_each_table_gives_a_certified_definite_network(data, name, safeguards):
    table = data.table(name)
    net = grank.fit(table, safeguards=safeguards)
    assert net.names == tuple(table.columns)
    assert net.n_edges > 0
    assert net.duality_gap.max() < 1e-9
    root = np.sqrt(net.residual_variance)
    assert np.isfinite(np.linalg.cholesky(net.precision * np.outer(root, root))).all()


def test_each_gene_keeps_a_fair_share_of_its_variance(data):
    genes = data.table("gene_expression")
    assert (np.diag(grank.fit(genes).covariance) > 0.25 * genes.var()).all()


@pytest.mark.parametrize("seed", range(3))
def test_genes_give_the_edges_of_the_papers_table_2(data, seed):
    genes = data.table("gene_expression")
    net = grank.fit(genes, symmetrize="signed_min", safeguards=False, seed=seed)
    assert 125 <= net.n_edges <= 145


@pytest.mark.parametrize("name", ["gene_expression", "sachs", "bfi", "credit_default"])
def test_columns_of_real_rows_match_the_whole_lp(data, name):
    X = data.table(name).to_numpy(dtype=float)[:60]
    net = grank.fit(X, safeguards=False)
    for j in np.argsort(np.diff(net.coefficients.indptr))[-3:]:
        Z, y, coef = rank.standardized_column(X, net, j)
        optimum, _ = rank.whole_lp(Z, y, net.lambdas[j])
        assert rank.objective(Z, y, net.lambdas[j], coef) == pytest.approx(optimum, rel=1e-9)


def test_dual_proves_a_regression_on_the_tied_credit_data(data):
    X = data.table("credit_default").to_numpy(dtype=float)
    for j in (0, 2, 19):
        others = np.delete(X, j, axis=1)
        assert rank.certified_gap(others, X[:, j], grank.rank_lasso(others, X[:, j])) < 1e-9
