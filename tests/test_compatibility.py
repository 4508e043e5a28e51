"""The two promises: programs written against a release keep working, and what they stored keeps opening.

Nothing in tests/stored may be changed or removed. A new public name, or a longer signature, gets a new line
in the latest interface file, and the old line stays.
"""

import ast
import dataclasses
import inspect
import pickle
import re
import shutil
from importlib import import_module
from pathlib import Path

import click
import pytest

from inarow import Board, Engine, Game, SearchStopped, batch, book, capi, evidence, reference
from inarow._core.compiled import read_capsule
from inarow.batch.runners import Runner
from inarow.cli import main
from tests.datasets.running import rows_of
from tests.pipes import run

STORED = Path(__file__).with_name("stored")
MODULES = [
    "",
    ".arena",
    ".batch",
    ".book",
    ".bots",
    ".evidence",
    ".learn",
    ".levels",
    ".notation",
    ".records",
    ".reference",
    ".review",
    ".textbook",
]
GAME = "connect:4x4:3"


def signature(function):
    found = inspect.signature(function)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in found.parameters.values()]
    return str(inspect.Signature([parameter for parameter in bare if parameter.name != "self"]))


def python_names():
    for module in (import_module(f"inarow{name}") for name in MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if not callable(value):
                yield f"{path} = {value!r}"
            elif not inspect.isclass(value):
                yield path + signature(value)
            else:
                yield from class_names(path, value)


def compiled_names():
    for name, capsule in capi.__pyx_capi__.items():
        yield f"cimport inarow.capi, version {capi.VERSION}: {name} is {read_capsule(capsule)[1]}"
    yield from (f"inarow.capi.Handle.{name}" for name in vars(capi.Handle) if name[0] != "_")


def class_names(path, cls):
    if issubclass(cls, Exception):
        yield f"{path} < {cls.__base__.__name__}"
        return
    yield path + ("" if cls is book.Book or getattr(cls, "_is_protocol", False) else signature(cls))
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    for name in {*dir(cls), *fields} - set(dir(tuple)):
        if not name.startswith("_"):
            value = getattr(cls, name, None)
            yield f"{path}.{name}" + (signature(value) if callable(value) else "")


def command_names(path, command):
    yield path
    for option in command.params:
        if isinstance(option, click.Option):
            choices = "|".join(getattr(option.type, "choices", ()))
            yield from (f"{path} {flag} {choices}".strip() for flag in option.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_names(f"{path} {name}", command.get_command(context, name))


def pinned():
    return {line for path in STORED.glob("interface*.txt") for line in path.read_text().splitlines()}


def parameters(text):
    """A signature's positional parameters in order, its keyword-only ones, and its stars, with defaults."""
    found = ast.parse(f"def f{re.sub('<[^>]*>', '...', text)}: ...").body[0].args
    names = [arg.arg for arg in found.posonlyargs + found.args]
    defaults = [None] * (len(names) - len(found.defaults)) + [*map(ast.unparse, found.defaults)]
    keywords = zip(found.kwonlyargs, found.kw_defaults, strict=True)
    return (
        list(zip(names, defaults, strict=True)),
        {(arg.arg, default and ast.unparse(default)) for arg, default in keywords},
        {star for star in ("vararg", "kwarg") if getattr(found, star)},
    )


def serves(now, then):
    """Does every use of the line `then` still work with the line `now`?"""
    if now == then:
        return True
    if then.startswith("$"):  # An option may gain choices.
        (flag, _, new), (old_flag, _, old) = now.rpartition(" "), then.rpartition(" ")
        return " -" in flag and flag == old_flag and set(old.split("|")) <= set(new.split("|"))
    name, bracket, _ = then.partition("(")
    if not bracket or not now.startswith(name + bracket):
        return False
    if name.endswith(" = "):  # A tuple may grow at its end.
        return now.startswith(then.removesuffix(")") + ",")
    (new, new_keywords, new_stars), (old, keywords, stars) = (parameters(x[len(name) :]) for x in (now, then))
    added = {*new[len(old) :], *new_keywords}
    return (
        new[: len(old)] == old
        and keywords <= added
        and stars <= new_stars
        and all(default is not None for _, default in added - keywords)
    )


@pytest.mark.parametrize(
    ("now", "kept"),
    [
        ("f(a, b=1, c=2, *, d=3, e=4)", True),
        ("f(a, b=1, d=3)", True),
        ("f(a, b=1, *, d=3, e)", False),
        ("f(a, c=2, b=1, *, d=3)", False),
        ("f(a, *, b=1, d=3)", False),
        ("f(a, b=2, *, d=3)", False),
        ("f(a, b=1)", False),
        ("g(a, b=1, *, d=3)", False),
    ],
)
def test_a_signature_may_only_grow(now, kept):
    assert serves(now, "f(a, b=1, *, d=3)") == kept


def test_choices_and_tuples_may_only_grow():
    choices = [serves(f"$ x --y {each}", "$ x --y a|b") for each in ("a|b|c", "a", "a|c")]
    tuples = [serves(f"X = {each}", "X = (1, 2)") for each in ((1, 2, 3), (1,), (2, 1), (1, 23))]
    assert (choices, tuples) == ([True, False, False], [True, False, False, False])


def test_the_public_names_signatures_commands_and_options():
    current = {*python_names(), *compiled_names(), *command_names("$ inarow", main)}
    released = {line for line in pinned() if not line.startswith("/api")}
    assert [line for line in released - current if not any(serves(now, line) for now in current)] == []


def route_names():
    pytest.importorskip("fastapi", reason="the web extra is not installed")
    from inarow import Engine
    from inarow.web.app import create_app
    from inarow.web.service import ServerSettings

    schema = create_app(ServerSettings(Engine, "connect4", 1, 1, 1.0)).openapi()

    def fields(part):
        name = part["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return schema["components"]["schemas"][name]["properties"]

    for path, methods in schema["paths"].items():
        for method, call in methods.items():
            if "requestBody" in call:
                yield from (f"{path} {method} takes {field}" for field in fields(call["requestBody"]))
            yield from (f"{path} {method} gives {field}" for field in fields(call["responses"]["200"]))


def test_the_routes_and_their_fields():
    assert set(route_names()) >= {line for line in pinned() if line.startswith("/api")}


@pytest.mark.parametrize(("name", "game"), [("v1-gravity.book", GAME), ("v1-free.book", "tictactoe")])
def test_a_version_1_book(name, game):
    stored = book.load(STORED / name)
    assert (stored.game, stored.depth) == (Game.parse(game), 3)
    assert book.verify(stored, sample=None) == book.counts(stored)[3].stored


def test_a_version_2_book_and_pickles_of_both_kinds():
    stored = book.load(STORED / "v2-gravity.book")
    pickled = pickle.loads((STORED / "v2-books.pickle").read_bytes())
    assert [each.version for each in (stored, *pickled)] == [2, 1, 2]
    for each in stored, *pickled:
        assert all(each.get(key) == score for key, score in book.load(STORED / "v1-gravity.book").items())


def test_a_version_1_resume_file_of_a_book(tmp_path):
    shutil.copy(STORED / "v1.book.resume", tmp_path)
    reports = []
    built = book.build(GAME, 3, tmp_path / "v1.book", progress=lambda *report: reports.append(report))
    assert reports[0] == (10, 26)
    assert built == book.load(STORED / "v1-gravity.book")


def test_a_version_1_resume_file_of_labels(tmp_path, monkeypatch):
    shutil.copy(STORED / "v1.csv.resume", tmp_path)
    expected = batch.analyse(GAME, ["1", "12", "22", "123"]).tolist()
    real, solved = Runner.run, []
    monkeypatch.setattr(Runner, "run", lambda *given: (solved.extend(given[2]), real(*given)))
    assert (
        run(
            "label", STORED / "v1-moves.txt", "-o", tmp_path / "v1.csv", "--game", GAME, "--per-move"
        ).exit_code
        == 0
    )
    assert solved == [2, 3]
    assert [list(map(int, row[2:])) for row in rows_of(tmp_path / "v1.csv")[1:]] == expected


def test_a_pickled_board_and_game():
    game, board = pickle.loads((STORED / "v1.pickle").read_bytes())
    assert (game, board, board.moves) == (Game(9, 7), Board("connect4", "4453"), (3, 3, 4, 2))
    assert board.key == 0x14F1970AFCCE0


def test_a_pickled_book_and_engines():
    stored, *engines, board = pickle.loads((STORED / "v1-book-and-engines.pickle").read_bytes())
    assert stored == book.load(STORED / "v1-gravity.book")
    assert [type(each) for each in engines] == [Engine, reference.Engine]
    assert [each.solve(Board(GAME)).score for each in engines] == [stored.score(Board(GAME))] * 2
    assert (type(board), board.moves) == (reference.Board, (4,))


def test_a_version_1_resume_file_of_a_solve(tmp_path):
    path, board = shutil.copy(STORED / "v1-solve.resume", tmp_path), Board("connect:4x4")
    with pytest.warns(UserWarning, match="table entries"), pytest.raises(SearchStopped) as stop:
        reference.Engine().solve(board, resume=path, time=0)
    assert (stop.value.lower, stop.value.upper) == (-2, 6)
    with pytest.warns(UserWarning, match="table entries"):
        assert Engine().solve(board, resume=path).score == 0


def test_version_1_evidence():
    report = evidence.check(STORED / "v1-evidence.jsonl", sample=None)
    assert (report.evidence.board, report.evidence.score) == (Board("connect:4x4"), 0)
    assert report.confirmed == 9
