"""The rank lasso from its definition."""

import highspy
import numpy as np
from scipy import sparse


def pairwise_loss(residuals):
    k, m = np.triu_indices(len(residuals), 1)
    return np.abs(residuals[k] - residuals[m]).mean()


def sorted_scores(n):
    return (2 * np.arange(1, n + 1) - n - 1) / (n * (n - 1) / 2)


def sorted_loss(residuals):
    return np.sort(residuals - residuals[0]) @ sorted_scores(len(residuals))


def objective(X, y, penalty, coef):
    used = coef != 0
    weights = np.broadcast_to(penalty, coef.shape)
    return sorted_loss(y - X @ coef) + weights[used] @ np.abs(coef[used])


def whole_lp(X, y, penalty):
    """The optimal value and coefficients, from the dual of the LP on all pairs, in highspy."""
    k, m = np.triu_indices(len(y), 1)
    bounds = len(k) * np.broadcast_to(penalty, X.shape[1]).astype(float)
    matrix = sparse.csc_array((X[k] - X[m]).T)
    lp = highspy.HighsLp()
    lp.num_row_, lp.num_col_ = matrix.shape
    lp.col_cost_ = y[m] - y[k]
    lp.col_lower_, lp.col_upper_ = -np.ones(len(k)), np.ones(len(k))
    lp.row_lower_, lp.row_upper_ = -bounds, bounds
    lp.a_matrix_.start_, lp.a_matrix_.index_ = matrix.indptr, matrix.indices
    lp.a_matrix_.value_ = matrix.data
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("primal_feasibility_tolerance", 1e-9)
    highs.setOptionValue("dual_feasibility_tolerance", 1e-9)
    highs.setOptionValue("small_matrix_value", 1e-12)
    highs.setOptionValue("time_limit", 20)
    highs.passModel(lp)
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return -highs.getObjectiveValue() / len(k), -np.array(highs.getSolution().row_dual)


def certified_gap(X, y, fit):
    """Asserts that the fit's dual is feasible, and returns the relative gap that it proves."""
    u = fit.dual
    assert abs(u.sum()) < 1e-10
    assert (np.cumsum(np.sort(u) - sorted_scores(len(y))) > -1e-10).all()
    centred = X - X.mean(axis=0)
    assert (np.abs(centred.T @ u) <= fit.penalty + 1e-10 * X.std(axis=0) + 1e-15).all()
    gap = objective(centred, y, fit.penalty, fit.coef) - u @ (y - y.mean())
    return abs(gap) / (sorted_loss(y) or 1)


def standardized_column(X, net, j):
    """Column j's regression as the network solved it: predictors, response and coefficients."""
    X = np.asarray(X, dtype=float)
    scale = X.std(axis=0)
    Z = (X - X.mean(axis=0)) / scale
    coef = net.coefficients[:, [j]].toarray().ravel() * scale / scale[j]
    return np.delete(Z, j, axis=1), Z[:, j], np.delete(coef, j)
