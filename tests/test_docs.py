"""The Python in the documentation runs, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def read(name):
    return PAGES[name].read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in PAGES if BLOCK.search(read(name))])
def test_the_code_of_a_page_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    text, namespace = read(name), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        # Blank lines make a traceback point into the page.
        padding = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(padding + block[1], PAGES[name], "exec"), namespace)


@pytest.mark.parametrize("name", PAGES)
def test_the_links_of_a_page_lead_to_files(name):
    prose = re.sub(r"```.*?```|`.*?`", "", read(name), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
