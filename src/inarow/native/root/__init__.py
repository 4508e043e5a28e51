"""The root of `play` and `rank`: one multi-PV search, which takes turns with the exact solver."""
