"""Draws Figures 1 to 5."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from rerun.genes import BASELINE
from rerun.simulations import DEGREES, GRAPHS, SIZES, TAU_SIZES, TAUS, UNSCALED, Errors, Setting

Results = Mapping[Setting, Errors]

# Colour, marker and line.
STYLES = {
    "gRankLasso": ("#0072b2", "o", "-"),
    "gRankMCP": ("#56b4e9", "s", "-"),
    "gRankMCP, HBIC": ("#009e73", "D", "-"),
    "TIGER": ("#d55e00", "^", "-"),
    "CLIME": ("#cc79a7", "v", "-"),
    "glasso": ("#009e73", "D", "-"),
    UNSCALED: ("#d55e00", "", "--"),
    "diagonal": ("#444444", "", ":"),
}


def panels(count: int, height: float = 3.4) -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(max(6, 3.1 * count), height), layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False)[0]


def draw_line(axes: Axes, x: Sequence[float], y: Sequence[float], name: str) -> None:
    colour, marker, line = STYLES[name]
    axes.plot(x, y, color=colour, marker=marker, linestyle=line, markersize=4, label=name)
    axes.spines[["top", "right"]].set_visible(False)


def add_legend(figure: Figure) -> Figure:
    lines, names = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        lines, names, loc="outside lower center", ncols=len(names), frameon=False, fontsize=9
    )
    return figure


def errors_by_size(results: Results, titled: Mapping[str, Setting], norm: str) -> Figure:
    figure, row = panels(len(titled))
    for axes, (title, setting) in zip(row, titled.items(), strict=True):
        errors = [results[setting._replace(d=d)] for d in SIZES]
        for name in STYLES:
            if name in errors[0]:
                draw_line(axes, SIZES, [np.mean(cell[name]) for cell in errors], name)
        axes.set(title=title, xlabel="d", xscale="log")
        axes.set_xticks(SIZES, map(str, SIZES))
        axes.minorticks_off()
        # Under heavy tails the unscaled estimate has wild errors, which would flatten the rest.
        axes.set_ylim(top=min(axes.get_ylim()[1], 1.6 * np.mean(errors[-1]["diagonal"])))
    row[0].set_ylabel(f"{norm} error")
    return add_legend(figure)


def error_ratio(errors: Errors, name: str) -> float:
    return float(np.mean(np.divide(errors[name], errors["gRankLasso"])))


def ratios_by_tau(results: Results) -> Figure:
    figure, row = panels(len(TAU_SIZES))
    for axes, d in zip(row, TAU_SIZES, strict=True):
        for name in ("TIGER", UNSCALED):
            ratios = [error_ratio(results[Setting(2, d, tau=tau)], name) for tau in TAUS]
            draw_line(axes, TAUS, ratios, name)
        axes.axhline(1, color="#999999", linewidth=0.8)
        axes.set(title=f"d = {d}", xlabel=r"$\tau$", xticks=TAUS)
    row[0].set_ylabel("Frobenius error over gRankLasso's")
    return add_legend(figure)


def simulation_figures(results: Results) -> dict[int, Figure]:
    graphs = {f"{graph} graph": Setting(1, 0, graph) for graph in GRAPHS}
    tails = {f"t({df})": Setting(4, 0, df=df) for df in DEGREES}
    return {
        1: errors_by_size(results, graphs, "spectral"),
        2: ratios_by_tau(results),
        3: errors_by_size(results, {"decay graph": Setting(3, 0, "decay")}, "spectral"),
        4: errors_by_size(results, tails, "Frobenius"),
    }


def gene_patterns(graphs: Mapping[str, np.ndarray]) -> Figure:
    names = (BASELINE, "TIGER", "gRankLasso", "gRankMCP")
    figure, row = panels(len(names))
    for axes, name in zip(row, names, strict=True):
        for shared, colour in ((True, "#0072b2"), (False, "#e69f00")):
            points = np.nonzero(graphs[name] & (graphs[BASELINE] == shared))
            label = "in the baseline" if shared else "not in the baseline"
            axes.scatter(*points, s=6, marker="s", linewidths=0, color=colour, label=label)
        axes.set(title=f"{name}: {graphs[name].sum() // 2} edges", xticks=[], yticks=[], aspect=1)
        axes.set(xlim=(-1, len(graphs[name])), ylim=(len(graphs[name]), -1))
    return add_legend(figure)


def save(figure: Figure, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    image = BytesIO()
    figure.savefig(image, format="png", dpi=100)
    Image.open(image).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        path, optimize=True
    )
