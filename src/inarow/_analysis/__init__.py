"""Analysis on a time budget, for reviews, hints and the analysis board."""
