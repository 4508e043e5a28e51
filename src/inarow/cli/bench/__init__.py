"""`inarow bench`. Each benchmark is a module here that defines `command`."""

from importlib import import_module
from pkgutil import iter_modules

import click


@click.group("bench")
def command() -> None:
    """Measure speed, pruning and strength on this machine."""


for _module in iter_modules(__path__):
    if not _module.name.startswith("_"):
        command.add_command(import_module(f"{__name__}.{_module.name}").command, _module.name)
