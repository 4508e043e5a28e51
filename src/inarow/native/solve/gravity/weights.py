"""The weights of the move order, as fitting/move_order.py wrote them.

weights.pxi says what each one weighs. The columns are for a side that must hold a long game, win a long one,
hold a short one, and win a short one.
"""

WEIGHTS = {
    "threats": (134, 85, 104, 94),
    "good_threats": (60, 61, 30, 29),
    "forcing_threats": (9, -75, 30, -19),
    "stacked_threats": (23, 23, 32, 65),
    "replies": (-28, -30, -37, -23),
    "open_lines": (18, 13, 13, 16),
    "pairs": (11, 18, 14, 12),
    "triples": (-43, -30, -69, -49),
    "blocked_singles": (26, 11, 24, 12),
    "blocked_pairs": (20, -9, 34, -10),
    "in_table": (32, 13, 55, 16),
    "on_last_move": (38, 30, 37, 21),
    "killer": (44, 71, 35, 67),
    "odd_row": (-1, 27, 25, 41),
    "row": (4, 5, -6, -6),
    "top_row": (0, -8, -9, 26),
    "off_centre": (-13, 2, -18, 9),
    "on_own": (8, 18, 5, 13),
    "on_two_own": (38, 69, 36, 20),
    "on_two_others": (-3, -20, -14, -26),
    "other_threat_2_up": (15, -23, 8, 12),
    "other_threat_3_up": (9, 29, -7, -9),
    "threat_1_up": (-67, -61, -6, -80),
    "threat_2_up": (78, 43, 53, 69),
    "threat_3_up": (35, 53, 18, 38),
}
