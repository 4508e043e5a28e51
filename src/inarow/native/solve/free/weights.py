"""The weights of the move order in proofs of draws. state.pxi says what each one weighs.

They were tuned on drawn openings of 8x8 and 9x7. The two rows for the defence are Erdős and Selfridge's
halving: rows that were tuned on short proofs made the long ones three times longer.
"""

WEIGHTS = {
    "attack_attackers": (1200, 450, 130, 160),
    "attack_defenders": (450, 150, 60, 35),
    "pairing_attackers": (510, 260, 160, 75),
    "defence_attackers": (800, 400, 200, 100),
    "defence_defenders": (400, 200, 100, 50),
    "whole_group": 80,
    "countermove": 150,
    "nearly_paired": 150,
    "four": 2300,
    "threatens_vcf": 1400,
}
