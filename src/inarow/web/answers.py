"""The work behind each API call. Those that search run on a worker thread, with an engine of their own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict

from inarow._backends import AnyEngine
from inarow._core import words
from inarow._core.board import refusal, start_of, winning_cells
from inarow._core.engine import ranking
from inarow._core.requests import MAX_TOP, Request
from inarow.errors import SearchStopped
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_move, format_moves
from inarow.reference.rules import foul_at
from inarow.results import Candidate
from inarow.review import ReviewedMove, losing_move
from inarow.review import review as review_game
from inarow.review.budget import Budget
from inarow.review.report import record
from inarow.web import models


def position(board: Board) -> models.PositionAnswer:
    game, cells, start = board.game, board.cells, start_of(board)
    return models.PositionAnswer(
        game=str(game),
        width=game.width,
        height=game.height,
        k=game.k,
        gravity=game.gravity,
        rule=game.rule,
        start=None if start is None else start.to_fen(),
        text=format_moves(game, board.moves),
        moves=list(board.moves),
        names=[format_move(game, move) for move in range(game.move_count)],
        cells=list(cells),
        legal=board.legal_moves(),
        forbidden=board.forbidden_moves(),
        fouls=[str(foul_at(game, cells, cell)) for cell in board.forbidden_moves()],
        turn=board.turn,
        winner=board.winner,
        winning_cells=winning_cells(board),
    )


def solve(ask: models.SolveRequest, board: Board, engine: AnyEngine, budget: Budget) -> models.SolveAnswer:
    try:
        found = engine.solve(board, weak=ask.weak, time=budget.left())
    except SearchStopped as stop:
        return models.SolveAnswer(
            exact=False,
            score=None,
            lower=stop.lower,
            upper=stop.upper,
            move=stop.move,
            nodes=stop.stats.nodes,
        )
    line = None
    with suppress(SearchStopped):
        line = engine.best_line(board, time=budget.left()) if ask.line else None
    return models.SolveAnswer(
        exact=True,
        score=found.score,
        lower=found.score,
        upper=found.score,
        move=found.move,
        plies=found.plies,
        line=line,
        nodes=found.stats.nodes,
    )


def analyse(
    ask: models.AnalyseRequest, board: Board, engine: AnyEngine, budget: Budget
) -> models.AnalyseAnswer:
    legal = board.legal_moves()
    moves = legal if ask.only is None else sorted(set(ask.only))
    if illegal := [move for move in moves if move not in legal]:
        raise refusal(board, illegal[0])
    request = Request(budget.left(), top=MAX_TOP, lines=False, moves=ask.only)
    found, ceiling = ranking(engine, board, request) if moves else ([], 0)
    score = engine.solve(board).score if board.is_over else None
    if moves == legal and any(each.lower == ceiling for each in found):
        score = ceiling

    def result(score: int | None) -> str | None:
        return None if score is None or board.is_over else words.result(board.game, board.ply, score)

    return models.AnalyseAnswer(
        exact=all(each.score is not None for each in found),
        score=score,
        result=result(score),
        depth=max((each.depth for each in found if each.score is None), default=None),
        moves=[
            models.MoveAnswer(
                move=each.move,
                name=format_move(board.game, each.move),
                score=each.score,
                result=result(each.score),
                estimate=each.value if each.score is None else None,
            )
            for each in sorted(found, key=lambda each: each.move)
        ],
    )


def rank(
    ask: models.RankRequest,
    board: Board,
    engine: AnyEngine,
    budget: Budget,
    report: Callable[[models.RankAnswer], object] | None = None,
) -> models.RankAnswer:
    progress = None if report is None else lambda ranked: report(_ranking(ask, board, ranked))
    ranked = engine.rank(board, time=budget.left(), top=ask.top, moves=ask.only, progress=progress)
    answer = _ranking(ask, board, ranked)
    if answer.score is None and all(each.score is not None for each in ranked):
        with suppress(SearchStopped):
            return _ranking(
                ask, board, ranked, engine.solve(board, time=budget.left() if ranked else None).score
            )
    return answer


def _ranking(
    ask: models.RankRequest, board: Board, ranked: list[Candidate], score: int | None = None
) -> models.RankAnswer:
    game, ply = board.game, board.ply
    lower, upper = _bounds(board, ranked, ask.only is None) if score is None else (score, score)
    return models.RankAnswer(
        exact=lower == upper and all(each.score is not None for each in ranked),
        score=lower if lower == upper else None,
        result=_outcome(game, ply, lower, upper) if ranked else None,
        moves=[
            models.RankedMove(
                **asdict(each),
                name=format_move(game, each.move),
                result=_outcome(game, ply, each.lower, each.upper),
            )
            for each in ranked
        ],
    )


def _bounds(board: Board, best: list[Candidate], of_all: bool) -> tuple[int, int]:
    """What the best moves prove of the position's score. Of the others, only their order says anything."""
    most = board.game.cells
    uppers = [move.upper for move in best]
    if not best or len(best) < len(board.legal_moves()):
        uppers.append(-1 if of_all and best and best[-1].upper < 0 else most)
    return max((move.lower for move in best), default=-most), max(uppers)


def _outcome(game: Game, ply: int, lower: int, upper: int) -> str | None:
    """A proven win, draw or loss in words."""
    return words.proven(game, ply, lower, upper) if lower > 0 or upper < 0 or lower == upper else None


def forced_win(board: Board, engine: AnyEngine, budget: Budget) -> models.ForcedWinAnswer:
    try:
        return models.ForcedWinAnswer(exact=True, line=engine.forced_win(board, time=budget.left()))
    except SearchStopped:
        return models.ForcedWinAnswer(exact=False, line=None)


def search(ask: models.SearchRequest, board: Board, engine: AnyEngine, budget: Budget) -> models.SearchAnswer:
    found = engine.search(board, depth=ask.depth, time=budget.left())
    return models.SearchAnswer(
        value=found.value, move=found.move, line=found.line, depth=found.depth, nodes=found.stats.nodes
    )


def play(ask: models.PlayRequest, board: Board, engine: AnyEngine, budget: Budget) -> models.PlayAnswer:
    move = engine.play(board, time=budget.left(), level=ask.level, seed=ask.seed)
    return models.PlayAnswer(move=move, name=format_move(board.game, move))


def review(board: Board, engine: AnyEngine, budget: Budget) -> models.ReviewAnswer:
    rows = review_game(board, time=budget.left(), engine=engine, progress=lambda *_: budget.left())
    lost = losing_move(rows)
    return models.ReviewAnswer(
        lost_at=None if lost is None else lost.ply,
        exact=all(row.exact for row in rows),
        rows=[_review_row(board.game, row) for row in rows],
    )


def _review_row(game: Game, row: ReviewedMove) -> models.ReviewRow:
    fields = record(game, row)
    for when, bounds in ("before", row.bounds_before), ("after", row.bounds_after):
        fields[f"outcome_{when}"] = (
            _outcome(game, row.ply - 1, *bounds) if bounds else fields[f"result_{when}"]
        )
    return models.ReviewRow(**fields)
