"""`--help`, for the command and each one under it."""

import re

import click
import pytest
from click.testing import CliRunner

from inarow.cli import main


def paths(command, *path):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from paths(command.get_command(context, name), *path, name)


def help_of(*path):
    result = CliRunner().invoke(main, [*path, "--help"], terminal_width=78)
    assert result.exit_code == 0
    return result.output


@pytest.mark.parametrize("path", list(paths(main)), ids=" ".join)
def test_no_line_is_cut_off(path):
    _usage, _, text = help_of(*path).partition("\n\n")
    assert text
    assert not re.findall(r"^.*[a-z,]\.\.\.$", text, re.MULTILINE)


def test_it_says_how_to_choose_among_the_commands_that_analyse():
    introduction = help_of().partition("Options:")[0]
    assert set(re.findall("`([a-z-]+)`", introduction)) == {
        "solve",
        "analyse",
        "rank",
        "search",
        "forced-win",
    }
