"""What cannot fit in memory is refused, with its size and an alternative."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

import grank
from networks import band_table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

UNDER_A_CAP = """
import json, resource, sys
import numpy as np
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
import grank
net = grank.load(sys.argv[1])
rng = np.random.default_rng(0)
long, wide = rng.standard_normal((100_000, 3)), rng.standard_normal((20, 30_000))
answers = {}
for request in sys.argv[2:]:
    try:
        answers[request] = str(eval(request))
    except grank.InputError as error:
        answers[request] = f"refused: {error}"
print(json.dumps(answers))
"""
REFUSED = {
    "net.precision": "80 GB .* sparse_precision",
    "net.covariance": "GB .* sparse_precision",
    "net.partial_correlation": "80 GB .* sparse_precision",
    "net.adjacency": "10 GB .* sparse_precision",
    "grank.pairwise_lp(long, long[:, 0], 0.1)": "GB .* rank_lasso solves",
    "grank.simulate.precision('band', 20_000)": "GB .* smaller d",
    "grank.fit(np.broadcast_to(1.0, (10**6, 1000)))": "GB .* fewer rows",
    "grank.fit(np.broadcast_to(True, (10**6, 1000)))": "GB .* fewer rows",
    "grank.fit(np.broadcast_to(1.0, (10**8 + 1, 2)))": "the limit is",
    "grank.fit(wide, 'glasso', threads=2)": "GB",
    "grank.fit(wide, 'clime', threads=2)": "GB",
}
ANSWERED = {
    "net.sparse_precision.shape": "(100000, 100000)",
    "len(net.edges()) == net.n_edges > 0": "True",
    "'100,000 nodes' in net._repr_html_()": "True",
    "grank.rank_lasso(long[:, 1:], long.sum(axis=1)).duality_gap < 1e-7": "True",
}


def padded(net, d):
    """The same edges among d nodes, without the time that such a fit takes."""
    columns = net._columns._replace(
        details={},
        **{
            name: np.pad(getattr(net._columns, name), (0, d - len(net.names)), mode="edge")
            for name in (
                "starts",
                "residual_variance",
                "lambdas",
                "duality_gap",
                "location",
                "scale",
            )
        },
    )
    names = tuple(f"x{j}" for j in range(d))
    variance = columns.residual_variance
    return grank.Network(names, net.method, (), dict(net.settings), columns, net._edges, variance)


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits") / "large.npz"
    padded(grank.fit(band_table()), 100_000).save(path)
    words = [sys.executable, "-c", UNDER_A_CAP, path, *REFUSED, *ANSWERED]
    return json.loads(subprocess.check_output(words, timeout=300))


@pytest.mark.parametrize("call", REFUSED)
def test_refused(answers, call):
    assert re.match(f"refused: .*{REFUSED[call]}", answers[call]), answers[call]


@pytest.mark.parametrize("call", ANSWERED)
def test_the_alternatives_work_under_the_same_cap(answers, call):
    assert answers[call] == ANSWERED[call]
