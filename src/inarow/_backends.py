"""The two engines, for code that works with either."""

from dataclasses import dataclass

from inarow import native, reference
from inarow._core.book import BookOption

AnyEngine = native.Engine | reference.Engine


def engine_class(backend: str) -> type[AnyEngine]:
    return native.Engine if backend == "native" else reference.Engine


@dataclass(frozen=True, slots=True)
class EngineSettings:
    """Which engine to make, and how it plays."""

    time: float = 1.0
    level: str | None = None
    hash_mb: float = 64
    threads: int = 1
    book: BookOption = True
    backend: str = "native"

    def engine(self) -> AnyEngine:
        return engine_class(self.backend)(self.hash_mb, self.threads, self.book)
