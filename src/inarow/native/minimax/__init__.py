"""The depth-limited search behind `Engine.search`, and its iterative deepening."""
