"""A network in a notebook."""

from html import escape

import numpy as np

lazy from grank._network import Network

_SHOWN = 8
_LEFT = 'style="text-align:left"'


def to_html(net: Network) -> str:
    # Without edges, the summary's explanation is all there is to show.
    lines = [f"Note: {note}" for note in net.notes] if net.n_edges else _explanation(net)
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>grank.Network</strong>: {len(net.names):,} nodes, {net.n_edges:,} edges, "
        f"{net.n_samples:,} samples, {net.method.name}</p>"
        + (_strongest_edges(net) if net.n_edges else "")
        + "".join(f"<p>{_text(line)}</p>" for line in lines)
        + "</div>"
    )


def _explanation(net: Network) -> list[str]:
    return net.summary().splitlines()[1:]


def _strongest_edges(net: Network) -> str:
    source, target, values = net._edges
    rows = [
        f"<tr><td {_LEFT}>{_text(net.names[source[e]])}</td>"
        f"<td {_LEFT}>{_text(net.names[target[e]])}</td><td>{values[e]:+.3f}</td></tr>"
        for e in np.argsort(-np.abs(values), kind="stable")[:_SHOWN]
    ]
    if net.n_edges > _SHOWN:
        more = f"and {net.n_edges - _SHOWN:,} more, in <code>edges()</code>"
        rows.append(f'<tr><td colspan="3" {_LEFT}>{more}</td></tr>')
    return (
        f"<table><thead><tr><th {_LEFT}>source</th><th {_LEFT}>target</th>"
        f"<th>partial correlation</th></tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )


def _text(words: str) -> str:
    """Not every notebook heeds MathJax's ignore classes, but none pairs $ across elements."""
    return escape(words).replace("$", "<span>$</span>")
