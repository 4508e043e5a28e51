"""`inarow bench search`."""

from typing import Any

import click

from inarow.bench.search import backends
from inarow.bench.search_peers import installed_peers
from inarow.cli.bench import _depths


@click.command("search")
@_depths.options
@click.option("--no-peers", is_flag=True, help="Leave easyAI and OpenSpiel out, though they are installed.")
def command(*, no_peers: bool, **options: Any) -> None:
    """Time depth-limited search beside easyAI and OpenSpiel.

    Both backends take part.

    A node is a position that a search entered, the root included, and a leaf is a node that it scored
    without looking further. If two searches find different values, the exit status is 1.

    \b
    inarow bench search --plot search.png
    inarow bench search --game connect4 --depth 8 --format json > old.json
    inarow bench search --game connect4 --depth 8 --compare old.json
    """
    _depths.run(lambda game: backends() + ([] if no_peers else installed_peers()), **options)
