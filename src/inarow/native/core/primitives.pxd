# What primitives.h and system.h offer to every module.

from libc.stdint cimport uint64_t, uintptr_t


cdef extern from "core/primitives.h" namespace "inarow" nogil:
    void require "assert"(bint condition)  # A precondition. Only builds without NDEBUG check it.

    int popcount(uint64_t word)
    int lowest_bit(uint64_t word)  # of a word that is not 0
    int highest_bit(uint64_t word)
    void prefetch(const void* address)

    uint64_t load_shared(const uint64_t* word)
    void store_shared(uint64_t* word, uint64_t value)
    void publish(uint64_t* flag)
    bint is_published(const uint64_t* flag)
    struct Pair:
        uint64_t low, high
    Pair load_pair(uint64_t* words)
    void store_pair(uint64_t* words, Pair pair)

    double clock_seconds()
    void* map_pages(size_t size)  # NULL if the system refuses
    void unmap_pages(void* start, size_t size)
    void avoid_huge_pages(void* start, size_t size)
    void touch(uint64_t* word)
    uintptr_t stack_bottom()
    bint stack_is_below(uintptr_t address)
    int instruction_level()
