"""grank shares a process with other copies of HiGHS, with threads, and across a fork."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import grank
import problems

STEPS = {
    "grank": """
import numpy as np
import grank
X = np.random.default_rng(0).standard_normal((200, 6)).cumsum(axis=1)
assert grank.fit(X, threads=2).n_edges >= 5
arguments = X[:, 1:], X[:, 0], np.array([0.05])
in_highs = grank._core.rank_lasso(*arguments, seed=0, names=[], guess_vertex=False)
assert abs(in_highs.objective - grank.rank_lasso(*arguments).objective) < 1e-9
""",
    "highspy": """
import highspy
highs = highspy.Highs()
highs.setOptionValue("threads", 3)
x, y = highs.addVariable(0, 4), highs.addVariable(0, 4)
highs.addConstr(x + 2 * y <= 6)
highs.maximize(x + y)
assert highs.getObjectiveValue() == 5
""",
    "scipy": """
from scipy.optimize import linprog
assert linprog([-1, -1], [[1, 2]], [6], bounds=(0, 4)).fun == -5
""",
}


def run(code, **environment):
    """In a new interpreter. Returns what it printed."""
    command = [sys.executable, "-X", "faulthandler", "-c", code]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=300, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("other", ["highspy", "scipy"])
@pytest.mark.parametrize("order", [1, -1], ids=["before", "after"])
def test_another_highs_is_loaded(other, order):
    run("".join([STEPS[other], STEPS["grank"]][::order] * 2))


def test_a_forked_child_can_fit():
    run(f"""
import multiprocessing
exec({STEPS["grank"]!r})
child = multiprocessing.get_context("fork").Process(target=exec, args=[{STEPS["grank"]!r}, {{}}])
child.daemon = True
child.start()
child.join(120)
assert child.exitcode == 0
""")


def test_python_threads_fit_at_once():
    tables = [problems.table("band", 150, 20, seed=seed) for seed in range(12)]

    def solve(X):
        in_highs = grank._core.rank_lasso(X[:, 1:], X[:, 0], [0.05], 0, [], guess_vertex=False)
        return [*in_highs.coef, *grank.fit(X).precision.ravel()]

    with ThreadPoolExecutor(6) as pool:
        assert_array_equal(list(pool.map(solve, tables)), list(map(solve, tables)))


def test_the_import_is_light():
    loaded = run("import sys, grank; print(*sys.modules)").split()
    assert not {"scipy", "pandas", "tqdm", "highspy", "matplotlib", "sklearn"} & set(loaded)


def test_help_needs_no_extra():
    code = """
import inspect, pydoc, sys
sys.modules.update(dict.fromkeys(["highspy", "matplotlib", "networkx", "sklearn"]))
import grank
pydoc.render_doc(grank)
print(inspect.signature(grank.Network.plot), inspect.signature(grank.PairwiseLP.to_highspy))
print(inspect.signature(grank.edge_tests), inspect.signature(grank.Network))
"""
    assert "DataFrame" in run(code)


def test_every_instruction_set_reaches_the_same_optimum():
    code = """
import os
import numpy as np
import grank
rng = np.random.default_rng(0)
for n, decimals in [(50, 15), (700, 0), (20_001, 15)]:
    X = rng.standard_t(3, (n, 13)).cumsum(axis=1).round(decimals)
    print(grank.rank_lasso(X[:, 1:], X[:, 0], 0.01).objective, *grank.simulate_lambda(X))
sets = ["baseline", "avx2", "avx512"]
assert sets.index(grank._core.instruction_set()) <= sets.index(os.environ["GRANK_KERNELS"])
"""
    baseline, *wider = (
        np.loadtxt(run(code, GRANK_KERNELS=ceiling).splitlines())
        for ceiling in ("baseline", "avx2", "avx512")
    )
    for results in wider:
        assert_allclose(results[:, 0], baseline[:, 0], rtol=1e-9)
        assert_allclose(results[:, 1:], baseline[:, 1:], rtol=1e-5)  # Single-precision draws.
