"""The manual's examples run as written, and its links lead somewhere."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def name(page):
    return page.name


def examples(page):
    """The page with all but its pycon blocks blanked out, so that a failure gives the page's line number."""
    text = page.read_text(encoding="utf-8")
    lines = [""] * (text.count("\n") + 1)
    for block in FENCED.finditer(text):
        assert block[1] == "pycon" or not block[2].startswith(">>>"), f"{page.name}: mark the block as pycon"
        if block[1] == "pycon":
            first, body = text.count("\n", 0, block.start(2)), block[2].splitlines()
            lines[first : first + len(body)] = body
    return "\n".join(lines)


@pytest.mark.parametrize("page", [page for page in PAGES if ">>> " in page.read_text("utf-8")], ids=name)
def test_examples(page, tmp_path, monkeypatch):
    """A page's examples share their variables, and run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        examples(page), {"__name__": "__main__"}, page.name, str(page), 0
    )
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    results = runner.run(test, out=report.append)
    missing = re.search(r"ModuleNotFoundError: No module named '(?!inarow)(\w+)'", "".join(report))
    if missing:
        pytest.skip(f"an example needs {missing[1]}")
    assert results.attempted
    assert not results.failed, "".join(report)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text(encoding="utf-8")))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
