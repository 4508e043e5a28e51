"""How `Engine.play` spends its time and chooses. Both backends share it, and each supplies a `Mind`."""
