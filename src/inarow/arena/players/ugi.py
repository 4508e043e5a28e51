"""The manager's side of the Universal Game Interface: another program as a player in a match."""

from collections.abc import Iterator

from inarow.arena.players.program import START_SECONDS, IllegalReplyError, Program
from inarow.arena.players.ugi_dialect import Dialect
from inarow.errors import InputError
from inarow.game import Game
from inarow.native import Board
from inarow.notation import parse_moves


class UgiPlayer(Program):
    _QUIT = "quit"
    _STRANGER = (
        "does not speak UGI: it was sent `ugi`, never answered `ugiok`, and {}. "
        "A Python function is named as module:function, and a Gomocup brain as gomocup:COMMAND"
    )

    def new_game(self, game: Game) -> None:
        with self._exchange(max(START_SECONDS, self._grace)):
            if self._start():
                with self._greeting():
                    self._send("ugi")
                    for words in self._replies_through("ugiok"):
                        if [word.lower() for word in words[:3]] == ["option", "name", "game"]:
                            self._send(f"setoption name {words[2]} value {game}")
            self._send("uginewgame")
            self._send("isready")
            for _ in self._replies_through("readyok"):
                pass

    def __call__(self, board: Board) -> int:
        with self._exchange(self._time + self._grace):
            self._send(Dialect(self._base, self._letters).position(board))
            self._send(f"go movetime {max(1, round(self._time * 1000))}")
            word = next(words for words in self._replies_through("bestmove") if words[0] == "bestmove")[1:2]
            try:
                chosen = parse_moves(board.game, "".join(word), base=self._base)
            except InputError:
                chosen = []
            if len(chosen) != 1 or chosen[0] not in board.legal_moves():
                raise IllegalReplyError("".join(word))
            return chosen[0]

    def _replies_through(self, last: str) -> Iterator[list[str]]:
        """The words of each line, up to and including the one that starts with `last`."""
        words: list[str] = []
        while words[:1] != [last]:
            yield (words := self._receive())
