"""What the tests of records share."""

from pathlib import Path

from inarow import records
from inarow.notation import format_moves


def sample(name):
    return (Path(__file__).with_name("samples") / name).read_bytes()


def only(content, game=None):
    [record] = records.parse(content, game)
    return record


def said(record):
    return str(record.game), format_moves(record.game, record.moves), record.players, record.result


def noted(record, *parts):
    """Does the record have just one note for each of these parts, in order?"""
    return len(record.notes) == len(parts) and all(map(str.__contains__, record.notes, parts))
