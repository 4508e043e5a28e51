"""The exact solver for games with gravity: one source, compiled once for each variant."""
