"""Imports run one way, from the command line down to the shared modules."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import inarow

ROOT = Path(inarow.__file__).parent
LAYERS = [
    {"__main__", "cli"},
    {"protocols", "web"},
    {"batch", "bench", "book", "bots", "review", "render.match", "render.review", "textbook"},
    {"__init__", "native", "reference"},
    {"errors", "game", "levels", "notation", "render", "results"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def part_of(module):
    return module if module in DEPTH else module.split(".")[0]


def statements(path):
    """The file's import statements, each with whether it runs when the file is loaded."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".py":  # In Cython, a statement's first name is enough.
        found = re.findall(r"^ *(from \S+ )?c?import[\s(]+([\w.]+)", text, re.MULTILINE)
        text = "\n".join(f"{source}import {name}" for source, name in found)
    tree = ast.parse(text)
    return [
        (node, node in tree.body) for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)
    ]


def module_of(name):
    """The module that holds a dotted name, relative to the package."""
    parts = name.split(".")[1:]
    while parts and not (ROOT.joinpath(*parts).is_dir() or any(ROOT.glob("/".join(parts) + ".p[xy]*"))):
        parts.pop()
    return ".".join(parts) or "__init__"


@pytest.fixture(scope="module")
def imports():
    """(importer, imported, at load time) for every import within the package."""
    found = set()
    for path in ROOT.rglob("*"):
        if path.suffix in (".py", ".pyx", ".pxd", ".pxi"):
            importer = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            for node, eager in statements(path):
                assert not getattr(node, "level", 0), f"{importer} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = [prefix + alias.name for alias in node.names]
                found |= {
                    (importer, module_of(name), eager) for name in names if name.split(".")[0] == "inarow"
                }
    assert ("native.engine", "native._prover", True) in found
    return found


@pytest.fixture(scope="module")
def uses(imports):
    """Pairs of parts, the first of which imports the second: directly, or through private helper modules."""
    pairs = {(part_of(importer), part_of(imported)) for importer, imported, _ in imports}
    for helper in {part for pair in pairs for part in pair} - DEPTH.keys():
        assert helper.startswith("_"), f"give {helper} its place in LAYERS"
        pairs |= {(user, used) for user, via in pairs if via == helper for by, used in pairs if by == helper}
    return {(user, used) for user, used in pairs if user in DEPTH and used in DEPTH}


def test_no_part_imports_from_a_layer_above(uses):
    assert {(user, used) for user, used in uses if DEPTH[used] < DEPTH[user]} == set()


def test_neither_backend_imports_the_other(uses):
    assert uses & {("native", "reference"), ("reference", "native"), ("reference", "__init__")} == set()


def test_there_is_no_cycle(imports):
    graph = TopologicalSorter()
    for importer, imported, eager in imports:
        if eager and importer != imported:
            graph.add(importer, imported)
    assert "game" in graph.static_order()  # It raises CycleError, naming the modules.


def test_solving_loads_no_other_library():
    code = """if True:
        import sys
        before = set(sys.modules)
        import inarow
        inarow.Engine().solve(inarow.Board("tictactoe"))
        print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [name for name in loaded.split() if "cython" not in name] == ["inarow"]
