"""The root of `Engine.play`, which spends the time and chooses. Each backend supplies a `PlaySearcher`."""
