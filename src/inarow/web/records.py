"""The API's calls that read and write game records."""

from dataclasses import replace
from pathlib import Path

from inarow.records import Record, RecordError, parse
from inarow.records.notes import note_lines
from inarow.records.saving import record_writer
from inarow.web import models


def read(ask: models.RecordsRequest) -> models.RecordsAnswer:
    if len(ask.data) > models.MAX_FILE:
        raise RecordError(f"a file takes at most {models.MAX_FILE:,} bytes here: split it")
    found: dict[int, Record] = {}
    errors: list[RecordError] = []
    for each in parse(ask.data, ask.game, on_error=errors.append):
        number = len(found) + len(errors) + 1
        if each.start is None or ask.set_ups:
            found[number] = each
        else:
            errors.append(RecordError(f"game {number}: it starts from a set-up position: ask with set_ups"))
    if not found:
        raise errors[0] if errors else RecordError("the file holds no game")
    return models.RecordsAnswer(
        records=[*map(_described, found.values())],
        errors=list(map(str, errors)),
        notes=note_lines(found.items()),
    )


def sgf(ask: models.GameRecord) -> models.SgfAnswer:
    start = models.PositionRequest(game=ask.game, start=ask.start, moves=[], base=1).board()
    record = Record(
        start.game,
        tuple(ask.moves),
        ask.players,
        ask.result,
        None if ask.start is None else start,
        side_lines=tuple(map(tuple, ask.side_lines)),
        comments={tuple(comment.moves): comment.text for comment in ask.comments},
    )
    for moves in record.moves, *record.side_lines:
        replace(record, moves=moves).board()
    for moves in record.comments:
        if all(line[: len(moves)] != moves for line in (record.moves, *record.side_lines)):
            raise RecordError(f"the comment after the moves {list(moves)} is on no line of the game")
    text = record_writer(Path("game.sgf"), record.game)(record, None)
    return models.SgfAnswer(text=text.encode(errors="replace").decode())  # JSON can hold half a character.


def _described(record: Record) -> models.GameRecord:
    return models.GameRecord(
        game=str(record.game),
        moves=list(record.moves),
        players=record.players,
        result=record.result,
        start=None if record.start is None else record.start.to_fen(),
        side_lines=list(map(list, record.side_lines)),
        comments=[models.Comment(moves=list(moves), text=text) for moves, text in record.comments.items()],
    )
