"""The engine for five in a row without gravity, under every rule."""
