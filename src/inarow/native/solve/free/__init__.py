"""The exact solver for games without gravity."""
