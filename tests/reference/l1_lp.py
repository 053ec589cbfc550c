"""The linear programs of CLIME, the Dantzig selector and GMACS, whole, in highspy."""

import highspy
import numpy as np
from scipy import sparse


def moments(X, standardize=True):
    """The matrix that the methods solve on, and the scale that takes the data to it."""
    X = np.asarray(X, dtype=float)
    scale = X.std(axis=0) if standardize else np.ones(X.shape[1])
    return np.cov(X / scale, rowvar=False, bias=True), scale


def minimise(cost, matrix, row_lower, row_upper, **options):
    """Over non-negative variables: the optimal value and point, or infinity and None."""
    matrix = sparse.csc_array(matrix)
    rows, cols = matrix.shape
    highs = highspy.Highs()
    for name, value in {"output_flag": False, **options}.items():
        highs.setOptionValue(name, value)
    highs.passModel(
        *(cols, rows, matrix.nnz, highspy.MatrixFormat.kColwise, highspy.ObjSense.kMinimize, 0.0),
        *(cost, np.zeros(cols), np.full(cols, np.inf), row_lower, row_upper),
        *(matrix.indptr, matrix.indices, matrix.data, np.zeros(cols, dtype=np.int32)),
    )
    highs.run()
    if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return np.inf, None
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return highs.getObjectiveValue(), np.array(highs.getSolution().col_value)


def l1_lp(M, target, penalty, weights, **options):
    """min weights . |b| subject to |Mb - target| <= penalty * weights. Infinity drops an index."""
    kept = np.isfinite(weights)
    if not kept.any():
        return 0.0, np.zeros(len(M))
    block, bounds = M[kept][:, kept], penalty * weights[kept]
    value, parts = minimise(
        np.tile(weights[kept], 2),
        np.hstack([block, -block]),
        target[kept] - bounds,
        target[kept] + bounds,
        **options,
    )
    coef = np.zeros(len(M))
    coef[kept] = np.nan if parts is None else np.subtract(*parts.reshape(2, -1))
    return value, coef


def column_lp(method, M, j, penalty, weights=None, **options):
    """Column j of "clime" or "dantzig"."""
    weights = np.ones(len(M)) if weights is None else weights.copy()
    weights[j] = np.inf if method == "dantzig" else 1
    target = M[j] if method == "dantzig" else np.eye(1, len(M), j)[0]
    return l1_lp(M, target, penalty, weights, **options)


def solved_columns(net, scale):
    """What a fit's columns are in its LPs: coefficients for "dantzig", or else precisions."""
    coefficients = net.coefficients.toarray()
    if net.method.name == "dantzig":
        return coefficients * scale[:, None] / scale
    return (np.eye(len(scale)) - coefficients) / net.residual_variance * np.outer(scale, scale)


def gmacs_t(M, xi):
    """min t subject to max|Theta M - I| <= xi t, and no row's l1 norm above t."""
    d = len(M)
    products = sparse.kron(sparse.eye_array(d), np.hstack([M, -M]))
    norms = sparse.kron(sparse.eye_array(d), np.ones((1, 2 * d)))
    slack, identity = np.full((d * d, 1), xi), np.eye(d).ravel()
    matrix = sparse.block_array(
        [[products, -slack], [-products, -slack], [norms, -np.ones((d, 1))]]
    )
    upper = np.concatenate([identity, -identity, np.zeros(d)])
    cost = np.eye(1, 2 * d * d + 1, 2 * d * d)[0]
    return minimise(cost, matrix, np.full(len(upper), -np.inf), upper)[0]
