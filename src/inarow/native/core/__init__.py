"""What every native search starts from: positions, lines, search control and machine primitives."""
