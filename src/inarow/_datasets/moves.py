"""Moves as people and their programs write them: in a cell of a table, or in a line with a known score."""

import re
import unicodedata
from contextlib import suppress
from typing import Any

from inarow._core.diagrams import diagram_word, is_diagram
from inarow._datasets.cells import is_fen, parse_list
from inarow._datasets.rows import ABSENT, DatasetError, is_missing
from inarow.errors import InputError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_moves, parse_moves, unnumbered

PADDING = ("", "-", "nan", "na", "n/a", "null", "none")
"""What stands after the last move, in a table with a cell for each."""
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|DIV/0|NULL)!|##+$)")
_FIELD = re.compile(r'=?"[^"]*"|[\[(][^\])]*[\])]|[^\s,;"\']+')
# Notations with separators inside them, and then perhaps a known score.
_FEN_LINE = re.compile(r'\s*"?([\w.]*+/[\w./]*+(?:[ :][xory]\b)?)"?(?:[\s,;]++([+-]?[0-9]{1,9}))?\s*', re.I)
_POINTS_LINE = re.compile(r"\s*([0-9]++,[0-9]++(?: ++[0-9]++,[0-9]++)++)(?:\s++([+-]?[0-9]{1,9}))?\s*")
# One move in quotes, or as the float that a data frame makes of it in a column with gaps.
_SINGLE_MOVE = re.compile(r'"([a-z]?[0-9]{0,2})"|(?<![0-9.])([0-9]{1,2})\.0(?![0-9])', re.I)
_FRACTION = re.compile(
    r"[+-]?[0-9]{0,9}([.,][0-9]{0,20}[1-9]0*(e-[0-9]+)?|[0-9]e-[0-9]+|[0-9.,]{1,9}%)", re.I
)
_SCORE = re.compile(r"([+-]?[0-9]{1,9})([.,]0*)?")
_EXPONENT = re.compile(r"([0-9])[.,]([0-9]+)e\+?([0-9]{1,3})", re.IGNORECASE)
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?e\+?[0-9]+|[0-9]{16,}[.,]0+", re.IGNORECASE)
_THOUSANDS = re.compile(r"[0-9]{1,3}([,.' ])[0-9]{3}(\1[0-9]{3})*")


def plain(text: str) -> str:
    """Undoes what word processors do to spaces, digits, quotes and minus signs."""
    if text.isascii():
        return text
    text = re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text))
    return re.sub("[\u2018-\u201f]", '"', re.sub("[\u200b-\u200f\u2060\ufeff]", "", text))


def score_in(value: object) -> int | None:
    found = _SCORE.fullmatch(plain(str(value)).strip(" '\""))
    return int(found[1]) if found else None


def is_fraction(value: object) -> bool:
    """Is it a number that is no whole one, and so neither moves nor a score? `4.453` may be 4453."""
    text = plain(str(value)).strip()
    return bool(_FRACTION.fullmatch(text)) and (text[0] == "0" or not _THOUSANDS.fullmatch(text))


def best_score(game: Game) -> int:
    return game.win_score(2 * game.k - 1)


def one_word(game: Game, text: str, base: int) -> str:
    """The moves as a word that reads back the same, in the writer's own notation where that allows it."""
    if is_fen(game, text):
        return ":".join(text.replace(":", " ").split()[:2])
    if is_diagram(text):
        board = Board.from_text(game, text, base=base)
        return diagram_word(game, board.cells, board.turn)
    word = "".join(unnumbered(text).lower().replace(",", " ").split())
    is_ambiguous = word in ("", "start") or (word.isdigit() and game.width + base > 10)
    if is_ambiguous or (word[0].isdigit() and not game.gravity):
        return format_moves(game, parse_moves(game, text, base=base), base=base)
    return word


def moves_in(game: Game, value: Any, base: int) -> str:
    """A cell's moves or FEN, as text that `Board` reads. Numbers in a list count from 0, as in Python."""
    if isinstance(value, str):
        value = plain(value).strip()
        if fault := SPREADSHEET_ERROR.match(value):
            raise DatasetError(f"a cell holds the spreadsheet error {fault[0]}")
        if value.startswith(("[", "(", "array(")):
            value = parse_list(value)
    if isinstance(value, list):
        names = value and all(isinstance(move, str) for move in value)
        if names and not _are_moves(game, value, base, spaced=False):
            raise DatasetError("a list holds single moves: give each position a record of its own")
        return " ".join(value) if names else format_moves(game, Board(game, value).moves, base=base)
    if isinstance(value, dict):
        raise DatasetError('the moves are an object: pandas should save with orient="records"')
    text = "" if is_missing(value) else str(value).partition(" #")[0].strip(" ='\"")
    if not text or (text.lower() in ("nan", "na", "n/a", "null") and game.width < 14):
        raise DatasetError("the moves are missing: the empty board is `start`")
    if not game.gravity or "/" in text:
        return text
    if (whole := _EXPONENT.fullmatch(text)) and len(whole[2]) == int(whole[3]) < 15:  # It has every digit.
        return whole[1] + whole[2]
    if _ROUNDED.fullmatch(text):
        raise DatasetError(f"{brief(text)} has been rounded, as a number: the column of moves must be text")
    text = re.sub(r"(?<=[0-9])[.,]0+$" if base else r"(?<=[0-9])\.0{1,2}$", "", text)
    if game.width + base <= 10 and _THOUSANDS.fullmatch(text) and not (text.endswith("000") and not base):
        return re.sub("[^0-9]", "", text)
    if "," in text and not _are_moves(game, text.replace(",", " ").split(), base, spaced=False):
        raise DatasetError(f"the comma in {brief(text)} may be a decimal one: write the moves as one word")
    return text


def joined_moves(game: Game, values: list[Any], base: int) -> str:
    """The moves of a row that has a cell for each."""
    texts = ["" if value is ABSENT else plain(str(value)).strip().lower() for value in values]
    while texts and texts[-1] in PADDING:
        texts.pop()
    moves = [text.removesuffix(".0") for text in texts]
    if moves and not _are_moves(game, moves, base, spaced=False):
        raise DatasetError(f"the cells {brief(texts)} are not one move each")
    return " ".join(moves) or "start"


def is_moves(game: Game, value: Any, base: int) -> bool:
    with suppress(InputError):
        text = moves_in(game, value, base)
        if is_fen(game, text) or ("\n" in text and is_diagram(text)):
            Board.from_diagram(game, text)
        else:
            Board(game, text, base=base)
        return True
    return False


def split_line(game: Game, text: str, base: int, scored: bool | None) -> tuple[str, int | None, str | None]:
    """A line's moves, its known score, and any doubt about which is which.

    `scored` expects a score, which settles that `4 4 5 3 2` ends in one. None says that there is none.
    """
    if (bare := unnumbered(text)) != text:  # Numbers say that every field is a move.
        return one_word(game, " ".join(bare.split()), base), None, None
    found = _FEN_LINE.fullmatch(text) or (not game.gravity and _POINTS_LINE.fullmatch(text))
    if found and not (found[2] and scored is None):
        return one_word(game, found[1], base), score_in(found[2]), None
    *fields, last = _FIELD.findall(text) or [""]
    score = None if scored is None or not fields else score_in(last)
    if score is None or (len(fields) > 1 and not scored and not _stands_apart(game, text, fields, last)):
        fields, score = [*fields, last], None
    gaps = {gap.strip(" '") for gap in _FIELD.split(text)[1 : len(fields)]}
    if len(gaps) > 1 or (gaps and not _are_moves(game, fields, base, spaced=gaps == {""})):
        raise DatasetError(
            f"{brief(text.strip())} has several fields: say which holds the moves with --column"
        )
    doubt = None
    if not scored and score is not None and len(fields) == 1 and fields[0].removesuffix(".0").isdigit():
        both = only_moves(game, text, base)
        if both and score > best_score(game):
            return both, None, None
        is_one_move = len(fields[0]) == 1 or (game.width + base > 10 and len(fields[0]) == 2)
        if (both and len(last) > 1) or (is_one_move and is_moves(game, last, base)):
            doubt = (
                f"{brief(f'{fields[0]} {last}')} is read as moves and a known score; if both are moves, "
                "write them as one word, and if only the second is, pass --column 2"
            )
    return one_word(game, moves_in(game, " ".join(fields), base), base), score, doubt


def only_moves(game: Game, text: str, base: int) -> str | None:
    """The line as one word, if it is a legal position with every field taken for moves."""
    with suppress(InputError):
        moves, _, _ = split_line(game, _SINGLE_MOVE.sub(r"\1\2", text), base, None)
        return moves if is_moves(game, moves, base) else None
    return None


def _are_moves(game: Game, fields: list[str], base: int, *, spaced: bool) -> bool:
    """Do the fields belong together? They do as single moves, or between spaces as pairs or words."""
    text = " ".join(fields).lower()
    if not game.gravity:
        return bool(
            re.fullmatch(r"(?:[a-z] ?[0-9]++ ?)++" if spaced else r"(?:[a-z] ?[0-9]++(?: |$))++", text)
        )
    digits = "[0-9]" if game.width + base <= 10 else "[0-9]+"
    return bool(re.fullmatch(rf"({digits} )*{digits}|([a-z] )*[a-z]", text)) or (
        spaced and bool(re.fullmatch(r"([0-9]{2} )*[0-9]{1,2}|[a-z ]+", text))
    )


def _stands_apart(game: Game, text: str, moves: list[str], last: str) -> bool:
    """Is the number after these separated moves plainly not one more of them?"""
    if not game.gravity:
        return moves[-1][-1].isdigit()
    if not last.isdigit() or moves[0].isalpha():
        return True
    if len(last) > 1 and game.width < 10 and all(len(move) == 1 for move in moves):
        return True
    head = text[: text.rindex(last)].lstrip(" \t,;")
    inside = head.rstrip(" \t,;'")
    return any(mark in head[len(inside) :] and mark not in inside[1:] for mark in "\t;'")
