"""Saved networks: one .npz of plain arrays and a JSON header. docs/results.md has the format."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, BinaryIO

import numpy as np

from grank._columns import Columns
from grank._core import InputError, require_memory
from grank._data import Safeguards
from grank._files import PathLike, writing
from grank._network import Network
from grank._symmetrize import Edges
from grank._version import __version__
from grank.methods import BY_NAME

FORMAT = "grank.Network"
FORMAT_VERSION = 1

_PER_NODE = ("residual_variance", "lambdas", "duality_gap", "location", "scale")
_COLUMNS = ("starts", "indices", "coefficients", *_PER_NODE)
_EDGES = ("source", "target", "partial_correlation")
_VARIANCE = "conditional_variance"
_INTEGERS = ("starts", "indices", "source", "target")
_DETAIL = "details/"


def save(net: Network, path: PathLike) -> None:
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "library_version": __version__,
        "method": net.method.name,
        "method_options": asdict(net.method),
        "settings": dict(net.settings),
        "names": net.names,
        "notes": net.notes,
        "n_samples": net.n_samples,
        "details": list(net.details),
    }
    arrays: dict[str, Any] = {
        "header": np.array(json.dumps(header, default=_plain).encode()),
        **{name: getattr(net._columns, name) for name in _COLUMNS},
        **{name: getattr(net._edges, name) for name in _EDGES},
        _VARIANCE: net._conditional_variance,
        **{_DETAIL + name: values for name, values in net.details.items()},
    }
    with writing(path) as file:
        np.savez(file, **arrays)


def _plain(value: Any) -> Any:
    return asdict(value) if isinstance(value, Safeguards) else np.asarray(value).tolist()


def load(path: PathLike) -> Network:
    """Read what `Network.save` wrote. Nothing in the file is ever run.

    Raises:
        InputError: The file is damaged, is something else, or is in a newer format.
    """
    with open(path, "rb") as file:
        try:
            return _read(file)
        except InputError as error:
            raise InputError(f"cannot load {path}: {error}") from None
        except Exception as error:  # Damage reaches zipfile, zlib, NumPy and json in many ways.
            raise InputError(f"cannot load {path}: it is truncated or damaged ({error})") from error


def _read(file: BinaryIO) -> Network:
    if file.read(2) != b"PK":
        raise InputError("it is not a network that grank saved")
    file.seek(0)
    with np.load(file, allow_pickle=False) as archive:
        size = sum(member.file_size for member in archive.zip.infolist())
        require_memory(size, "it", "Load it on a larger machine.")
        header = _read_header(archive)
        arrays = {name: _typed(name, archive[name]) for name in archive if name != "header"}
    names, notes = _strings(header["names"]), _strings(header["notes"])
    _check_arrays(arrays, len(names))
    columns = Columns(
        **{name: arrays[name] for name in _COLUMNS},
        correlations=np.empty(0),
        details={name: arrays[_DETAIL + name] for name in header["details"]},
        notes=notes,
        n_samples=int(header["n_samples"]),
    )
    settings = dict(header["settings"])
    if isinstance(settings.get("safeguards"), dict):
        settings["safeguards"] = Safeguards(**settings["safeguards"])
    options = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in header["method_options"].items()
    }
    method = BY_NAME[header["method"]](**options)
    edges = Edges(*map(arrays.__getitem__, _EDGES))
    return Network(names, method, notes, settings, columns, edges, arrays[_VARIANCE])


def _read_header(archive: Mapping[str, Any]) -> dict[str, Any]:
    is_ours = "header" in archive and archive["header"].dtype.kind == "S"
    header: dict[str, Any] = json.loads(archive["header"].item()) if is_ours else {}
    if header.get("format") != FORMAT:
        raise InputError("it is not a network that grank saved")
    writer = f"grank {header['library_version']}"
    upgrade = f"which grank {__version__} does not know. Upgrade grank"
    if header["format_version"] > FORMAT_VERSION:
        raise InputError(f"{writer} wrote it in format {header['format_version']}, {upgrade}")
    if header["method"] not in BY_NAME:
        raise InputError(f"{writer} fitted it with the method {header['method']!r}, {upgrade}")
    return header


def _typed(name: str, values: Any) -> Any:
    return values.astype(np.intp if name in _INTEGERS else float, casting="same_kind", copy=False)


def _strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError("names and notes must be lists of text")
    return tuple(values)


def _check_arrays(arrays: Mapping[str, Any], d: int) -> None:
    """SciPy trusts the indices of a sparse matrix, so they are checked here."""
    starts, source, target = arrays["starts"], arrays["source"], arrays["target"]
    sizes = {"starts": d + 1, "indices": starts[-1], "coefficients": starts[-1]}
    sizes |= dict.fromkeys((*_PER_NODE, _VARIANCE), d) | dict.fromkeys(_EDGES, len(source))
    for name, size in sizes.items():
        if arrays[name].shape != (size,):
            raise ValueError(f"{name} has the shape {arrays[name].shape}, not ({size},)")
    valid = {
        "starts": (np.diff(starts) >= 0) & (starts[0] == 0),
        "indices": (arrays["indices"] >= 0) & (arrays["indices"] < d),
        "source": (source >= 0) & (source < target),
        "target": target < d,
        "partial_correlation": np.abs(arrays["partial_correlation"]) < 1,
        "residual_variance": arrays["residual_variance"] > 0,
        _VARIANCE: arrays[_VARIANCE] > 0,
    }
    for name, entries in valid.items():
        if not entries.all():
            raise ValueError(f"{name} has impossible values")
