"""The weights of network.pxi, as fitting/solver_network.py wrote them."""

from pathlib import Path

from inarow.game import Game

CONNECT4, GENERAL = (Path(__file__).with_name(f"{name}.nnue") for name in ("connect4", "general"))


def network_for(game: Game) -> bytes | None:
    if game.k != 4 or game.width < 5 or game.width * (game.height + 1) > 128:
        return None
    return (CONNECT4 if game == Game() else GENERAL).read_bytes()
