"""`inarow serve`."""

import math
from functools import partial
from importlib.util import find_spec
from typing import Any

import click

from inarow import Game
from inarow.cli import _options


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@_options.game
@_options.time("The most that one request may ask for.", 10.0)
@click.option(
    "--workers", type=click.IntRange(1, 64), default=2, show_default=True, help="Long searches at once."
)
@click.option(
    "--queue", type=click.IntRange(0, 256), default=32, show_default=True, help="Requests that may wait."
)
@click.option(
    "--allow-host", multiple=True, metavar="NAME", help="Another name that the server is reached by."
)
@click.option(
    "--allow-origin", multiple=True, metavar="URL", help="Another site whose pages may call the API."
)
@_options.threads
@_options.hash_mb
@_options.no_book
@_options.book
@_options.backend
def command(
    *,
    port: int,
    host: str,
    game: Game,
    time: float,
    workers: int,
    queue: int,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    **engine: Any,
) -> None:
    """Serve an analysis board and its JSON API.

    Each worker has an engine with a table of --hash MB, and one more engine answers easy requests.
    """
    if not 0 < time < math.inf:
        raise click.BadParameter("it must be above 0 and finite", param_hint="--time")
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise click.ClickException("serving needs FastAPI and Uvicorn: install inarow with its web extra")
    from inarow.web.app import serve
    from inarow.web.service import ServerSettings

    make_engine = partial(_options.make_engine, **engine)
    settings = ServerSettings(make_engine, str(game), workers, queue, time, (host, *allow_host), allow_origin)
    serve(
        settings,
        host,
        port,
        lambda address: click.echo(f"The analysis board is at {address} (Ctrl-C stops it)"),
    )
