"""SGF's syntax: the encoding that a file states, and each game's tree of nodes."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from inarow.errors import brief
from inarow.records._record import RecordError

_NAME = r"[A-Za-z0-9_]++"  # Renju programs have properties such as 5A.
START = re.compile(rf"\(\s*;\s*(?:;\s*)*+{_NAME}\s*\[")
MAX_NESTING = 1000  # Some editors open a variation for every move.

_TREE = re.compile(r"\(\s*;")
_VALUE = r"\[((?:[^\]\\]++|\\.)*+)\]"
_TOKEN = re.compile(rf"\s*+(?:([();])|({_NAME})((?:\s*+{_VALUE})++))", re.DOTALL)

# A root, as far as its CA. The bytes before that may be of any encoding, so they are not read as values.
_ROOT_WITH_CHARSET = re.compile(rb"\(\s*+;(?:(?!\(\s*+;).)*?(?<![A-Z])CA\s*+\[([ -Z_a-z]{1,40})\]", re.DOTALL)
# Programs name a standard, and write Windows' extension of it.
_EXTENSIONS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "big5": "cp950",
    "euc_kr": "cp949",
    "iso8859-1": "cp1252",
}
_ALIASES = {"windows-31j": "cp932", "x-sjis": "cp932", "x-gbk": "gbk"}

Properties = dict[str, list[str]]
"""The values of each property, by its short name."""


class Tree(NamedTuple):
    nodes: list[Properties]
    """In the file's order, so the main line comes first."""
    parents: list[int]
    """The index of each node's, or -1."""

    @property
    def main_line(self) -> list[Properties]:
        others = (index for index, parent in enumerate(self.parents) if parent != index - 1)
        return self.nodes[: next(others, None)]


def stated_encodings(content: bytes) -> Iterator[tuple[bytes, str | None]]:
    """The file in parts, each with the encoding that its first game states, if that is needed to read it."""
    # An editor that saves a file again with a byte-order mark leaves its CA as it was.
    roots = () if content.startswith(codecs.BOM_UTF8) else _ROOT_WITH_CHARSET.finditer(content)
    starts = [(0, None), *((root.start(), _codec(root[1].decode())) for root in roots), (len(content), None)]
    return ((content[start:end], codec) for (start, codec), (end, _) in pairwise(starts))


def _codec(charset: str) -> str | None:
    """None for what needs no statement, and for a name that SGF's own signs cannot have been written in."""
    charset, signs = charset.strip().lower(), r"(;C[\n+-])"
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(_ALIASES.get(charset, charset)).name
        if name not in ("ascii", "utf-8") and signs.encode().decode(name, "replace") == signs:
            return _EXTENSIONS.get(name, name)
    return None


def split(text: str) -> Iterator[Tree | RecordError]:
    """Each game. A fault of syntax ends the file."""
    at = 0
    while start := _TREE.search(text, at):
        tree, at, current, forks, sign = Tree([{}], [-1]), start.end(), 0, [-1], ";"
        while forks:
            token = _TOKEN.match(text, at)
            if not token or len(forks) > MAX_NESTING:
                yield _syntax_error(text, at, len(forks))
                return
            at, previous, sign, name = token.end(), sign, token[1], _short_name(token[2] or "")
            is_second_move = name in ("B", "W") and bool({"B", "W"} & tree.nodes[current].keys())
            if sign == ";" or is_second_move or (name and previous in ("(", ")")):  # A `;` may be left out.
                tree.parents.append(current)
                tree.nodes.append({})
                current = len(tree.nodes) - 1
            if sign == "(":
                forks.append(current)
            elif sign == ")":
                current = forks.pop()
            elif name:
                values = re.findall(_VALUE, token[3], re.DOTALL)
                tree.nodes[current].setdefault(name, []).extend(map(_unescaped, values))
        yield tree


def _short_name(name: str) -> str:
    """Up to FF[3], small letters are only for the eye: `SiZe` is SZ."""
    return name.upper() if len(name) <= 2 else re.sub("[a-z]", "", name)


def _unescaped(value: str) -> str:
    return re.sub(r"\\\n|\\(.)", r"\1", value).strip()


def _syntax_error(text: str, at: int, depth: int) -> RecordError:
    rest = text[at:].lstrip()
    line = text.count("\n", 0, len(text) - len(rest)) + 1
    if depth > MAX_NESTING:
        return RecordError(f"line {line}: variations may nest {MAX_NESTING:,} deep at most")
    if "]" not in rest and ")" not in rest:
        return RecordError("the file ends before the game does: it has been cut short")
    return RecordError(f"line {line}: {brief(rest[:21], 20)} is not SGF")
