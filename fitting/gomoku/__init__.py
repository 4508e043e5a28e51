"""The parts of gomoku_network.py."""
