"""The root of `Engine.play` and `Engine.rank`. Each backend supplies a `PlaySearcher`."""
