"""The bodies of the API's requests and answers. The OpenAPI description is made from these."""

from typing import Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from inarow.game import MAX_SIDE
from inarow.native import Board

MAX_FILE = 2_000_000
"""The most bytes in a file of records."""

_SCORE = "The exact score for the side to move, or null if it is not proven."
_RESULT = 'The score in words, counting the winner\'s moves: "wins in 7", "draws", "loses in 2".'
_OUTCOME = 'A proven win, draw or loss, else null: "wins in 7", or "wins within 9" short of the exact score.'


class PositionRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    game: str = Field(
        "connect4", description="A name such as gomoku or renju, connect:WxH[:K] or mnk:WxH:K[:RULE]."
    )
    moves: str | list[int] = Field(
        "", description='0-based ints, or text: "4453", "b2a1", a FEN or a diagram, or "FEN moves 44".'
    )
    start: str | None = Field(None, description="A FEN, if the moves are played from a set-up position.")
    base: int = Field(1, description="The number of the first column in text: 0 or 1.")

    def board(self) -> Board:
        if isinstance(self.moves, str):
            text = self.moves if self.start is None else f"{self.start} moves {self.moves}"
            return Board.from_text(self.game, text, base=self.base)
        if self.start is None:
            return Board(self.game, self.moves, base=self.base)
        board = Board.from_diagram(self.game, self.start)
        for move in self.moves:
            board.push(move)
        return board


class TimedRequest(PositionRequest):
    time: float | None = Field(
        None, ge=0, allow_inf_nan=False, description="Seconds of search, up to the server's max_time."
    )


class SolveRequest(TimedRequest):
    weak: bool = Field(False, description="Only win, draw or loss: 1, 0 or -1.")
    line: bool = Field(False, description="Also find perfect play to the end of the game.")


class AnalyseRequest(TimedRequest):
    only: list[int] | None = Field(None, max_length=MAX_SIDE**2, description="Analyse just these moves.")


class RankRequest(TimedRequest):
    only: list[int] | None = Field(None, max_length=MAX_SIDE**2, description="Rank just these moves.")
    top: int | None = Field(None, ge=1, le=MAX_SIDE**2, description="How many moves to rank. Null is all.")


class SearchRequest(TimedRequest):
    depth: int | None = Field(None, ge=0, le=MAX_SIDE**2)


class PlayRequest(TimedRequest):
    level: int | str | None = Field(None, description="1 to 6, or a level's name. Null is full strength.")
    seed: int | None = Field(None, description="Makes a level's random choices repeatable.")


class RecordsRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    data: Base64Bytes = Field(
        description="A .psq or SGF file, a Kaggle episode, a saved match or a list of games, in base64."
    )
    game: str | None = Field(None, description="Gives the rule, where the file states none or the wrong one.")
    set_ups: bool = Field(False, description="Also read the games that start from a set-up position.")


class Refusal(BaseModel):
    detail: str = Field(description="What is wrong, in words.")


class About(BaseModel):
    version: str
    game: str = Field(description="The game that the page opens with.")
    max_time: float
    max_file: int = Field(description="The most bytes in a file for /api/records.")
    levels: list[str]


class PositionAnswer(BaseModel):
    game: str
    width: int
    height: int
    k: int
    gravity: bool
    rule: str
    start: str | None = Field(description="The FEN of the position before the moves, if that was set up.")
    text: str = Field(description="The moves as one word.")
    moves: list[int]
    names: list[str] = Field(description="The name of every move of the game, by its int.")
    cells: list[int] = Field(description="0, 1 or 2 for each cell, top row first.")
    legal: list[int]
    forbidden: list[int] = Field(description="In renju, the points that X may not play, whoever is to move.")
    fouls: list[str] = Field(description='For each of those: "an overline", "two fours" or "two threes".')
    turn: int
    winner: int | None
    winning_cells: list[int]


class SolveAnswer(BaseModel):
    exact: bool = Field(description="False if time ran out before the score was proven.")
    score: int | None = Field(description=_SCORE)
    lower: int = Field(description="The score is proven to lie in lower..upper.")
    upper: int
    move: int | None = Field(description="A move that is proven to reach lower.")
    plies: int | None = Field(default=None, description="Plies to the end of the game under perfect play.")
    line: list[int] | None = Field(default=None, description="Perfect play, if asked for and found in time.")
    nodes: int


class MoveAnswer(BaseModel):
    move: int
    name: str
    score: int | None = Field(description=_SCORE)
    result: str | None = Field(description=_RESULT)
    estimate: int | None = Field(description="The search value, if there is no score.")


class AnalyseAnswer(BaseModel):
    exact: bool = Field(description="Whether every move listed has a score.")
    score: int | None = Field(description=_SCORE)
    result: str | None = Field(description=_RESULT)
    depth: int | None = Field(description="How many plies ahead the estimates look.")
    moves: list[MoveAnswer]


class RankedMove(BaseModel):
    """A move, for the player who would make it."""

    move: int
    name: str
    expected: float = Field(description="The share of the points: 1, 0.5 or 0 if proven, else an estimate.")
    score: int | None = Field(description=_SCORE)
    lower: int = Field(description="The score is proven to lie in lower..upper.")
    upper: int
    result: str | None = Field(description=_OUTCOME)
    line: list[int] = Field(description="The play to expect, from this move on.")
    depth: int


class RankAnswer(BaseModel):
    exact: bool = Field(description="Whether every move listed has a score, and so has the position.")
    score: int | None = Field(description=_SCORE)
    result: str | None = Field(description=_OUTCOME)
    moves: list[RankedMove] = Field(description="Best first.")


class Comment(BaseModel):
    moves: list[int] = Field(description="Those that lead to its position.")
    text: str


class GameRecord(BaseModel):
    model_config = ConfigDict(extra="forbid")

    game: str
    moves: list[int]
    players: tuple[str, str] = ("", "")
    result: Literal["p1win", "p2win", "draw"] | None = None
    start: str | None = Field(
        None, description="The FEN of the position before the moves, if that was set up."
    )
    side_lines: list[list[int]] = Field([], description="Each with all its moves from the start.")
    comments: list[Comment] = []


class SgfAnswer(BaseModel):
    text: str


class ForcedWinAnswer(BaseModel):
    exact: bool = Field(description="Was a win found, or a win by fours and threes ruled out?")
    line: list[int] | None = Field(description="The moves of a win by threats, up to the winning stone.")


class RecordsAnswer(BaseModel):
    records: list[GameRecord]
    errors: list[str] = Field(description="Why each of the file's other games could not be read.")
    notes: list[str] = Field(description="What was guessed or left out in reading these games.")


class SearchAnswer(BaseModel):
    value: int = Field(description="Open lines for the side to move. A win in p plies is 30000 - p.")
    move: int | None
    line: list[int]
    depth: int
    nodes: int


class PlayAnswer(BaseModel):
    move: int
    name: str


class ReviewRow(BaseModel):
    """One move. Scores and estimates are for the player who made it."""

    ply: int
    player: int
    move: int
    name: str
    verdict: Literal["best", "inaccuracy", "blunder"]
    exact: bool = Field(description="False if the verdict is an estimate.")
    before: int | None
    after: int | None
    result_before: str | None = Field(description=_RESULT)
    result_after: str | None
    estimate_before: int | None
    estimate_after: int | None
    expected_before: float = Field(description="The share of the points to expect, from 0 to 1.")
    expected_after: float
    bounds_before: tuple[int, int] | None = Field(description="What is proven of a score that is not exact.")
    bounds_after: tuple[int, int] | None
    outcome_before: str | None = Field(description=_OUTCOME)
    outcome_after: str | None
    best: list[int]
    best_names: list[str]
    all_best: bool = Field(description="Whether every move outside best is proven to be worse.")
    line: list[int] = Field(description="After a mistake, the better play.")


class ReviewAnswer(BaseModel):
    lost_at: int | None = Field(description="The ply of the move that lost the game, if there is one.")
    exact: bool = Field(description="Whether every verdict is proven.")
    rows: list[ReviewRow]
