"""Writing the top of a finished proof. `inarow.evidence` reads and checks it.

Format version 1 is JSON, an object a line. The first is `{"format": "inarow evidence", "version": 1, "game",
"position", "weak", "score"}`, and in caro `"closed_six_wins": true`. Each other is a claim: `moves` from that
position, and a `lower` or an `upper` bound on the exact score for the side then to move. A claim without `by`
is a leaf. Otherwise it rests on claims of the opposite bound one move on: a lower bound `by` one move, and an
upper bound `by` "all". A position stands for its transpositions, mirror images and rotations, and a finished
game needs no claim.
"""

import json
import os
from collections import deque
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any

from inarow._core.board import BaseBoard, history
from inarow._core.diagrams import diagram_word
from inarow._core.limits import Interrupted
from inarow._io.atomic import draft_of, replacing
from inarow._io.old_caro import mark_for
from inarow._proofs.prover import Moves, Prover, after
from inarow._proofs.tree import Tree
from inarow.checker import FORMAT, Fault, Reader
from inarow.errors import OptionError, brief
from inarow.notation import format_move, format_moves

VERSION = 1
MOST_LEAVES = 1000

_ASKING_SHARE = 0.2  # of the time, for any one move


def root_claims(score: int, weak: bool) -> dict[str, int]:
    """The bounds that a result amounts to."""
    claims = {"lower": score, "upper": score}
    if weak and score:
        del claims["upper" if score > 0 else "lower"]
    return claims


def position_word(board: BaseBoard, base: int = 1) -> str:
    """The moves from the empty board, or a diagram if the position was set up."""
    if history(board) == ((), board.moves):
        return format_moves(board.game, board.moves, base=base)
    return diagram_word(board.game, board.cells, board.turn)


def check_destination(path: Path, resume: Path | None) -> None:
    """Refuses, before hours of work, a name that could not or should not be written after them."""
    if not path.parent.is_dir():
        raise OptionError(f"there is no folder {brief(str(path.parent), 100)}")
    folder = draft_of(path).parent
    if (path.is_file() or not path.exists()) and not os.access(folder, os.W_OK):
        raise OptionError(f"there is no permission to write in {brief(str(folder), 100)}")
    if resume and path.resolve() == resume.resolve():
        raise OptionError("the evidence and the resume file need different names")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file, suppress(Fault):
            if FORMAT.encode() in Reader(file).line()[:100]:
                return
        raise OptionError(f"{path} is not an evidence file, so it will not be replaced")


def write_evidence(path: Path, prover: Prover, tree: Tree, weak: bool, seconds: float) -> None:
    """Breadth first, until there are enough leaves. Finding moves takes up to `seconds`."""
    root, game, deadline = tree.board, tree.board.game, perf_counter() + seconds
    score, _, best = tree.bounds(weak)
    result = {
        "game": str(game),
        "position": position_word(root),
        "weak": weak,
        "score": score,
        **mark_for(game),
    }
    lines: list[dict[str, Any]] = [{"format": FORMAT, "version": VERSION, **result}]
    leaves: deque[tuple[Moves, str, int]] = deque(
        ((), side, bound) for side, bound in root_claims(score, weak).items() if not root.is_over
    )
    seen, kept = set(), 0
    while leaves:
        moves, side, bound = leaves.popleft()
        board, onward = after(root, moves), []
        lines.append({"moves": format_moves(game, moves) if moves else "", side: bound})
        has_room = len(leaves) + kept + len(board.legal_moves()) <= MOST_LEAVES
        if has_room and side == "upper":
            onward, lines[-1]["by"] = board.legal_moves(), "all"
        elif has_room:
            allowed = min(seconds * _ASKING_SHARE, deadline - perf_counter())
            move = best if not moves and best is not None else good_move(prover, tree, board, bound, allowed)
            if move is not None:
                onward, lines[-1]["by"] = [move], format_move(game, move)
        kept += not onward
        for move in onward:
            board.push(move)
            if not board.is_over and (board.canonical_key, side) not in seen:
                seen.add((board.canonical_key, side))
                leaves.append(((*moves, move), "lower" if side == "upper" else "upper", -bound))
            board.pop()
    with replacing(path) as file:
        file.write("".join(json.dumps(line) + "\n" for line in lines).encode())


def good_move(prover: Prover, tree: Tree, board: BaseBoard, bound: int, seconds: float) -> int | None:
    """A move that reaches a proven lower bound, if one is found in time."""
    for move in board.legal_moves():
        if (child := tree.find(after(board, [move]))) and child.upper <= -bound:
            return move
    if bound <= -board.game.win_score(board.ply + 2):  # No move can do worse.
        return board.legal_moves()[0]
    try:
        found = prover.ask(board, bound - 1, seconds) if seconds > 0 else None
    except Interrupted:  # The result is proven, so a stop only leaves out some detail.
        return None
    return found.move if found else None
