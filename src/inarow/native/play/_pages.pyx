"""Brings a table's memory in a little at a time, between looks at the clock.

The system can take milliseconds to supply one fresh huge page, and a search touches all of a table's pages
before its first look at the clock.
"""

from libc.stdint cimport uint64_t

from inarow.native._table cimport Table
from inarow.native.primitives cimport clock_seconds


cdef extern from * nogil:
    """
    #include <sys/mman.h>
    #ifndef MADV_NOHUGEPAGE
    #define MADV_NOHUGEPAGE MADV_NORMAL
    #endif
    """
    int MADV_NOHUGEPAGE
    int madvise(void* start, size_t size, int advice)
    bint swap_if "__sync_bool_compare_and_swap"(uint64_t* word, uint64_t old, uint64_t new)


cdef enum:
    PAGE_BYTES = 4096
    STEP_BYTES = 256 << 10


def use_small_pages(Table table not None):
    madvise(table.words, table.used_bytes, MADV_NOHUGEPAGE)


def bytes_used(Table table not None):
    return table.used_bytes


def bring_in(Table table not None, size_t done, double seconds):
    """Touches the pages from byte `done` on, for this long or at least one step. Says how far it came."""
    cdef double deadline = clock_seconds() + seconds
    with nogil:
        while done < table.used_bytes:
            swap_if(table.words + done // 8, 0, 0)  # A write that changes nothing: a read maps no memory.
            done = min(done + PAGE_BYTES, table.used_bytes)
            if not done % STEP_BYTES and clock_seconds() >= deadline:
                break
    return done
