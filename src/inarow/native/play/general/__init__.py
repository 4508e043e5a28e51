"""The engine for every game but five in a row without gravity."""
