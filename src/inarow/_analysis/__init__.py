"""Analysis on a time budget, for reviews and the analysis board."""
