"""The manual's examples run as written, and its links lead somewhere."""

import ast
import doctest
import inspect
import re
from importlib import import_module
from importlib.util import find_spec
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
    missing, absent = set(), set()  # libraries that are not installed, and the names that depend on them
    for example in test.examples:
        nodes = list(ast.walk(statement := ast.parse(example.source).body[0]))
        used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        missing |= (needed := {module for module in imported(nodes) if not find_spec(module)})
        if needed or absent & used:
            example.options[doctest.SKIP] = True
            absent |= bound(statement)
        else:
            absent -= bound(statement)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    results = runner.run(test, out=report.append)
    assert results.attempted
    assert not results.failed, "".join(report)
    if missing:
        pytest.skip(f"the other examples pass, but some need {' and '.join(sorted(missing))}")


def bound(statement):
    """The names that it leaves for later examples."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    nodes = list(ast.walk(statement))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}


def imported(nodes):
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return [name.split(".")[0] for name in plain + [n.module for n in nodes if isinstance(n, ast.ImportFrom)]]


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


def public_objects():
    for module in map(
        import_module, re.findall(r"^::: (.*)", (ROOT / "docs/reference.md").read_text(), re.M)
    ):
        yield module.__name__, module
        for name in module.__all__:
            if callable(found := getattr(module, name)):
                yield f"{module.__name__}.{name}", found
            for member, value in inspect.getmembers(found) if inspect.isclass(found) else ():
                is_code = callable(value) or isinstance(value, property) or inspect.isgetsetdescriptor(value)
                if is_code and not member.startswith("_") and not hasattr(Exception, member):
                    yield f"{name}.{member}", value


def test_every_public_name_has_a_docstring():
    texts = {name: inspect.getdoc(found) or "" for name, found in public_objects()}
    assert {"inarow.batch.solve", "Engine.play", "Board.winner"} <= texts.keys()
    # A dataclass without a docstring gets its signature as one.
    assert [name for name, text in texts.items() if not text or text.endswith(")")] == []
