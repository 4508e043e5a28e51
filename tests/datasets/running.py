"""Running the reader, or `inarow label`, on a file with given content."""

import csv
import io
import json
import math
from contextlib import nullcontext
from unittest.mock import patch

from inarow import Game, InputError
from inarow._datasets.reader import BadRow, Reader
from inarow._datasets.rows import Hints
from tests.pipes import run


def label(folder, content, *options, output="out.csv", name="input"):
    """The result of the command, with the output's path as `path`."""
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = run("label", folder / name, "-o", folder / output, "--hash", 4, *options)
    result.path = folder / output
    return result


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [json.loads(line) for line in file] if path.suffix == ".jsonl" else list(csv.reader(file))


def labelled(folder, content, *options, output="out.csv"):
    result = label(folder, content, *options, output=output)
    assert result.exit_code == 0, result.stderr
    return rows_of(result.path)


def read(content, game="connect4", base=1, **options):
    """What the reader finds in text or a stream. A refusal of the whole is a bad row numbered infinity."""
    stream = io.BytesIO(content.encode()) if isinstance(content, str) else content
    try:
        with (
            patch("inarow._datasets.reader.open_binary", lambda _: nullcontext(stream)),
            Reader("-", Game.parse(game), Hints(base), **options) as reader,
        ):
            yield from reader.positions()
    except InputError as error:
        yield BadRow(math.inf, error)


def entries(*arguments, **options):
    return [
        (entry.number, str(entry.error))
        if isinstance(entry, BadRow)
        else (entry.number, entry.moves, entry.known)
        for entry in read(*arguments, **options)
    ]
