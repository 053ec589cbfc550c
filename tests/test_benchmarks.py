"""The commands that the manual gives for its figures can start."""

import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.py")))
def test_a_benchmark_finds_its_imports(name):
    # The peer is not among the test dependencies.
    code = f"import sys; sys.modules['pyhuge'] = type(sys)('pyhuge'); import {name}"
    done = subprocess.run([sys.executable, "-c", code], cwd=FOLDER, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
