from typing import final

@final
class Weights:
    def __new__(cls, stored: bytes) -> Weights: ...

def shipped_weights(name: str) -> Weights: ...
