"""A network for other graph tools."""

import re
from typing import Any

from grank._checks import listed
from grank._core import InputError
from grank._extras import import_extra
from grank._files import PathLike, writing
lazy from grank._network import Network

_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def to_networkx(net: Network) -> Any:
    graph = import_extra("networkx", "networkx").Graph(method=net.method.name)
    graph.add_nodes_from(net.names)
    # Layouts and community searches need weights that are positive.
    graph.add_edges_from(
        (net.names[i], net.names[j], {"partial_correlation": value, "weight": abs(value)})
        for i, j, value in zip(*(column.tolist() for column in net._edges), strict=True)
    )
    return graph


def write_graphml(net: Network, path: PathLike) -> None:
    unwritable = list(filter(re.compile(_NOT_XML).search, net.names))
    if unwritable:
        raise InputError(f"GraphML cannot hold the control characters in {listed(unwritable)}")
    graph = to_networkx(net)
    for name, attributes in graph.nodes.items():
        attributes.update(label=name, name=name)  # Gephi shows the first, Cytoscape the second.
    with writing(path) as file:
        import_extra("networkx", "networkx").write_graphml_xml(graph, file, named_key_ids=True)
