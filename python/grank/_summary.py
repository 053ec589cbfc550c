"""A network in words."""

import numpy as np

lazy from grank._network import Network

_SHOWN = 5


def summarize(net: Network) -> str:
    source, target, values = net._edges
    degree = np.bincount(np.concatenate([source, target]), minlength=len(net.names))
    lines = [
        f"{net.method.name}: {net.n_edges} edges among {len(net.names)} variables, "
        f"from {net.n_samples} rows"
    ]
    if net.n_edges:
        lines += [
            f"Neighbours: {degree.mean():.1f} on average, {degree.max()} at most "
            f"({net.names[degree.argmax()]}); {np.count_nonzero(degree == 0)} variables have none",
            "Strongest edges, by partial correlation:",
        ]
        lines += [
            _pair(net, source[e], target[e], values[e])
            for e in np.argsort(-np.abs(values), kind="stable")[:_SHOWN]
        ]
    else:
        lines += _explain_emptiness(net)
    return "\n".join(lines + [f"Note: {note}" for note in net.notes])


def _explain_emptiness(net: Network) -> list[str]:
    if "closest" not in net.details:
        return []
    # For Gaussian errors, the rank gradient is 2 / sqrt(pi) times the correlation.
    on_ranks = net.method.name.startswith(("rank", "refined"))
    unit = (
        np.ones(1) if net.settings["standardize"] else net._columns.scale ** (1 if on_ranks else 2)
    )
    needed = np.median(net.lambdas / unit) * (np.sqrt(np.pi) / 2 if on_ranks else 1)
    lines = [
        "No dependence stood out from the noise. With these rows, an edge needs a correlation of "
        f"about {min(needed, 1):.2f} to be found; four times the rows would halve that.",
        "Nearest misses, by correlation:",
    ]
    closest, correlation = net.details["closest"].astype(int), net.details["closest_correlation"]
    misses = {
        (min(j, closest[j]), max(j, closest[j])): correlation[j]
        for j in np.argsort(-np.abs(correlation), kind="stable")[: 2 * _SHOWN]
        if closest[j] != j
    }
    return lines + [_pair(net, *pair, value) for pair, value in misses.items()][:_SHOWN]


def _pair(net: Network, source: int, target: int, value: float) -> str:
    return f"  {value:+.3f}  {net.names[source]} -- {net.names[target]}"
