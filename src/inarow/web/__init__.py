"""The analysis board and its JSON API. The Python names here are private: `inarow serve` is the way in."""
