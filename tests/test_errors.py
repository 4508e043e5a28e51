import functools
import pickle
import tracemalloc

import pytest

import inarow
from inarow import EngineBusyError, InputError, SearchStopped, Stats
from inarow.errors import brief


def test_every_error_about_input_is_a_value_error():
    kinds = {getattr(inarow, name) for name in inarow.__all__ if name.endswith("Error")} - {EngineBusyError}
    assert issubclass(InputError, ValueError)
    assert [kind for kind in kinds if not issubclass(kind, InputError)] == []


def test_errors_cross_between_processes():
    stopped = pickle.loads(pickle.dumps(SearchStopped(-2, 5, 3, Stats(nodes=9), {0: -2})))
    assert vars(stopped) == {"lower": -2, "upper": 5, "move": 3, "stats": Stats(nodes=9), "scores": {0: -2}}
    assert "between -2 and 5" in str(stopped)
    assert str(pickle.loads(pickle.dumps(EngineBusyError()))) == str(EngineBusyError())


@pytest.mark.parametrize("value", ["4453", b"44", -1, 1.7, None, [3, 3], (3,), {"a": 1}])
def test_a_short_value_is_quoted_whole(value):
    assert brief(value) == repr(value)


class Unprintable:
    def __repr__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    "make",
    [
        lambda: "4" * 10**6,
        lambda: bytearray(10**6),
        lambda: [["4" * 10**6] * 100] * 100,
        lambda: {"moves": b"4" * 10**6},
        lambda: [10**5000],
        lambda: functools.reduce(lambda inner, _: [inner], range(10_000), []),
        Unprintable,
    ],
)
def test_any_value_is_quoted_briefly_in_little_memory(make):
    value = make()
    tracemalloc.start()
    try:
        assert len(brief(value)) <= 43
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()
