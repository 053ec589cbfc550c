"""The simulated penalty keeps its promise on independent columns."""

import numpy as np
import pytest

import grank


def share_with_a_neighbour(n, d, repeats, **options):
    """Of the regressions, before symmetrisation removes most false neighbours."""
    rng = np.random.default_rng([n, d])
    nets = [grank.fit(rng.standard_normal((n, d)), seed=seed, **options) for seed in range(repeats)]
    return np.mean([np.diff(net.coefficients.indptr) > 0 for net in nets])


@pytest.mark.parametrize(("n", "d", "repeats"), [(30, 200, 15), (100, 100, 30), (1000, 50, 40)])
@pytest.mark.parametrize("safeguards", [False, True])
def test_about_a_tenth_of_nodes_get_a_neighbour(n, d, repeats, safeguards):
    # The standard error is under 0.01. The lower limit catches a penalty that is too large.
    assert 0.05 < share_with_a_neighbour(n, d, repeats, safeguards=safeguards) < 0.115


@pytest.mark.parametrize("alpha", [0.02, 0.3])
def test_alpha_sets_the_share(alpha):
    method = grank.methods.RankLasso(alpha=alpha, c=1.0001, draws=2000)
    share = share_with_a_neighbour(100, 100, 30, method=method, safeguards=False)
    assert share == pytest.approx(alpha, abs=4 * np.sqrt(alpha / 3000))
