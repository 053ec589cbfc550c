"""The `grank` command."""

import os
import re
import sys
from collections.abc import Sequence

from grank._core import InputError, SolverError
from grank.cli.arguments import parse
lazy from grank.cli import commands  # Imports pandas, which --help does without.

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 1, 130, 141
# How the library's messages name an option, such as missing="drop".
_KEYWORD = r"""\b(missing|transform|method|symmetrize)=["'](\w+)["']"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A failure is one line on standard error."""
    try:
        args = parse(argv)
        getattr(commands, args.command)(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        print("grank: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except Exception as error:
        print("grank: error:", " ".join(_describe(error).split()), file=sys.stderr)
        return _FAILED
    return 0


def _describe(error: Exception) -> str:
    if isinstance(error, InputError | SolverError | ImportError):
        message = re.sub(r"np\.diff\(np\.log\(X\), axis=0\)", "--changes log", str(error))
        return re.sub(_KEYWORD, r"--\1 \2", message)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "out of memory. Use fewer rows or columns"
    return f"{type(error).__name__}: {error}"
