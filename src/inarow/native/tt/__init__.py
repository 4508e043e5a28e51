"""The transposition table: its memory, and the layouts of its entries."""
