"""Seeded tables with the faults of real data."""

import numpy as np
from scipy.signal import lfilter

import grank


def band(n, d, seed, df=None):
    truth = grank.simulate.precision("band", d)
    return grank.simulate.sample(truth, n, df=df, seed=seed), truth


def autoregress(X, rho):
    """A stationary AR(1) series with X's covariance."""
    X = X * np.sqrt(1 - rho**2)
    X[0] /= np.sqrt(1 - rho**2)
    return lfilter([1], [1, -rho], X, axis=0)


def gross_rows(X, rng, share=0.05, shifted=False):
    X = X.copy()
    rows = rng.choice(len(X), max(1, round(share * len(X))), replace=False)
    noise = rng.standard_normal((len(rows), X.shape[1]))
    X[rows] = X.std(axis=0) * (50 + noise if shifted else 50 * noise)
    return X


def gross_cells(X, rng, share=0.01):
    hit = rng.random(X.shape) < share
    return np.where(hit, 50 * X.std(axis=0) * rng.choice([-1, 1], X.shape), X)


def with_missing(X, rng, share=0.1):
    return np.where(rng.random(X.shape) < share, np.nan, X)


def scramble_phases(X, rng):
    """Independent columns, each with the spectrum that it had."""
    spectrum = np.fft.rfft(X - X.mean(axis=0), axis=0)
    return np.fft.irfft(spectrum * np.exp(2j * np.pi * rng.random(spectrum.shape)), len(X), axis=0)


def counts(logs, rng, depth=5000, depth_sd=0.7):
    """Sequencing counts of parts with these log abundances, and unequal means."""
    parts = np.exp(logs + np.linspace(-2.5, 2.5, logs.shape[1]))
    totals = depth * np.exp(depth_sd * rng.standard_normal((len(logs), 1)))
    return rng.poisson(totals * parts / parts.sum(axis=1, keepdims=True))


# Each turns independent Gaussian columns into a table that still has no edges.
NO_EDGES = {
    "Gaussian": lambda Z, rng: Z,
    "multivariate t(3)": lambda Z, rng: Z / np.sqrt(rng.chisquare(3, (len(Z), 1))),
    "multivariate t(10)": lambda Z, rng: Z / np.sqrt(rng.chisquare(10, (len(Z), 1))),
    "AR(1) at 0.3": lambda Z, rng: autoregress(Z, 0.3),
    "AR(1) at 0.6": lambda Z, rng: autoregress(Z, 0.6),
    "AR(1) at 0.9": lambda Z, rng: autoregress(Z, 0.9),
    "AR(1) from 0 to 0.9": lambda Z, rng: np.column_stack(
        [autoregress(z, rho) for z, rho in zip(Z.T, np.linspace(0, 0.9, len(Z.T)), strict=True)]
    ),
    "binary": lambda Z, rng: np.linspace(0, 1.2, len(Z.T)) < Z,
    "zero-inflated": lambda Z, rng: np.maximum(Z - 0.5, 0),
    "skewed": lambda Z, rng: np.exp(Z),
    "5% gross rows": gross_rows,
}


def linked_share(net):
    """The share of the nodes whose own regression picks a neighbour."""
    return np.mean(np.diff(net.coefficients.indptr) > 0)
