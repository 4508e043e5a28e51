"""A Python function as a player, named as module:function or file.py:function."""

import os
import re
import shutil
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path
from types import ModuleType

from inarow.arena.referee import Player, own_traceback
from inarow.errors import OptionError, brief

_NAME = re.compile(r"(?P<module>[\w.-]+|.+\.py):(?P<function>[^\W\d][\w.]*)")
_folders = set[Path]()  # of the players loaded so far


def names_function(name: str) -> bool:
    """A command can end in the same way, and one whose program exists is a command."""
    return bool(_NAME.fullmatch(name)) and not shutil.which(name.split()[0])


def load_function(name: str) -> Player:
    function = load_named(name)
    if isinstance(function, type) or not callable(function):
        raise OptionError(f"{name} must be a function from a Board to a move, not {brief(function)}")
    return function


def load_named(name: str) -> object:
    """The module is looked for in the current folder first, as `python -m` does."""
    if not _NAME.fullmatch(name):
        raise OptionError(f"name a function as module:function or file.py:function, not {brief(name)}")
    source, _, path = name.rpartition(":")
    module = _imported(source)
    try:
        return reduce(getattr, path.split("."), module)
    except AttributeError:
        raise OptionError(f"{module!r} has no {path}") from None


def _imported(source: str) -> ModuleType:
    folder, name, file = Path.cwd(), source, Path(source).absolute()
    if source.endswith(".py"):
        if not file.is_file():
            raise OptionError(f"there is no file {source}")
        if "." in file.stem:
            raise OptionError(f"Python cannot import {source}, because its name has a second dot: rename it")
        folder, name = file.parent, file.stem
        _refuse_shared_modules(folder)
    if os.fspath(folder) not in sys.path:
        sys.path.insert(0, os.fspath(folder))  # It stays, for what the function imports when it is called.
    try:
        module = import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise OptionError(f"there is no module {name}, in {folder} or among those installed") from None
        raise OptionError(f"importing {source} failed:\n{own_traceback(error)}") from None
    if source.endswith(".py") and Path(getattr(module, "__file__", None) or "").resolve() != file.resolve():
        raise OptionError(f"{source} has the name of another module, {module!r}: rename it")
    _folders.add(folder.resolve())
    return module


def _refuse_shared_modules(folder: Path) -> None:
    """A process has one module of each name, so two versions of a bot would silently share their helpers."""
    for file in folder.glob("*.py"):
        loaded = getattr(sys.modules.get(file.stem), "__file__", None)
        if loaded and Path(loaded).resolve().parent in _folders - {folder.resolve()}:
            raise OptionError(
                f"{file} has the name of {loaded}, which another player imports: "
                "rename one, or run one player as a UGI program"
            )
