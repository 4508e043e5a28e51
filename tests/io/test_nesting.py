"""The depth of JSON text is read without parsing it."""

import pytest

from inarow._io.nesting import nests_deeper


@pytest.mark.parametrize(
    ("text", "depth"),
    [
        ("[[], [], []]", 2),
        ('{"a": [{"[[[": "{{"}]}', 3),
        (r'["\"[[", "\\", [1]]', 2),
        ("[[[[", 4),
        ('["[[[', 1),
    ],
)
def test_brackets_count_only_outside_strings(text, depth):
    assert nests_deeper(text, depth - 1)
    assert not nests_deeper(text, depth)
