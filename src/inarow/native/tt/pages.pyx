"""Brings a table's memory in a little at a time, between looks at the clock.

The system can take milliseconds to supply one fresh huge page, and a search touches all of a table's pages
before its first look at the clock.
"""

from inarow.native.tt.table cimport Table
from inarow.native.core.primitives cimport avoid_huge_pages, clock_seconds, touch


cdef enum:
    PAGE_BYTES = 4096
    STEP_BYTES = 256 << 10


def use_small_pages(Table table not None):
    """For a table of which a search may touch little."""
    avoid_huge_pages(table.words, table.mapped_bytes)


def bring_in(Table table not None, size_t done, double seconds):
    """Touches the pages from byte `done` on, for this long or at least one step. Says how far it came."""
    cdef double deadline = clock_seconds() + seconds
    with nogil:
        while done < table.mapped_bytes:
            touch(table.words + done // 8)
            done = min(done + PAGE_BYTES, table.mapped_bytes)
            if not done % STEP_BYTES and clock_seconds() >= deadline:
                break
    return done
