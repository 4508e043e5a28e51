"""What both backends share: the base of Board, geometry, Zobrist keys, options and the book format."""
