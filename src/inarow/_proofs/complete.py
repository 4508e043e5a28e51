"""Writing complete evidence, in the format that `inarow.checker` describes.

The checker itself walks the proof and says what it needs next, and the solver supplies that. So the file
holds nothing needless, and a proof that the checker would refuse is never written.
"""

import gzip
import json
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from inarow import checker
from inarow._core.board import BaseBoard
from inarow._core.diagrams import diagram_word
from inarow._io.atomic import replacing
from inarow._proofs.prover import Prover
from inarow._proofs.tree import Contradiction

_WORDS_A_LINE = 16
_LINES_A_CHECK = 64


def head_of(board: BaseBoard, score: int) -> dict[str, Any]:
    game, (rows, turn) = board.game, diagram_word(board.game, board.cells, board.turn).split(":")
    head = {"format": checker.FORMAT, "version": checker.VERSION}
    head |= {"k": game.k, "gravity": game.gravity, "rule": game.rule}
    return head | {"rows": rows.split("/"), "turn": turn, "score": score}


def write_complete_evidence(path: Path, prover: Prover, board: BaseBoard, score: int) -> None:
    """Of a weak score. A name that ends in .gz gets a compressed file."""
    head = head_of(board, score)
    with (
        replacing(path) as file,
        gzip.GzipFile("", "wb", 4, file, mtime=0) if path.suffix == ".gz" else nullcontext(file) as text,
    ):
        text.write(json.dumps(head).encode() + b"\n")
        writer = Writer(prover, text.write)
        try:
            checker.prove_score(checker.set_up(head), board.turn, score, writer)
        except checker.Fault as fault:
            raise Contradiction from fault
        writer.flush()


class Writer(checker.Source):
    def __init__(self, prover: Prover, write: Callable[[bytes], object]) -> None:
        self._prover, self._write = prover, write
        self._words: list[bytes] = []
        self._reply = -1
        self._empty_at_pass = 0
        """The empty cells at the pass that is being answered, if any. `known` would cost that its zone."""

    def move(self, proof: checker.Proof) -> bytes:
        board = proof.board
        if not self._empty_at_pass and proof.is_known(proof.hero):
            return self._say(checker.KNOWN)
        cell = self._prover.good_cell(board.stones, proof.hero, proof.must_win, self._reply)
        if cell is None:
            raise Contradiction
        return self._say(board.names[cell])

    def reply(self, proof: checker.Proof, replies: set[int], is_first: bool, is_forced: bool) -> bytes:
        if proof.board.empty == self._empty_at_pass:
            self._empty_at_pass = 0
        if is_first and (word := self._shortcut(proof, is_forced)):
            self._reply = -1
            return self._say(word)
        if is_first and not is_forced:
            proof.drop_dominated(replies)
        self._reply = min(replies)
        return self._say(proof.board.names[self._reply])

    def flush(self) -> None:
        words, starts = self._words, range(0, len(self._words), _WORDS_A_LINE)
        self._write(b"".join([b" ".join(words[start : start + _WORDS_A_LINE]) + b"\n" for start in starts]))
        words.clear()

    def _shortcut(self, proof: checker.Proof, is_forced: bool) -> bytes | None:
        """A word that answers many replies, or all."""
        board, hero = proof.board, proof.hero
        if board.gravity:
            if checker.claimeven(board, hero, proof.must_win):
                return checker.CLAIMEVEN
            if not proof.must_win and checker.follow_up(board, hero):
                return checker.FOLLOW_UP
        elif not proof.must_win and (pairs := self._pairs(board, hero)) is not None:
            return checker.PAIRING + b",".join([board.names[a] + b"-" + board.names[b] for a, b in pairs])
        if self._empty_at_pass:
            return None
        if proof.is_known(proof.villain):
            return checker.KNOWN
        if (
            is_forced
            or not proof.must_win
            or proof.villain == board.restricted
            or not self._prover.wins_by_threats(board.stones, hero)
        ):
            return None
        self._empty_at_pass = board.empty
        return checker.PASS

    def _pairs(self, board: checker.Board, hero: int) -> list[list[int]] | None:
        if not board.open_lines(3 - hero):
            return []
        return None if hero == board.restricted else self._prover.pairing(board.stones, hero)

    def _say(self, word: bytes) -> bytes:
        self._words.append(word)
        if len(self._words) == _WORDS_A_LINE * _LINES_A_CHECK:
            self.flush()
            self._prover.check()
        return word
