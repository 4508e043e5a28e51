"""The weights of network.pxi, as fitting/solver_network.py wrote them."""

from pathlib import Path

from inarow.game import Game


def network_file(game: Game) -> Path | None:
    if game.k != 4 or game.width < 5 or game.width * (game.height + 1) > 128:
        return None
    name = "connect4" if game == Game() else "height4" if game.height == 4 else "general"
    return Path(__file__).with_name(f"{name}.nnue")


def network_for(game: Game) -> bytes | None:
    path = network_file(game)
    return path.read_bytes() if path else None
