"""Whatever a parser is given, it reads it faithfully or refuses it briefly.

Inputs are good samples with random damage. INAROW_FUZZ=100 runs a hundred times as many.
"""

import gzip
import io
import os
import random
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

import inarow
from inarow import Game, InputError, reference, textbook
from inarow._datasets.reader import BadRow
from inarow.notation import format_moves
from inarow.textbook._lists import parse_tree
from tests.datasets import running
from tests.datasets.running import label

ROUNDS = 1000 * int(os.environ.get("INAROW_FUZZ", "1"))
PIECES = [
    *"0123456789abjtxzAX:,;|#.+-_eE\"'[]{} \t\r\n\0\x1a\x1c\x85\xa0",
    *"\u00b2\u00bd\u0130\u0663\u212a\u2028\u2212\ufdfa\ufeff\uff14\ud800\U0001f600",
    *["start", "moves", "score", "-0", "1e999", "NaN", "Infinity", "true", "null", "9" * 5000, " " * 20_000],
]
MOVES = {
    "connect4": ["4453", "d,d,e,c", "1122334", "start"],
    "connect:10x6": ["4 4 10", "3390", "ddj"],
    "connect:20x3": ["20,19 1", "s t a r"],
    "tictactoe": ["b2a1", "B2, c3 a1"],
    "mnk:20x20:5": ["t20 a1 j10"],
}


def damaged(samples, rng, pieces=PIECES):
    data = rng.choice(samples)
    for _ in range(rng.randint(0, 3)):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 0, 1, 1, 2, 8])
        patch = rng.choice([*rng.choices(pieces, k=4), data[:0], data[start:end] * 2, rng.choice(samples)])
        data = data[:start] + patch + data[end:]
    return data


def check_refusal(error):
    assert isinstance(error, InputError)
    assert len(str(error)) < 250
    assert str(error).isprintable()


def attempt(parse, *arguments, **options):
    try:
        return parse(*arguments, **options)
    except InputError as error:
        check_refusal(error)
        return type(error), str(error)


def test_game_names():
    rng, names = random.Random(1), ["connect4", "gomoku", "connect:9x5", "connect:7x9:5", "mnk:20x1:2"]
    results = [attempt(Game.parse, damaged(names, rng)) for _ in range(3 * ROUNDS)]
    games = {game for game in results if isinstance(game, Game)}
    assert len(games) > len(names)
    assert all(Game.parse(str(game)) == game for game in games)


@pytest.mark.parametrize("game", MOVES)
def test_moves(game):
    rng, read = random.Random(2), 0
    for _ in range(ROUNDS):
        text, base = damaged(MOVES[game], rng), rng.randrange(2)
        board = attempt(inarow.Board, game, text, base=base)
        assert board == attempt(reference.Board, game, text, base=base), text
        if isinstance(board, inarow.Board):
            read += 1
            assert inarow.Board(game, format_moves(game, board.moves, base=base), base=base) == board
    assert ROUNDS / 10 < read < ROUNDS


@pytest.mark.parametrize("game", MOVES)
def test_position_files(game):
    first, last = MOVES[game][0], MOVES[game][-1]
    files = [f"# a set\n{first} -2\n\n{last}\t0\n", f'id,moves,score\r\n1,"{first}",3\r\n2,{last},\r\n']
    rng, read = random.Random(3), 0
    for _ in range(ROUNDS // 2):
        data = damaged(files, rng).encode(rng.choice(["utf-8", "utf-8", "utf-16", "utf-32-be"]), "replace")
        if rng.random() < 0.3:
            data = damaged([data], rng, [rng.randbytes(1), rng.randbytes(3)])
        base = rng.randrange(2)
        entries = list(running.read(io.BytesIO(data), game, base, scored=rng.random() < 0.5))
        numbers = [entry.number for entry in entries]
        assert numbers == sorted(set(numbers))
        for entry in entries:
            if isinstance(entry, BadRow):
                check_refusal(entry.error)
            else:
                read += 1
                assert inarow.Board(game, entry.moves, base=base) == entry.board, data
    assert read > ROUNDS / 10


def test_data_sets(tmp_path):
    cells = "b,b,b,b,x,b,b,b,o", "x,o,b,b,x,b,b,b,b"
    texts = [
        'id;moves;note\n1;b2a1;"a;b"\n2;start;=1\n',
        "b2a1 0\n# more\nc3\n",
        f"{cells[0]},yes\n{cells[1]},no\n",
        "a3,b3,c3,a2,b2,c2,a1,b1,c1\n" + "\n".join(cells),
        '{"board": [0, 0, 0, 0, 1, 0, 0, 0, 2], "id": {"a": [1.5]}}\n[[1, 2, 0], [0, 1, 0], [0, 0, 0]]\n',
        '{"moves": [4, 0], "id": 1}\n{"moves": "b2", "id": null}\n',
    ]
    array = io.BytesIO()
    np.save(array, [[0, 0, 0, 0, 1, 0, 0, 0, 2]])
    rng, written = random.Random(4), 0
    for _ in range(ROUNDS // 3):
        data = damaged(texts, rng).encode(rng.choice(["utf-8", "utf-8", "utf-16"]), "replace")
        if rng.random() < 0.3:
            data = damaged([data, gzip.compress(data, mtime=0), array.getvalue()], rng, [rng.randbytes(1)])
        output = rng.choice(["out.csv", "out.jsonl", "out.npz"])
        result = label(tmp_path, data, "--game", "tictactoe", "--threads", 1, output=output)
        assert all(len(line) < 500 and line.isprintable() for line in result.stderr.splitlines()), data
        assert result.exit_code == 1 or result.path.exists(), data
        written += result.exit_code == 0
        result.path.unlink(missing_ok=True)
        assert [path.name for path in tmp_path.iterdir()] == ["input"], data
    assert written > ROUNDS / 30


def test_trees():
    trees = ["[[3, 12, 8], [2, 4], 14]", '[{"chance": [[0.25, [8, 12]], [0.75, -1.5]]}, [1, 3]]']
    rng, searched = random.Random(5), 0
    for _ in range(ROUNDS):
        result = attempt(
            lambda text: textbook.expectiminimax(parse_tree(text), trace=True), damaged(trees, rng)
        )
        if isinstance(result, textbook.Result):
            searched += 1
            assert result.value == result.value
            assert result.trace.to_svg().startswith("<svg")
    assert searched > ROUNDS / 10


def read_file(data):
    return [*running.read(io.BytesIO(data))]


@pytest.mark.parametrize(
    ("parse", "unit"),
    [(Game.parse, "9"), (lambda text: inarow.Board("gomoku", text), "a1"), (read_file, b"4")],
    ids=["name", "moves", "file"],
)
def test_huge_input_takes_little_memory(parse, unit):
    huge = unit * 10_000_000
    tracemalloc.start()
    with suppress(InputError):
        assert isinstance(parse(huge)[0], BadRow)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
