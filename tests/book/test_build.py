"""Books of any game hold every position's exact score, and change no answer."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from inarow import Board, BookError, Engine, Game, OptionError, book, reference
from inarow.book import _tree
from tests.batch.samples import late_boards
from tests.strategies import reachable


@pytest.mark.parametrize(
    ("game", "depth"),
    [("tictactoe", 0), ("tictactoe", 6), ("tictactoe", 9), ("connect:4x3:3", 7), ("mnk:3x2:2", 6)],
)
def test_a_book_has_the_references_score_for_every_position_within_its_depth(game, depth):
    built, engine = book.build(game, depth), reference.Engine()
    keys, results = set(), Counter()
    for board in reachable(reference.Board(game)):
        score = engine.solve(board).score if board.ply <= depth else None
        assert built.score(board) == score
        if score is not None:
            keys.add(board.canonical_key)
            results[board.ply, ((score > 0) - (score < 0)) * (-1) ** board.ply] += 1
    assert (built.game, built.depth, len(built)) == (Game.parse(game), depth, len(keys))
    assert [row[:4] for row in book.counts(built)] == [
        (ply, results[ply, 1], results[ply, 0], results[ply, -1]) for ply in range(depth + 1)
    ]


@pytest.mark.parametrize(("game", "depth"), [("connect:5x4", 6), ("mnk:4x3:3", 4), ("connect:13x9:2", 2)])
@pytest.mark.parametrize("weak", [False, True])
def test_scores_are_the_same_with_and_without_a_book(game, depth, weak):
    with_book, without = Engine(book=book.build(game, depth)), Engine(book=False)
    for board in late_boards(game, 60, left=20):
        assert with_book.solve(board, weak=weak).score == without.solve(board, weak=weak).score
        assert with_book.analyse(board, weak=weak) == without.analyse(board, weak=weak)


def test_threads_and_executors_build_the_same_book():
    with ThreadPoolExecutor(2) as executor:
        spread = book.build("connect:5x4", 5, executor=executor)
    assert spread == book.build("connect:5x4", 5, threads=1) == book.build("connect:5x4", 5, threads=4)


def test_connect_four_has_the_published_number_of_positions_at_each_ply():
    layers = _tree.grow(Game(), 8)
    totals = [layer.images(Game()).sum() for layer in layers]
    assert totals == [1, 7, 49, 238, 1_120, 4_263, 16_422, 54_859, 184_275]
    assert len(layers[8].cells) == 92_244


def test_a_book_knows_no_board_of_another_game():
    assert book.build("tictactoe", 1).score(Board("connect:3x3:3")) is None


def test_a_depth_past_the_limits_is_refused(monkeypatch):
    with pytest.raises(OptionError, match="depth must be a whole number from 0 to 9"):
        book.build("tictactoe", 10)
    monkeypatch.setattr(_tree, "_MEMORY_LIMIT", 1 << 20)
    with pytest.raises(OptionError, match="gomoku can be at most 1 plies deep"):
        book.build("gomoku", 5)


def test_verify_finds_missing_stray_and_wrong_scores():
    good = book.build("connect:4x4", 3)
    assert book.verify(good, sample=5, seed=1) == 5
    assert book.verify(good, sample=None) == book.counts(good)[-1].stored
    scores = dict(good.items())
    start, inner = Board(good.game).canonical_key, Board(good.game, "12").canonical_key
    stray = Board(good.game, "1234").canonical_key
    for changed, message in [
        ({key: score for key, score in scores.items() if key != inner}, "incomplete"),
        (scores | {stray: 0}, "for no position"),
        (scores | {start: 1}, "at ply 0, 1 of 1 scores do not follow"),
        (scores | {inner: 5}, "at ply 2, 1 of 8 scores do not follow"),
        (dict.fromkeys(scores, 0), "at ply 3, .* do not match a fresh solve"),
    ]:
        with pytest.raises(BookError, match=message):
            book.verify(book.Book.from_scores(good.game, 3, changed))
