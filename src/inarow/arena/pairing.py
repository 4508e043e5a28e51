"""Two players and their conditions: what `arena.match` and `inarow match` both play."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

from inarow._backends import EngineSettings
from inarow.arena.players import name_of, open_player
from inarow.arena.referee import GameRecord, MatchScore, Player, play_openings
from inarow.arena.sprt import Sprt
from inarow.native import Board


@dataclass(frozen=True)
class Pairing:
    players: tuple[Player | str, Player | str]
    settings: tuple[EngineSettings, EngineSettings]
    seed: int
    grace: float
    base: int
    letters: bool
    """Are UGI programs sent columns as letters?"""
    concurrency: int

    @property
    def names(self) -> tuple[str, str]:
        first, second = map(name_of, self.players)
        return (first, second) if first != second else (f"{first} (1)", f"{second} (2)")

    def play(
        self, openings: Sequence[Board], games: int, sprt: Sprt | None = None
    ) -> Generator[GameRecord, None, None]:
        """Each game as it ends, until `sprt` has its answer. Closing the generator ends the programs."""
        with ExitStack() as stack:

            def seat(number: int) -> Player:
                player = open_player(
                    self.players[number % 2],
                    self.settings[number % 2],
                    seed=f"{self.seed} {number}",
                    grace=self.grace,
                    base=self.base,
                    letters=self.letters,
                )
                return stack.enter_context(player)

            boards = [(seat(2 * at), seat(2 * at + 1)) for at in range(min(self.concurrency, games))]
            pair: list[GameRecord] = []
            for record in stack.enter_context(closing(play_openings(openings, boards, games))):
                pair = [*pair, record] if len(pair) == 1 else [record]
                if sprt and len(pair) == 2:
                    sprt.add(MatchScore.of(pair).points)
                yield record
                if sprt and len(pair) == 2 and sprt.accepted is not None:
                    return
