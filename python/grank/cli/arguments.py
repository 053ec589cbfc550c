"""The commands and their options."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from typing import Any, NoReturn

from grank._data import MISSING, TRANSFORMS
from grank._symmetrize import RULES
from grank._version import __version__
from grank.methods import BY_NAME
from grank.simulate import KINDS

_TABLES = ".csv, .tsv (either with .gz), .xlsx or .parquet"


def _several(metavar: str = "NAME") -> dict[str, Any]:
    return {"nargs": "+", "action": "extend", "metavar": metavar, "default": []}


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"grank: error: {message} (see {self.prog} --help)\n")


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = _Parser(prog="grank", description="Networks of conditional dependence from a table.")
    parser.add_argument("--version", action="version", version=f"grank {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, add_options, purpose in (
        ("fit", _add_fit, "learn a network and write its edges"),
        ("test", _add_test, "give every pair an interval, a p-value and a q-value"),
        ("simulate", _add_simulate, "write a sample from a known graph"),
    ):
        usage = f"grank {name} {'KIND' if name == 'simulate' else 'TABLE'} [options]"
        add_options(commands.add_parser(name, help=purpose, description=purpose, usage=usage))
    words = sys.argv[1:] if argv is None else argv
    return parser.parse_args(words or ["--help"])


def _add_fit(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--edges", metavar="FILE", help=f"{_TABLES}; by default CSV on standard output")
    add("--graphml", metavar="FILE", help="the graph, for Cytoscape or Gephi")
    add("--precision", metavar="FILE", help="the dense precision matrix, as a table or .npy")
    add("--plot", metavar="FILE", help="a picture: .png, .svg or .pdf")
    add("--plot-kind", choices=("graph", "matrix"), default="graph")
    add("--groups", metavar="FILE", help="colours the picture: a table of names, then groups")
    add("--save", metavar="FILE", help="an .npz for grank.load")
    add = parser.add_argument_group("method").add_argument
    add("--method", choices=BY_NAME, default="rank_lasso", metavar="NAME", help=", ".join(BY_NAME))
    add("--option", **_several("NAME=VALUE"), help="of the method, as in alpha=0.05")
    add("--symmetrize", choices=RULES, default="min_magnitude")
    add("--forbidden", metavar="FILE", help="a table of source and target: never an edge")
    add("--required", metavar="FILE", help="likewise: never penalised")
    add("--no-standardize", dest="standardize", action="store_false", help="penalise raw units")
    add("--scheduler", metavar="ADDRESS", help="fit on this Dask cluster")
    _add_table(parser)


def _add_test(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--edges", metavar="FILE", help=f"{_TABLES}; by default CSV on standard output")
    add("--alpha", type=float, default=0.05, help="the intervals cover 1 - ALPHA (default 0.05)")
    add("--fdr", type=float, metavar="Q", help="write only the pairs with a q-value up to Q")
    _add_table(parser)


def _add_table(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help=f"{_TABLES}, or .npy; - is standard input")
    add = parser.add_argument_group("variables").add_argument
    add("--transpose", action="store_true", help="the variables are in rows, as genes often are")
    add("--columns", **_several(), help="use only these variables; * and ? are wildcards")
    add("--exclude", **_several(), help="leave out these columns, or the rows with these labels")
    add("--keep", **_several(), help="use these columns although they look like an index")
    add("--covariates", **_several(), help="adjust for these columns, which are not nodes")
    add("--covariates-from", metavar="FILE", help="a table of covariates, a row an observation")
    add = parser.add_argument_group("the file's layout, where it is not evident").add_argument
    add("--header", action=BooleanOptionalAction, help="the first row names the columns")
    add("--row-names", action=BooleanOptionalAction, help="the first column labels the rows")
    add("--skip-rows", type=int, default=0, metavar="N", help="lines above the header")
    add("--sep", metavar="CHAR", help="the separator: a character, 'tab' or 'space'")
    add("--decimal", choices=(".", ","), metavar="CHAR", help="the decimal mark")
    add("--thousands", metavar="CHAR", help="the mark between thousands")
    add("--na", **_several("TEXT"), help="more spellings of a missing value")
    add("--encoding", default="utf-8-sig", help="such as cp1252 or utf-16 (default UTF-8)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add = parser.add_argument_group("data").add_argument
    add("--missing", choices=MISSING, default="error")
    add("--changes", choices=("plain", "log"), help="use row-to-row changes; log gives returns")
    add("--transform", choices=TRANSFORMS[1:])
    add("--no-safeguards", dest="safeguards", action="store_false", help="turn all three off")
    for safeguard in ("outliers", "ties", "serial"):
        add(f"--{safeguard}", choices=("auto", "on", "off"), help="a safeguard (default auto)")
    add = parser.add_argument_group("running").add_argument
    add("--seed", type=int, default=0)
    add("--threads", type=int, metavar="N", help="by default every core")
    add("-q", "--quiet", action="store_true", help="print only notes and errors")


def _add_simulate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=KINDS, nargs="?", default="random")
    add("-n", "--rows", type=int, default=200, help="observations (default 200)")
    add("-d", "--nodes", type=int, default=50, help="variables (default 50)")
    add("--df", type=float, help="multivariate t with these degrees of freedom, not Gaussian")
    add("--weight", type=float, nargs="+", metavar="W", help="of an edge, or a range: LOW HIGH")
    add("--probability", type=float, metavar="P", help="of an edge, for random and cluster")
    add("--bandwidth", type=int, metavar="K", help="for band")
    add("--tau", type=float, help="the scale of the second half of the nodes")
    add("--seed", type=int, default=0)
    add("-o", "--output", metavar="FILE", help=f"{_TABLES}, or .npy; by default standard output")
    add("--edges", metavar="FILE", help="the true edges, with their partial correlations")
