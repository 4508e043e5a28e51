"""What the protocol commands share: their options, and the standard streams."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from inarow._backends import EngineSettings
from inarow._io.text import open_binary, read_lines
from inarow.cli import _options
from inarow.protocols.session import Session


def serves(make_session: Callable[..., Session]) -> Callable[..., None]:
    """Turns a function of `settings` and its own options into a command that runs its session."""

    @_options.time("The time for a move, when the manager gives no limit.", default=1.0)
    @_options.level
    @click.option("--ponder", is_flag=True, help="Think on the opponent's time too.")
    @_options.settings
    @functools.wraps(make_session)
    def run(*, settings: EngineSettings, time: float, level: str, ponder: bool, **options: Any) -> None:
        session = make_session(settings=replace(settings, time=time, level=level), **options)
        session.ponders = ponder
        with open_binary("-") as stream:
            session.run(read_lines(stream))

    return run
