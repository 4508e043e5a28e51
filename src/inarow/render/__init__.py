"""Pictures of boards and trees, as text, SVG and DOT. Private: boards and traces draw themselves."""
