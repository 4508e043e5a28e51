"""Monte Carlo tree search of many positions at once, which share batches of evaluations."""

from inarow.native.mcts.forest import Forest, Harvest, tree_bytes

__all__ = ["Forest", "Harvest", "tree_bytes"]
