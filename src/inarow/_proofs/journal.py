"""The resume file of a solve, version 1: a journal as in `_io/journal.py`.

The job is `{"job": "solve", "version": 1, "game", "position", "weak"}`. Each entry stands alone, so the loss
of one costs only its work. Moves are 0-based ints, from the job's position. An entry's "of" is a checksum of
its job.

    {"moves", "lower", "upper", "move"}    what is proven of a position
    {"moves", "guess", "order", "cost"}    a question that was asked, its [nodes, seconds], and the moves
                                           that it split into, if any
    {"build", "table"}                     records of table entries in base 64, and the solver that reads them
    {"nodes", "seconds"}                   the work since the last such entry
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from pathlib import Path

from inarow._core.board import BaseBoard
from inarow._core.diagrams import diagram_word
from inarow._io.journal import Entry, Journal, ResumeError, read_entries
from inarow._proofs.prover import Bounds, Moves, SavedTable
from inarow._proofs.tasks import Outcome
from inarow._proofs.tree import Query, Tree
from inarow.results import Stats

VERSION = 1
_LINE_BYTES = 7200  # a whole number of records


def job_of(path: Path, board: BaseBoard, weak: bool) -> Entry:
    """The first entry. It refuses a file whose own is damaged, since nothing then says whose it is."""
    found = next(read_entries(path), None) if path.is_file() else None
    if found is not None and "job" not in found:
        raise ResumeError(
            f"{path} has lost its first entry, which names the position: delete it to start afresh"
        )
    if found is not None and found["job"] != "solve":
        raise ResumeError(f"{path} is the resume file of another command: choose another name")
    if found is not None and found.get("version") != VERSION:
        raise ResumeError(f"{path} is a resume file in a newer format: move it away to start afresh")
    position = diagram_word(board.game, board.cells, board.turn)
    return {"job": "solve", "version": VERSION, "game": str(board.game), "position": position, "weak": weak}


def append(journal: Journal, news: list[Entry]) -> None:
    journal.append(*(entry | {"of": journal.job_checksum} for entry in news))


def is_foreign(entry: Entry, journal: Journal) -> bool:
    """Is it from another file, joined to this one?"""
    return "job" in entry or entry.get("of", journal.job_checksum) != journal.job_checksum


def answer_entry(moves: Moves, found: Bounds) -> Entry:
    return {"moves": moves, **found._asdict()}


def outcome_entries(question: Query, outcome: Outcome) -> list[Entry]:
    asked = {"moves": question.node.moves, "guess": question.guess, "order": outcome.order}
    cost = [outcome.nodes, round(outcome.seconds, 6)]
    return [asked | {"cost": cost}, *(answer_entry(*answer) for answer in outcome.answers)]


def table_entries(table: SavedTable, least_nodes: float) -> list[Entry]:
    records = table.fresh(least_nodes)
    return [
        {"build": table.build, "table": b64encode(records[start : start + _LINE_BYTES]).decode()}
        for start in range(0, len(records), _LINE_BYTES)
    ]


def work_entry(nodes: int, seconds: float) -> Entry:
    return {"nodes": nodes, "seconds": round(seconds, 6)}


def apply(entry: Entry, tree: Tree) -> None:
    """Adds an answer or a split to the tree."""
    if "lower" in entry:
        if not entry["moves"] and entry["move"] not in (None, *tree.board.legal_moves()):
            raise ValueError("no such move")
        tree.learn(tuple(entry["moves"]), Bounds(int(entry["lower"]), int(entry["upper"]), entry["move"]))
    elif "guess" in entry:
        tree.node_at(tuple(entry["moves"])).costly = True
        if entry["order"]:
            tree.split(tuple(entry["moves"]), int(entry["guess"]), entry["order"])


def restore(entry: Entry, tables: list[SavedTable]) -> bool:
    """Puts an entry's records in their table, or says False if they are for none of these."""
    for table in tables:
        if entry["build"] == table.build:
            table.restore(b64decode(entry["table"], validate=True))
            return True
    return False


def total_work(entries: Iterable[Entry]) -> Stats:
    work = [(entry["nodes"], entry["seconds"]) for entry in entries if "nodes" in entry]
    return Stats(sum(nodes for nodes, _ in work), sum(seconds for _, seconds in work))
