"""What each command does."""

import sys
import warnings
from argparse import Namespace
from ast import literal_eval
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

import grank
from grank._checks import check_choice
from grank._core import InputError
from grank._extras import import_extra
from grank._files import writing
from grank._network import Network, pair_frame
from grank.cli.inputs import load, load_names
from grank.cli.outputs import check_paths, check_table_format, write_table
from grank.cli.reading import note
from grank.methods import BY_NAME, Method
lazy from grank._plot import figure_options

_MODES: dict[str, Any] = {"auto": "auto", "on": True, "off": False}


def fit(args: Namespace) -> None:
    _check_fit_outputs(args)
    method = _method(args.method, args.option)
    X, covariates = load(args)
    forbidden, required, groups = (
        load_names(path, args.encoding, X.columns.tolist())
        for path in (args.forbidden, args.required, args.groups)
    )
    if groups and dict(groups).keys().isdisjoint(X.columns):
        raise InputError("the first column of --groups names none of the table's columns")
    with _cluster(args.scheduler) as executor:
        net = grank.fit(
            X,
            method,
            symmetrize=args.symmetrize,
            standardize=args.standardize,
            covariates=covariates,
            forbidden=forbidden,
            required=required,
            executor=executor,
            **_data_options(args),
        )
    if args.quiet:
        for sentence in net.notes:
            note(sentence)
    else:
        print(net.summary(), file=sys.stderr)
    if args.save:
        net.save(args.save)
    if args.graphml:
        net.to_graphml(args.graphml)
    if args.precision:
        matrix = pd.DataFrame(net.precision, columns=list(net.names))
        matrix.insert(0, "", net.names)
        write_table(matrix, args.precision)
    if args.plot:
        _draw(net, args.plot, args.plot_kind, groups)
    write_table(net.edges(), args.edges)  # Last, since the reader of a pipe may leave early.


def test(args: Namespace) -> None:
    check_paths({"--edges": args.edges}, [args.table, args.covariates_from])
    check_table_format("--edges", args.edges)
    if args.fdr is not None and not 0 < args.fdr <= 1:
        raise InputError(f"--fdr must be above 0 and at most 1, not {args.fdr}")
    X, covariates = load(args)
    tests = grank.edge_tests(X, alpha=args.alpha, covariates=covariates, **_data_options(args))
    level = args.fdr or 0.05
    found = tests[tests["q_value"] <= level]
    if not args.quiet:
        print(f"{len(found)} of {len(tests)} pairs have a q-value up to {level}", file=sys.stderr)
    for sentence in tests.attrs["notes"]:
        note(sentence)
    write_table(tests if args.fdr is None else found, args.edges)


def simulate(args: Namespace) -> None:
    check_paths({"--output": args.output, "--edges": args.edges}, [])
    check_table_format("--output", args.output, is_matrix=True)
    check_table_format("--edges", args.edges)
    if args.edges == "-" and args.output in (None, "-"):
        raise InputError("the sample and the edges cannot both go to standard output")
    shape = {name: getattr(args, name) for name in ("weight", "probability", "bandwidth", "tau")}
    given = {name: value for name, value in shape.items() if value is not None}
    precision = grank.simulate.precision(args.kind, args.nodes, args.seed, **given)
    sample = grank.simulate.sample(precision, args.rows, args.df, args.seed)
    names = tuple(f"x{j}" for j in range(args.nodes))
    if args.edges:
        source, target = np.nonzero(np.triu(precision, 1))
        root = np.sqrt(np.diag(precision))
        partial = -precision[source, target] / (root[source] * root[target])
        write_table(pair_frame(names, source, target, partial_correlation=partial), args.edges)
    write_table(pd.DataFrame(sample, columns=list(names)), args.output)


def _check_fit_outputs(args: Namespace) -> None:
    outputs = ("edges", "graphml", "precision", "plot", "save")
    check_paths(
        {f"--{name}": getattr(args, name) for name in outputs},
        [args.table, args.covariates_from, args.forbidden, args.required, args.groups],
    )
    check_table_format("--edges", args.edges)
    check_table_format("--precision", args.precision, is_matrix=True)
    if args.graphml:
        import_extra("networkx", "networkx")
    if args.plot:
        import_extra("matplotlib", "plot")
        endings = (".png", ".svg", ".pdf", ".eps", ".jpg", ".jpeg", ".tif", ".tiff")
        check_choice("the ending of --plot", Path(args.plot).suffix.lower(), endings)
    elif args.groups:
        raise InputError("--groups colours a picture, so it needs --plot")


def _method(name: str, settings: list[str]) -> Method:
    known = [field.name for field in fields(BY_NAME[name])]
    options = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if key not in known or not equals:
            takes = ", ".join(f"{option}=VALUE" for option in known) or "no options"
            raise InputError(f"--option {setting}: {name} takes {takes}")
        try:
            value = literal_eval(text.capitalize())  # So true is True.
        except ValueError, SyntaxError:
            value = text
        is_list = isinstance(getattr(BY_NAME[name], key), tuple)
        options[key] = (value,) if is_list and np.isscalar(value) else value
    return BY_NAME[name](**options)


def _data_options(args: Namespace) -> dict[str, Any]:
    default = "auto" if args.safeguards else "off"
    modes = [_MODES[mode or default] for mode in (args.outliers, args.ties, args.serial)]
    return {
        "safeguards": grank.Safeguards(*modes),
        "missing": args.missing,
        "transform": args.transform,
        "seed": args.seed,
        "threads": args.threads,
        "progress": False if args.quiet else "auto",
    }


def _cluster(address: str | None) -> AbstractContextManager[Any]:
    if address is None:
        return nullcontext()
    client: AbstractContextManager[Any] = import_extra("distributed", "dask").Client(address)
    return client


def _draw(net: Network, path: str, kind: Any, groups: list[tuple[str, str]] | None) -> None:
    figure = Figure(**figure_options(net))
    known = dict.fromkeys(net.names, "") | dict(groups or ())
    by_name = {name: group or "(no group)" for name, group in known.items()}
    with warnings.catch_warnings(record=True) as caught, writing(path) as file:
        net.plot(kind, ax=figure.add_subplot(), groups=by_name if groups else None)
        figure.savefig(file, format=Path(path).suffix.lower()[1:], dpi=150)
    if caught:  # Such as one for each character that the font lacks.
        note(f"The picture may have flaws: {caught[0].message}")
