"""Matches between players, and the openings that they start from."""
