"""Checks that the program in the argument prints the column estimates that Python gives."""

import subprocess
import sys

import numpy as np
from numpy.testing import assert_allclose

import grank

for n, d, df in [(200, 12, None), (60, 70, None), (300, 10, 3)]:
    X = grank.simulate.sample(grank.simulate.precision("decay", d), n, df=df)
    table = " ".join(map(str, [n, d, *X.ravel()]))
    printed = subprocess.check_output([sys.argv[1]], input=table, text=True)
    columns = np.loadtxt(printed.splitlines())
    net = grank.fit(X)
    assert net.n_edges > 0
    # The draws are summed in single precision, in an order that depends on the instruction set.
    assert_allclose(columns[:, 0], net.lambdas, rtol=1e-5)
    assert_allclose(columns[:, 1], net.residual_variance, rtol=1e-8)
    assert_allclose(columns[:, 2:].T, net.coefficients.toarray(), rtol=1e-7)
