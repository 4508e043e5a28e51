"""The work behind each API call. All but `position` run on a worker thread, with an engine of their own."""

from contextlib import suppress

from inarow._analysis.budget import Budget
from inarow._analysis.moves import analyse_moves
from inarow._backends import AnyEngine
from inarow._core.geometry import lines
from inarow._reports import words
from inarow._reports.review import record
from inarow.errors import SearchStopped
from inarow.native import Board
from inarow.notation import format_move, format_moves
from inarow.review import review as review_game
from inarow.web import models


def position(board: Board) -> models.PositionAnswer:
    game, cells = board.game, board.cells
    won = [line for line in lines(game) if all(cells[cell] == board.winner for cell in line)]
    return models.PositionAnswer(
        game=str(game),
        width=game.width,
        height=game.height,
        k=game.k,
        gravity=game.gravity,
        text=format_moves(game, board.moves),
        moves=list(board.moves),
        names=[format_move(game, move) for move in range(game.move_count)],
        cells=list(cells),
        legal=board.legal_moves(),
        turn=board.turn,
        winner=board.winner,
        winning_cells=sorted({cell for line in won for cell in line}),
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
    moves = board.legal_moves() if ask.only is None else sorted(set(ask.only))
    found = analyse_moves(engine, board, moves, budget)

    def result(score: int | None) -> str | None:
        return None if score is None or board.is_over else words.result(board.game, board.ply, score)

    return models.AnalyseAnswer(
        exact=not found.estimates,
        score=found.score,
        result=result(found.score),
        depth=found.depth if found.estimates else None,
        moves=[
            models.MoveAnswer(
                move=move,
                name=format_move(board.game, move),
                score=found.scores.get(move),
                result=result(found.scores.get(move)),
                estimate=found.estimates.get(move),
            )
            for move in moves
        ],
    )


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
    return models.ReviewAnswer(
        exact=all(row.exact for row in rows),
        rows=[models.ReviewRow(**record(board.game, row)) for row in rows],
    )
