"""Running the checker on words and boards of a test's own."""

import io
import json

from inarow import checker
from inarow._proofs.complete import head_of


def checker_board(board):
    return checker.set_up(head_of(board, 0))


def check(head, words):
    """Raises Fault unless the words prove the head."""
    text = json.dumps(head).encode() + b"\n" + b"\n".join(words)
    reader = checker.Reader(io.BufferedReader(io.BytesIO(text)))
    reader.check(reader.head())


def accepts(head, words):
    try:
        check(head, words)
    except checker.Fault:
        return False
    return True


def proof_of(engine, board, folder):
    """The first line and the words of its complete evidence."""
    engine.solve(board, weak=True, evidence=folder / "proof.txt", complete=True)
    head, _, words = (folder / "proof.txt").read_bytes().partition(b"\n")
    return json.loads(head), words.split()
