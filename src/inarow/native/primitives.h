// Everything that depends on the compiler, the processor or the operating system. No game logic lives here.
#pragma once

#include <sys/mman.h>

#include <chrono>
#include <cstddef>
#include <cstdint>

#define INAROW_INLINE inline __attribute__((always_inline))

namespace inarow {

// ---- Words

INAROW_INLINE int popcount(uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__)  // The builtin would be a library call.
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
#else
    return __builtin_popcountll(word);
#endif
}
INAROW_INLINE int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
INAROW_INLINE int highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }
INAROW_INLINE void prefetch(const void* address) { __builtin_prefetch(address); }

// ---- Words that threads share

INAROW_INLINE uint64_t load_shared(const uint64_t* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }
INAROW_INLINE void store_shared(uint64_t* word, uint64_t value) { __atomic_store_n(word, value, __ATOMIC_RELAXED); }

// ---- The system

inline double clock_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

constexpr size_t HUGE_PAGE = size_t(2) << 20;

// Zeroed memory that costs nothing until it is touched, on huge pages where the system has them.
inline void* map_pages(size_t size) {
    size_t slack = size >= HUGE_PAGE ? HUGE_PAGE : 0;
    void* mapped = mmap(nullptr, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    if (!slack) return mapped;
    size_t before = -reinterpret_cast<uintptr_t>(mapped) % HUGE_PAGE;
    char* start = static_cast<char*>(mapped) + before;
    if (before) munmap(mapped, before);
    munmap(start + size, slack - before);
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
    return start;
}
inline void unmap_pages(void* start, size_t size) { munmap(start, size); }

// 0: the baseline only. 1: also AVX2 and BMI2. 2: also AVX-512.
inline int instruction_level() {
#ifdef __x86_64__
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")))
        return 0;
    return 1 + (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"));
#else
    return 0;
#endif
}

}  // namespace inarow
