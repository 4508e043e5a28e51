"""A strong, punctual player for Kaggle ConnectX, PettingZoo and OpenSpiel, and an opponent in Gymnasium.

Importing this package imports none of them.
"""

from inarow.bots._gymnasium import vector_env
from inarow.bots._kaggle import kaggle_agent
from inarow.bots._openspiel import openspiel_bot
from inarow.bots._pettingzoo import pettingzoo_action

__all__ = ["kaggle_agent", "openspiel_bot", "pettingzoo_action", "vector_env"]
