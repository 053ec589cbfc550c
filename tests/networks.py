"""Small networks for the tests of the interfaces, and a comparison to the last bit."""

import numpy as np
import pandas as pd

import grank


def band_table(n=120, d=6, names=None, seed=0):
    """A chain with strong edges."""
    precision = grank.simulate.precision("band", d, bandwidth=1, weight=0.6)
    values = grank.simulate.sample(precision, n, seed=seed)
    return pd.DataFrame(values, columns=names or [f"v{j}" for j in range(d)])


def assert_identical(first, second):
    assert (first.names, first.notes) == (second.names, second.notes)
    assert (first.method, first.n_samples) == (second.method, second.n_samples)
    assert dict(first.settings) == dict(second.settings)
    for name in ("precision", "residual_variance", "lambdas", "duality_gap", "location"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name), strict=True)
    np.testing.assert_array_equal(first.coefficients.toarray(), second.coefficients.toarray())
    assert first.details.keys() == second.details.keys()
    for name, values in first.details.items():
        np.testing.assert_array_equal(values, second.details[name], strict=True)
