"""The manager's side of the Gomocup protocol: a brain as a player in a match."""

import re
from itertools import chain, zip_longest
from time import perf_counter, sleep

from inarow._core.board import rewound
from inarow.arena.players.program import START_SECONDS, IllegalReplyError, Program, RefusalError
from inarow.errors import brief
from inarow.game import RULE_NUMBERS, Game
from inarow.native import Board

_MEMORY_BYTES = 350 << 20  # the tournament's limit
_PAUSE = 0.01  # Rapfi, for one, prints its move just before it listens again, and drops what comes sooner.


def plays(game: Game) -> bool:
    return game.k == 5 and not game.gravity


class GomocupPlayer(Program):
    _QUIT = "END"
    _STRANGER = "does not speak the Gomocup protocol: it was sent `START`, never answered `OK`, and {}"
    _known: tuple[int, ...] | None = None
    """The moves that the brain has on its board, once it has moved in this game."""
    _moved_at = 0.0

    def new_game(self, game: Game) -> None:
        # Not every brain can restart, and one that can may keep what it learnt.
        self.close()
        self._known = None
        with self._exchange(max(START_SECONDS, self._grace)):
            self._start()
            square = game.width == game.height
            with self._greeting():
                self._send(f"START {game.width}" if square else f"RECTSTART {game.width},{game.height}")
                self._reply("OK")
            limits = {
                "timeout_turn": round(1000 * self._time),
                "timeout_match": 0,
                "max_memory": _MEMORY_BYTES,
            }
            self._send(
                *(
                    f"INFO {key} {value}"
                    for key, value in (limits | {"rule": RULE_NUMBERS[game.rule]}).items()
                )
            )

    def __call__(self, board: Board) -> int:
        moves, width = board.moves, board.game.width
        sleep(max(self._moved_at + _PAUSE - perf_counter(), 0))
        with self._exchange(self._time + self._grace):
            self._send(f"INFO time_left {2**31 - 1}")  # which stands for no limit
            if not board.ply:
                self._send("BEGIN")
            elif moves[:-1] == self._known:
                self._send(f"TURN {moves[-1] % width},{moves[-1] // width}")
            else:
                self._send("BOARD", *_stones(board), "DONE")
            reply = self._reply(r"(-?[0-9]{1,9}) ?, ?(-?[0-9]{1,9})")
            move = int(reply[2]) * width + int(reply[1]) if 0 <= int(reply[1]) < width else -1
            if move not in board.legal_moves():
                raise IllegalReplyError(reply[0])
        self._known, self._moved_at = (*moves, move), perf_counter()
        return move

    def _reply(self, pattern: str) -> re.Match[str]:
        """Passes over all other lines: brains send MESSAGE and DEBUG, and some spill those over a line."""
        while not (found := re.fullmatch(pattern, line := " ".join(self._receive()), re.IGNORECASE)):
            if line.upper().startswith("ERROR"):
                raise RefusalError(f"reported {brief(line, 200)}")
        return found


def _stones(board: Board) -> list[str]:
    """The lines of BOARD, by turns from player 1's: some brains take the colours from the order."""
    cells, width = board.cells, board.game.width
    placed = [*(cell for cell, stone in enumerate(rewound(board).cells) if stone), *board.moves]
    sides = ([cell for cell in placed if cells[cell] == player] for player in (1, 2))
    return [
        f"{cell % width},{cell // width},{1 if cells[cell] == board.turn else 2}"
        for cell in chain(*zip_longest(*sides))
        if cell is not None
    ]
