"""The engine for games with gravity, and for freestyle lines of any length but five."""
