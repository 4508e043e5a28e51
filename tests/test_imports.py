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
# Each part imports only from the lines below its own.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"arena", "learn"},
    {"bench", "protocols", "web"},
    {"_reports"},
    {"_datasets", "_matches", "book", "bots", "review", "textbook"},
    {"_analysis", "batch", "evidence", "records"},
    {"__init__", "_backends"},
    {"native", "reference"},
    {"_proofs"},
    {"_root"},
    {"_core"},
    {"_io", "levels", "notation", "render"},
    {"game"},
    {"_checks"},
    {"errors"},
    {"results"},
]
NATIVE_LAYERS = [
    {"__init__", "bulk", "measure"},
    {"engine"},
    {"prover"},
    {"board", "resources"},
    {"play"},
    {"minimax"},
    {"solve"},
    {"tt"},
    {"core"},
]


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
    assert ("native.engine", "native.solve.driver", True) in found
    return found


def upward(pairs, layers):
    """The imports between parts that do not run downwards. A part without a layer is a KeyError."""
    depth = {part: depth for depth, parts in enumerate(layers) for part in parts}
    parts = {(user.split(".")[0], used.split(".")[0]) for user, used in pairs}
    return {(user, used) for user, used in parts if depth[used] <= depth[user] and user != used}


def test_imports_run_downwards(imports):
    assert upward({(user, used) for user, used, _ in imports}, LAYERS) == set()


def test_imports_run_downwards_inside_native(imports):
    inside = [pair for *pair, _ in imports if all(name.split(".")[0] == "native" for name in pair)]
    names = [[name.partition(".")[2] or "__init__" for name in pair] for pair in inside]
    assert upward(names, NATIVE_LAYERS) == set()


def test_every_part_has_a_layer():
    for folder, layers in (ROOT, LAYERS), (ROOT / "native", NATIVE_LAYERS):
        packages = {path.parent.name for path in folder.glob("*/__init__.py")}
        assert packages | {path.stem for path in folder.glob("*.py")} == set().union(*layers)


def test_native_is_used_through_its_interfaces(imports):
    used = {used for user, used, _ in imports if used.startswith("native") and not user.startswith("native")}
    assert used == {"native", "native.bulk", "native.measure"}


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
