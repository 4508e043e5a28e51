"""What `batch` and the data sets use of the native core: checking rows of cells, scoring and playing them."""

from inarow._core.arrays import ILLEGAL
from inarow.native.bulk.appraisal import appraise_rows
from inarow.native.bulk.boards import BoardArray
from inarow.native.bulk.playouts import tally_playouts
from inarow.native.bulk.questions import BestMoves, Matters, PlayedMove
from inarow.native.bulk.rows import STONE_MASK, TURN_SHIFT, digit_reader, drop_forbidden, find_firsts, survey
from inarow.native.bulk.scorer import Question, Scorer

__all__ = [
    "ILLEGAL",
    "STONE_MASK",
    "TURN_SHIFT",
    "BestMoves",
    "BoardArray",
    "Matters",
    "PlayedMove",
    "Question",
    "Scorer",
    "appraise_rows",
    "digit_reader",
    "drop_forbidden",
    "find_firsts",
    "survey",
    "tally_playouts",
]
