"""Optional dependencies, imported on first use."""

import importlib
from types import ModuleType


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs {module.partition('.')[0]}, which is not installed. "
            f'In a clone of grank, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error
