"""Runs the command line in this process."""

import io
from typing import NamedTuple

import pandas as pd

from grank.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def table(self):
        assert self.status == 0, self.err
        return pd.read_csv(io.StringIO(self.out), keep_default_na=False, dtype=NAMES_AS_TEXT)

    def error(self):
        """The one line that a failure prints, after any notes."""
        *notes, line = self.err.splitlines()
        assert self.status != 0
        assert self.out == ""
        assert line.startswith("grank: error: ")
        assert all(note.startswith("Note: ") for note in notes)
        return line


NAMES_AS_TEXT = {"source": str, "target": str}


def run(capsys, *words):
    try:
        status = main([str(word) for word in words])
    except SystemExit as stop:
        status = stop.code
    return Outcome(status, *capsys.readouterr())


def assert_edges(table, net):
    pd.testing.assert_frame_equal(table, net.edges(), rtol=1e-9, check_dtype=False)
