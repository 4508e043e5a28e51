"""`inarow bench pruning`."""

from typing import Any

import click

from inarow._core.hooks import Hooks
from inarow.bench.searchers import IDEAS, Ideas
from inarow.cli import _evaluation
from inarow.cli.bench import _depths


@click.command("pruning")
@_depths.options
@_evaluation.options
def command(*, hooks: Hooks, **options: Any) -> None:
    """Show what each idea saves the native search, added one at a time.

    The ideas are minimax, alpha-beta, move ordering, the table, symmetry and iterative deepening. Beside
    them stand the b^d leaves of a full tree, and the b^ceil(d/2) + b^floor(d/2) - 1 of alpha-beta's best
    case, where b is the number of moves at the root. With --evaluate, symmetry saves nothing unless you
    add --symmetric.

    \b
    inarow bench pruning --game tictactoe
    inarow bench pruning --moves 4453 --depth 8 --plot pruning.svg
    inarow bench pruning --game connect4 --evaluate mybot:evaluate
    """
    _depths.run(lambda game: [Ideas(name, game, hooks) for name in IDEAS[1:]], hooks=hooks, **options)
