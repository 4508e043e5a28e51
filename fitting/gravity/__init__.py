"""The parts of gravity_network.py."""
