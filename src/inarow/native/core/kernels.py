"""Picks the build of a kernel that is fastest for a game on this processor."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native.core.control import supported_level
from inarow.native.core.variants import GOMOKU, INSTRUCTION_SETS, Variant


def instruction_sets() -> tuple[str, ...]:
    """The instruction sets that this processor runs, oldest first, up to the one in INAROW_KERNEL."""
    supported = INSTRUCTION_SETS[: supported_level() + 1]
    chosen = os.environ.get("INAROW_KERNEL") or supported[-1]
    if chosen == "avx512" and "avx2" in supported:  # It is only an upper limit.
        return supported
    if chosen not in supported:
        raise OptionError(f"INAROW_KERNEL is {brief(chosen)}, but this processor runs {', '.join(supported)}")
    return supported[: supported.index(chosen) + 1]


def fastest(variants: Iterable[Variant], game: Game, words: int = 1) -> Variant:
    usable = instruction_sets()
    return next(
        variant
        for variant in variants
        if variant.instructions in usable
        and variant.serves(words, game.k, game.width, game.height)
        and is_built(variant)
    )


@cache
def is_built(variant: Variant) -> bool:
    """Only the portable kernels must be there. A universal build for macOS, say, has no others."""
    return variant.instructions == "portable" or find_spec(variant.module) is not None


def is_gomoku(game: Game) -> bool:
    """Is it five in a row without gravity, on any board and under any rule?"""
    return game.k == 5 and not game.gravity


def gomoku_kernel(game: Game) -> ModuleType:
    return import_module(fastest(GOMOKU, game).module)
