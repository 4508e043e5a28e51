"""The compiled searches behind `play`, `rank` and `forced_win`."""
