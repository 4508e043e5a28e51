"""The two engines, for code that works with either."""

from inarow import native, reference

AnyEngine = native.Engine | reference.Engine


def engine_class(backend: str) -> type[AnyEngine]:
    return native.Engine if backend == "native" else reference.Engine
