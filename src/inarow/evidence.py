"""Checking what `solve(evidence=...)` wrote.

Complete evidence goes to `inarow.checker`. Other evidence is the top of a proof, whose leaves are positions
with bounds. Only the reference's rules and plain lists of cells check that tree: no solver, and no key.
"""

import json
import random
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from inarow import _checks, checker
from inarow._backends import AnyEngine, engine_class
from inarow._core.geometry import symmetries
from inarow._core.limits import Interrupted
from inarow._io.nesting import nests_deeper
from inarow._io.old_caro import changes_scores, mark_for, warn_of_old_caro
from inarow._io.text import read_lines
from inarow._proofs.evidence import VERSION, root_claims
from inarow._proofs.prover import Prover, with_prover
from inarow.errors import InputError, brief
from inarow.game import Game
from inarow.notation import format_move, parse_moves
from inarow.reference import Board

__all__ = ["Evidence", "EvidenceError", "Leaf", "Report", "check", "read"]

_OPPOSITE = {"lower": "upper", "upper": "lower"}


class EvidenceError(InputError):
    """A file that is not evidence, or that does not prove what it says."""


@dataclass(frozen=True)
class Leaf:
    """A position on whose exact score, for the side to move, the proof rests. One of the bounds is None."""

    board: Board
    lower: int | None
    upper: int | None


@dataclass(frozen=True)
class Evidence:
    """If every leaf's bound is true, then `board` has this score: with `weak`, this outcome."""

    board: Board
    score: int
    weak: bool
    leaves: list[Leaf]
    """Complete evidence has none."""


@dataclass(frozen=True)
class Report:
    """What `check` found. The result is `proven` only if every leaf was solved afresh."""

    evidence: Evidence
    confirmed: int
    """The leaves that were solved afresh and found true."""
    unfinished: int
    """Those of the sample that ran out of time."""

    @property
    def proven(self) -> bool:
        """True only if every leaf is confirmed, so that nothing is left on trust."""
        return self.confirmed == len(self.evidence.leaves)


def read(path: str | PathLike[str]) -> Evidence:
    """The result and the leaves, once every step from the one to the others is checked."""
    return _read(path, None)


def check(
    path: str | PathLike[str],
    *,
    sample: int | None = 20,
    time: float | None = None,
    seed: int | None = None,
    engine: AnyEngine | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Report:
    """Checks the tree, and solves `sample` random leaves, or with None all, for up to `time` seconds each.

    Without an `engine` it uses a new one that has no book. `progress` gets the leaves done, and their total.
    Complete evidence is checked whole and needs no engine. Its `progress` counts the bytes of the file.
    """
    _checks.callback("progress", progress)
    seconds, evidence = _checks.seconds(time), _read(path, progress)
    count = len(evidence.leaves)
    count = count if sample is None else min(count, _checks.whole("sample", sample, 0, 1 << 62))
    engine, confirmed = engine or engine_class("native")(book=False), 0
    for done, leaf in enumerate(random.Random(seed).sample(evidence.leaves, count)):
        if progress:
            progress(done, count)
        holds = _holds(leaf, engine, seconds)
        if holds is False:
            claim = f"at least {leaf.lower}" if leaf.upper is None else f"at most {leaf.upper}"
            raise EvidenceError(f"{path}: the score of the leaf {leaf.board!r} is not {claim}")
        confirmed += holds is True
    return Report(evidence, confirmed, count - confirmed)


def _read(path: str | PathLike[str], progress: Callable[[int, int], object] | None) -> Evidence:
    try:
        if complete := _read_complete(Path(path), progress):
            return complete
        with closing(_objects(Path(path))) as objects:
            return _read_evidence(path, objects)
    except (InputError, checker.Fault) as error:
        raise EvidenceError(f"{path}: {error}") from None


def _read_complete(path: Path, progress: Callable[[int, int], object] | None) -> Evidence | None:
    with path.open("rb") as file:
        size = path.stat().st_size
        reader = checker.Reader(file, progress and (lambda done: progress(done, size)))
        if (head := reader.head()).get("version") != checker.VERSION:
            return None
        reader.check(head)
    rows = head["rows"]
    game = Game(len(rows[0]), len(rows), head["k"], head["gravity"], head["rule"])
    board = Board.from_diagram(game, "/".join(rows) + ":" + head["turn"])
    return Evidence(board, head["score"], True, [])


def _holds(leaf: Leaf, engine: AnyEngine, seconds: float) -> bool | None:
    guess = leaf.upper if leaf.upper is not None else (leaf.lower or 0) - 1

    def ask(prover: Prover) -> bool | None:
        found = prover.first_bounds(leaf.board)
        if found.lower <= guess < found.upper:
            if not (answer := prover.ask(leaf.board, guess, seconds)):
                return None
            found = answer
        return (found.lower > guess) == (leaf.upper is None)

    try:
        return with_prover(engine, leaf.board, seconds, ask)
    except Interrupted:
        return None


class _Claim(NamedTuple):
    line: int
    board: Board
    bound: int
    by: str | None


def _objects(path: Path) -> Generator[tuple[int, dict[str, Any]], None, None]:
    with path.open("rb") as file:
        for line in read_lines(file):
            if not line.text.strip():
                continue
            try:
                found = None if nests_deeper(line.text) else json.loads(line.text)
            except ValueError:
                found = None
            if not isinstance(found, dict):
                raise EvidenceError(f"line {line.number} is not a JSON object, so this is not whole evidence")
            yield line.number, found


def _field(line: int, found: dict[str, Any], name: str, kind: type) -> Any:
    if type(found.get(name)) is not kind:
        raise EvidenceError(
            f"line {line}: {name} must be of type {kind.__name__}, not {brief(found.get(name))}"
        )
    return found[name]


def _read_evidence(path: object, objects: Iterator[tuple[int, dict[str, Any]]]) -> Evidence:
    line, head = next(objects, (1, {}))
    if head.get("format") != checker.FORMAT:
        raise EvidenceError("this is not an evidence file")
    if head.get("version") == checker.VERSION:
        raise EvidenceError("complete evidence must start at the first line, in ASCII with line feeds")
    if head.get("version") != VERSION:
        raise EvidenceError(f"its format is version {brief(head.get('version'))}: this release reads 1 and 2")
    game = Game.parse(_field(line, head, "game", str))
    if old_caro := not mark_for(game).keys() <= head.keys():
        warn_of_old_caro(path, game, "it is checked by today's rule")
    root = Board.from_text(game, _field(line, head, "position", str), base=1)
    score, weak = _field(line, head, "score", int), _field(line, head, "weak", bool)
    if weak and abs(score) > 1:
        raise EvidenceError(f"a weak score is -1, 0 or 1, not {brief(score)}")
    result = root_claims(score, weak)
    try:
        leaves = _check_tree(root, result, _read_claims(root, objects))
    except EvidenceError as error:
        if not (old_caro and changes_scores(game)):
            raise
        warn_of_old_caro(path, game, f"its steps no longer hold ({error}), so its result is left as a leaf")
        leaves = [_leaf(root, side, bound) for side, bound in result.items()]
    return Evidence(root, score, weak, leaves)


def _leaf(board: Board, side: str, bound: int) -> Leaf:
    return Leaf(board, bound, None) if side == "lower" else Leaf(board, None, bound)


def _check_tree(root: Board, result: dict[str, int], claims: dict[tuple[bytes, str], _Claim]) -> list[Leaf]:
    """The leaves that the result's bounds follow from, in the order of their lines."""
    leaves, used = [], set()
    needed = [(root, side, bound, "the result") for side, bound in result.items()]
    while needed:
        board, side, bound, user = needed.pop()
        if board.is_over:
            final = -board.game.win_score(board.ply) if board.winner else 0
            if (final < bound) if side == "lower" else (final > bound):
                raise EvidenceError(f"{user} is false: the game ends at {board!r}")
            continue
        name = _least_image(board), side
        if name not in claims or (claim := claims[name]).bound != bound:
            raise EvidenceError(
                f"{user} needs the {side} bound {brief(bound)} for {board!r}, and no line has it"
            )
        if name not in used:
            used.add(name)
            user = f"line {claim.line}"
            needed += [(child, _OPPOSITE[side], -bound, user) for child in _children(claim, side)]
            if claim.by is None:
                leaves.append((claim.line, _leaf(claim.board, side, bound)))
    if unused := [claim.line for name, claim in claims.items() if name not in used]:
        raise EvidenceError(f"line {unused[0]} is no part of the proof")
    return [leaf for _, leaf in sorted(leaves, key=lambda pair: pair[0])]


def _read_claims(
    root: Board, objects: Iterator[tuple[int, dict[str, Any]]]
) -> dict[tuple[bytes, str], _Claim]:
    claims = {}
    for line, found in objects:
        side = "lower" if "lower" in found else "upper"
        bound, moves = _field(line, found, side, int), _field(line, found, "moves", str)
        if extra := found.keys() - {"moves", side, "by"}:
            raise EvidenceError(f"line {line} has no use for {brief(min(extra))}")
        if abs(bound) > root.game.cells:
            raise EvidenceError(f"line {line}: no score is {brief(bound)}")
        board = root.copy()
        try:
            for move in parse_moves(root.game, moves):
                board.push(move)
        except InputError as error:
            raise EvidenceError(f"line {line}: {error}") from None
        if (name := (_least_image(board), side)) in claims:
            raise EvidenceError(f"line {line} repeats the position of an earlier line")
        claims[name] = _Claim(line, board, bound, _field(line, found, "by", str) if "by" in found else None)
    return claims


def _children(claim: _Claim, side: str) -> Iterator[Board]:
    board = claim.board
    moves = [] if claim.by is None else board.legal_moves()
    if side == "lower":
        moves = [move for move in moves if format_move(board.game, move) == claim.by]
    if claim.by is not None and (not moves or (side == "upper") != (claim.by == "all")):
        raise EvidenceError(f"line {claim.line}: its {side} bound cannot follow by {brief(claim.by)}")
    for move in moves:
        child = board.copy()
        child.push(move)
        yield child


def _least_image(board: Board) -> bytes:
    """All positions here come from one root, so the cells say whose move it is."""
    cells = board.cells
    return min(bytes(map(cells.__getitem__, image)) for image in symmetries(board.game))
