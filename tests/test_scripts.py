"""The scripts in benchmarks/ and fitting/ are too slow to run here, but must keep up with the source."""

import ast
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
SCRIPTS = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("fitting/*.py")]


def test_every_name_that_a_script_imports_from_the_package_exists():
    imports = [
        (script.name, node.module, alias.name)
        for script in SCRIPTS
        for node in ast.parse(script.read_bytes()).body
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "inarow"
        for alias in node.names
    ]
    assert len(imports) > 100
    for script, module, name in imports:
        assert hasattr(import_module(module), name) or import_module(f"{module}.{name}"), script


def test_the_solver_still_has_each_technique_that_the_benchmark_takes_out(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    source = "".join(path.read_text() for path in ROOT.glob("src/inarow/native/solve/gravity/*.pxi"))
    assert [name for name, (old, _) in import_module("techniques").EDITS.items() if old not in source] == []
