"""`inarow serve`."""

import math
from importlib.util import find_spec

import click

from inarow import Game
from inarow._backends import EngineSettings
from inarow.cli import _options


@click.command("serve")
@_options.integer("--port", 0, 65535, default=8000, metavar=None, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@_options.game
@_options.time("The most that one request may ask for.", 10.0)
@_options.integer("--workers", 1, 64, default=2, metavar=None, help="Long searches at once.")
@_options.integer("--queue", 0, 256, default=32, metavar=None, help="Requests that may wait.")
@click.option(
    "--allow-host", multiple=True, metavar="NAME", help="Another name that the server is reached by."
)
@click.option(
    "--allow-origin", multiple=True, metavar="URL", help="Another site whose pages may call the API."
)
@_options.settings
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
    settings: EngineSettings,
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

    hosts = (host, *allow_host)
    server = ServerSettings(settings.engine, str(game), workers, queue, time, hosts, allow_origin)
    serve(server, host, port, lambda url: click.echo(f"The analysis board is at {url} (Ctrl-C stops it)"))
