"""What was stored under the old reading of caro, by which a six with both ends closed did not win.

Whatever is now stored of a caro game is marked as such, so that the two can be told apart.
"""

import warnings

from inarow.errors import OutdatedWarning
from inarow.game import Game

_CLOSED_SIX = 8  # cells


def mark_for(game: Game) -> dict[str, bool]:
    """What the heading of a file in JSON says of its game's rule, beside the name."""
    return {"closed_six_wins": True} if game.rule == "caro" else {}


def changes_scores(game: Game) -> bool:
    """On a board with no room for a closed six, both readings give the same."""
    return max(game.width, game.height) >= _CLOSED_SIX


def warn_of_old_caro(subject: object, game: Game, consequence: str) -> None:
    if not changes_scores(game):
        consequence = "this board is too small for that to matter"
    warnings.warn(
        f"{subject} was stored under the old reading of caro, by which a six with both ends closed did not "
        f"win: {consequence}",
        OutdatedWarning,
        stacklevel=3,
    )
