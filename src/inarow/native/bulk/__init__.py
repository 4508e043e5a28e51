"""What `batch` and the data sets use of the native core: checking rows of cells, and scoring them."""

from inarow.native.bulk.rows import digit_reader, find_firsts, survey
from inarow.native.bulk.scorer import ILLEGAL, Question, Scorer

__all__ = ["ILLEGAL", "Question", "Scorer", "digit_reader", "find_firsts", "survey"]
