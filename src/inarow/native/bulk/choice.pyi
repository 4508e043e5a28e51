from typing import Self

from inarow._core.requests import Handicap
from inarow.native.bulk.job import Worker
from inarow.native.core.control import SearchControl
from inarow.native.play.searcher import PlaySearcher

class PlayWorker(Worker):
    def __new__(
        cls, control: SearchControl, searcher: PlaySearcher, handicap: Handicap, seed: int
    ) -> Self: ...
