"""The gene network of section 5."""

from collections.abc import Iterator

import numpy as np

import real_data
from rerun.estimators import fit, rank_lasso, rank_mcp

BASELINE = "Bayesian baseline"
# The edges of Table 2 that are in its baseline, and all of them.
PUBLISHED = {
    "glasso": (77, 301),
    "TIGER": (66, 179),
    "gRankLasso": (62, 136),
    "gRankMCP": (56, 108),
}
HEADER = ("Method", "True", "Total", "Precision", "Paper: true", "total", "precision")


def graphs() -> dict[str, np.ndarray]:
    """The adjacency matrix of the baseline and of each method."""
    table, edges = real_data.table("gene_expression"), real_data.read("gene_bayesian_edges")
    source, target = (table.columns.get_indexer(edges[end]) for end in ("source", "target"))
    assert min(source.min(), target.min()) >= 0, "the baseline names an unknown gene"
    baseline = np.zeros((table.shape[1],) * 2, dtype=bool)
    baseline[source, target] = baseline[target, source] = True
    X = table.to_numpy()
    return {
        BASELINE: baseline,
        "glasso": fit(X, "glasso").adjacency,
        "TIGER": fit(X, "tiger").adjacency,
        "gRankLasso": rank_lasso(X).adjacency,
        "gRankMCP": rank_mcp(X).adjacency,
        "gRankLasso, smaller magnitude": fit(X, "rank_lasso").adjacency,
    }


def table_rows(found: dict[str, np.ndarray]) -> Iterator[tuple[object, ...]]:
    def cells(true: int, total: int) -> tuple[object, ...]:
        return true, total, f"{true / total:.2f}"

    for name, graph in found.items():
        if name != BASELINE:
            ours = cells((graph & found[BASELINE]).sum() // 2, graph.sum() // 2)
            yield name, *ours, *(cells(*PUBLISHED[name]) if name in PUBLISHED else [""] * 3)
