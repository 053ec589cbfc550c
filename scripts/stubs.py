"""Writes python/grank/_core.pyi from the installed extension. With --check, only compares them."""

import subprocess
import sys
import tempfile
from difflib import unified_diff
from pathlib import Path

import pybind11_stubgen

from grank import _core

STUB = Path(__file__).resolve().parents[1] / "python" / "grank" / "_core.pyi"
HEADER = "# Written by scripts/stubs.py. Do not edit.\n"


def generate() -> str:
    # The errors call themselves grank's, and a stub that imported them from there would be a cycle.
    _core.InputError.__module__ = _core.SolverError.__module__ = _core.__name__
    with tempfile.TemporaryDirectory() as folder:
        pybind11_stubgen.main([_core.__name__, "--exit-code", "--output-dir", folder])
        text = Path(folder, "grank", STUB.name).read_text()
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(STUB)]
    return subprocess.check_output(formatter, input=HEADER + text, text=True)


if sys.argv[1:] != ["--check"]:
    STUB.write_text(generate())
elif changes := "".join(
    unified_diff(STUB.read_text().splitlines(True), generate().splitlines(True))
):
    sys.exit(f"{changes}\n{STUB.name} is out of date; run: python scripts/stubs.py")
