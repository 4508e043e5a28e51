"""The manager's side of the Gomocup protocol: a brain as a player in a match."""

import re

from inarow._io.process import ProcessError
from inarow.errors import brief
from inarow.game import Game
from inarow.native import Board
from inarow.protocols.program import START_SECONDS, Program

_MEMORY_BYTES = 350 << 20  # the tournament's limit
_CHATTER = ("MESSAGE", "DEBUG", "UNKNOWN")


def plays(game: Game) -> bool:
    return game.k == 5 and not game.gravity


class GomocupPlayer(Program):
    _QUIT = "END"
    _known: tuple[int, ...] | None = None
    """The moves that the brain has on its board, once it has moved in this game."""

    def new_game(self, game: Game) -> None:
        # Not every brain can restart, and one that can may keep what it learnt.
        self.close()
        self._known = None
        with self._exchange(max(START_SECONDS, self._grace)):
            self._start()
            square = game.width == game.height
            self._send(f"START {game.width}" if square else f"RECTSTART {game.width},{game.height}")
            if (reply := self._reply()).upper() != "OK":
                raise ProcessError(f"answered START with {brief(reply)}")
            limits = {
                "timeout_turn": round(1000 * self._time),
                "timeout_match": 0,
                "max_memory": _MEMORY_BYTES,
            }
            self._send(*(f"INFO {key} {value}" for key, value in (limits | {"rule": 0}).items()))

    def __call__(self, board: Board) -> int:
        moves, width = board.moves, board.game.width
        places = [f"{move % width},{move // width}" for move in moves]
        with self._exchange(self._time + self._grace):
            self._send("INFO time_left 2147483647")  # The protocol's word for no limit.
            if not moves:
                self._send("BEGIN")
            elif moves[:-1] == self._known:
                self._send(f"TURN {places[-1]}")
            else:
                stones = (f"{place},{1 + (len(moves) - ply) % 2}" for ply, place in enumerate(places))
                self._send("BOARD", *stones, "DONE")
            found = re.fullmatch(r"([0-9]{1,2}) ?, ?([0-9]{1,2})", reply := self._reply())
            move = int(found[2]) * width + int(found[1]) if found and int(found[1]) < width else -1
            if move not in board.legal_moves():
                raise ProcessError(f"played the illegal move {brief(reply)}")
        self._known = (*moves, move)
        return move

    def _reply(self) -> str:
        while (words := self._receive())[0].upper() in _CHATTER:
            pass
        if words[0].upper() == "ERROR":
            raise ProcessError(f"reported {brief(' '.join(words), 200)}")
        return " ".join(words)
