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
# A part imports from its own tier, without circles, and from those below.
TIERS = [
    {"__main__", "bench", "cli", "protocols", "web"},
    {"_datasets", "arena", "batch", "book", "bots", "evidence", "learn", "records", "review", "textbook"},
    {"__init__", "_backends", "_proofs", "capi", "native", "reference"},
    {"_checks", "_core", "_io", "checker", "errors", "game", "levels", "notation", "render", "results"},
]
NATIVE_LAYERS = [
    {"__init__", "bulk", "mcts", "measure"},
    {"engine"},
    {"prover"},
    {"board", "resources"},
    {"root"},
    {"play"},
    {"minimax"},
    {"solve"},
    {"tt"},
    {"core"},
]


def statements(path):
    """The file's import statements."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".py":  # In Cython, a statement's first name is enough.
        found = re.findall(r"^ *(from \S+ )?c?import[\s(]+([\w.]+)", text, re.MULTILINE)
        text = "\n".join(f"{source}import {name}" for source, name in found)
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Import | ast.ImportFrom)]


def module_of(name):
    """The module that holds a dotted name, relative to the package."""
    parts = name.split(".")[1:]
    while parts and not (ROOT.joinpath(*parts).is_dir() or any(ROOT.glob("/".join(parts) + ".p[xy]*"))):
        parts.pop()
    return ".".join(parts) or "__init__"


@pytest.fixture(scope="module")
def imported_names():
    """(importer, dotted name) for every import within the package."""
    found = set()
    for path in ROOT.rglob("*"):
        if path.suffix in (".py", ".pyx", ".pxd", ".pxi"):
            importer = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            for node in statements(path):
                assert not getattr(node, "level", 0), f"{importer} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = [prefix + alias.name for alias in node.names]
                found |= {(importer, name) for name in names if name.split(".")[0] == "inarow"}
    return found


@pytest.fixture(scope="module")
def imports(imported_names):
    """(importer, imported module) for each of those."""
    found = {(importer, module_of(name)) for importer, name in imported_names}
    assert ("native.engine", "native.solve.driver") in found
    return found


def between_parts(pairs):
    parts = {(user.split(".")[0], used.split(".")[0]) for user, used in pairs}
    return {(user, used) for user, used in parts if user != used}


def depths(layers):
    return {part: depth for depth, parts in enumerate(layers) for part in parts}


def in_order(pairs):
    """It raises CycleError, which names the circle."""
    graph = TopologicalSorter()
    for user, used in pairs:
        graph.add(user, used)
    return [*graph.static_order()]


def test_no_part_imports_from_a_higher_tier(imports):
    tier = depths(TIERS)
    assert {(user, used) for user, used in between_parts(imports) if tier[used] < tier[user]} == set()


def test_imports_run_downwards_inside_native(imports):
    inside = [pair for pair in imports if all(name.split(".")[0] == "native" for name in pair)]
    parts = between_parts([name.partition(".")[2] or "__init__" for name in pair] for pair in inside)
    depth = depths(NATIVE_LAYERS)
    assert {(user, used) for user, used in parts if depth[used] <= depth[user]} == set()


def test_every_part_has_its_place():
    for folder, layers in (ROOT, TIERS), (ROOT / "native", NATIVE_LAYERS):
        packages = {path.parent.name for path in folder.glob("*/__init__.py")}
        assert packages | {
            path.stem for path in folder.glob("*.py*") if path.suffix != ".pyi"
        } == set().union(*layers)


def test_native_is_used_through_its_interfaces(imports):
    inside = "native", "capi"  # The second is native's interface for compiled code.
    used = {used for user, used in imports if used.startswith("native") and not user.startswith(inside)}
    assert used == {"native", "native.bulk", "native.mcts", "native.measure"}


def test_no_part_imports_what_is_private_to_another(imported_names):
    """A private part such as `_core` is open to all the others. An underscore inside a part is not."""
    private = {(user, name) for user, name in imported_names if "._" in name.removeprefix("inarow.")}
    assert ("arena", "inarow.arena._results.Rating") in private
    assert {(user, name) for user, name in private if user.split(".")[0] != name.split(".")[1]} == set()


def test_there_is_no_circle_of_parts(imports):
    assert "game" in in_order(between_parts(imports))


def test_there_is_no_circle_of_modules(imports):
    """Imports inside functions, and those for annotations alone, count too."""
    assert "game" in in_order((user, used) for user, used in imports if user != used)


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
