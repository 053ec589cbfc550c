"""The optimality conditions of the lasso methods, from their objectives and in plain NumPy."""

import numpy as np


def centred(X, standardize):
    """The table that is solved, and the scale of each column in it."""
    X = np.asarray(X, dtype=float)
    scale = X.std(axis=0) if standardize else np.ones(X.shape[1])
    return (X - X.mean(axis=0)) / scale, scale


def moments(X, standardize=True):
    Z, scale = centred(X, standardize)
    return Z.T @ Z / len(Z), scale


def weights(lambdas, responses, diagonal, forbidden=(), required=()):
    """The penalty on each variable, with a column for each response."""
    matrix = np.tile(lambdas[responses], (len(lambdas), 1))
    for pairs, weight in ((forbidden, np.inf), (required, 0)):
        for i, j in pairs:
            matrix[i, responses == j] = matrix[j, responses == i] = weight
    matrix[responses, np.arange(len(responses))] = diagonal
    return matrix


def subgradient_distance(descent, values, limits):
    """How far each entry of the negative gradient is from the subdifferential of the penalty."""
    on_support = np.abs(descent - np.copysign(limits, values))
    return np.where(values != 0, on_support, np.maximum(np.abs(descent) - limits, 0))


def nodewise_violation(X, net, standardize=True, responses=None, **edges):
    """The worst violation by tiger, pmle, neighborhood or scio, on the scale of correlations."""
    Z, scale = centred(X, standardize)
    responses = np.arange(len(scale)) if responses is None else responses
    sd = Z.std(axis=0)
    units = np.outer(sd, sd[responses])
    B = net.coefficients[:, responses].toarray() * scale[:, None] / scale[responses]
    variance = (net.residual_variance / scale**2)[responses]
    residuals = Z[:, responses] - Z @ B
    covariances = Z.T @ residuals / len(Z)
    if net.method.name == "scio":
        identity = np.arange(len(scale))[:, None] == responses
        limits = weights(net.lambdas, responses, net.lambdas[responses], **edges)
        distance = subgradient_distance(identity - covariances / variance, identity - B, limits)
        return (distance * variance / units).max()
    tau = 1 if net.method.name == "neighborhood" else np.sqrt(variance)
    limits = weights(net.lambdas, responses, np.inf, **edges) * tau
    partner = Z[:, responses] if net.method.name == "pmle" else residuals
    mismatch = np.abs((partner * residuals).mean(axis=0) - variance) / sd[responses] ** 2
    return max((subgradient_distance(covariances, B, limits) / units).max(), mismatch.max())


def glasso_violation(X, precision, penalty, standardize=True, diagonal=0, **edges):
    """The same for glasso, whose gradient is S less the inverse of the precision."""
    S, scale = moments(X, standardize)
    sd = np.sqrt(np.diag(S))
    units = np.outer(sd, sd)
    theta = precision * np.outer(scale, scale) * units
    limits = weights(np.full(len(S), float(penalty)), np.arange(len(S)), diagonal, **edges) / units
    return subgradient_distance(np.linalg.inv(theta) - S / units, theta, limits).max()


def violation(X, net, standardize=True, **edges):
    if net.method.name == "glasso":
        return glasso_violation(X, net.precision, net.lambdas[0], standardize, **edges)
    return nodewise_violation(X, net, standardize, **edges)
