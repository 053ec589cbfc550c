"""CLIME, the Dantzig selector and GMACS against each column's whole LP in highspy.

Both sides use one thread. highspy is given GMACS's penalty for free, and runs with its defaults
and without presolve; the faster counts. It solves an even sample of the columns, scaled up to all.
"""

import argparse
import time

import numpy as np

import grank
from grank.methods import CLIME, GMACS, Dantzig, Method
from timing import best_time, duration, hardware, print_table

# isort: split
from reference.l1_lp import column_lp, gmacs_t, moments, solved_columns


def table(n: int, d: int) -> np.ndarray:
    return grank.simulate.sample(grank.simulate.precision("band", d), n)


def check_joint_lp() -> None:
    for n, d in ((2000, 12), (100, 15), (15, 20)):
        X = table(n, d)
        found = grank.simultaneous.gmacs(X, serial=False)
        expected = gmacs_t(np.corrcoef(X.T), found.xi)
        assert np.isclose(found.t, expected, rtol=1e-6), (found.t, expected)
        print(f"GMACS at {n} x {d}: t = {found.t:.9f}; the joint LP gives {expected:.9f}")


def compare(method: Method, n: int, d: int, sampled: int) -> list[object]:
    X = table(n, d)

    def fit() -> grank.Network:
        return grank.fit(X, method, safeguards=False, threads=1, progress=False)

    net = fit()
    M, scale = moments(X)
    ours = solved_columns(net, scale)
    chosen = np.unique(np.linspace(0, d - 1, sampled).astype(int))
    times = []
    for presolve in ("choose", "off"):
        start = time.perf_counter()
        theirs = [
            column_lp(method.name, M, j, net.lambdas[j], presolve=presolve)[1] for j in chosen
        ]
        times.append((time.perf_counter() - start) * d / len(chosen))
        np.testing.assert_allclose(ours[:, chosen].T, theirs, atol=1e-6)
    own = best_time(fit)
    return [
        method.name + " (cv)" * (getattr(method, "penalty", None) == "cv"),
        f"{n:,} x {d}",
        f"{np.median(net.lambdas):.3f}",
        f"{np.count_nonzero(ours) / d:.1f}",
        duration(own),
        duration(min(times)),
        f"{min(times) / own:.0f}x",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", type=int, default=20, help="how many highspy solves")
    sampled = parser.parse_args().columns
    print(hardware())
    check_joint_lp()
    cases = [
        (method(penalty), 200, 200) for method in (CLIME, Dantzig) for penalty in (0.16, 0.1, "cv")
    ]
    cases += [(GMACS(), 200, 200), (GMACS(), 2000, 500)]
    print_table(
        ("Method", "n x d", "Penalty", "Non-zeros a column", "grank", "highspy", "Ratio"),
        (compare(*case, sampled) for case in cases),
    )
    print("\nWith (cv), grank's time includes the cross-validation, and highspy's does not.")


if __name__ == "__main__":
    main()
