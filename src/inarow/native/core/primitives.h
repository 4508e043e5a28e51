// What depends on the compiler or the processor. No game logic lives here.
#pragma once

#include <cassert>
#include <cstdint>

#include "core/system.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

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
// A flag that tells other threads that what was written before it is there to read.
INAROW_INLINE void publish(uint64_t* flag) { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }
INAROW_INLINE bool is_published(const uint64_t* flag) { return __atomic_load_n(flag, __ATOMIC_ACQUIRE); }
INAROW_INLINE void store_shared(uint64_t* word, uint64_t value) { __atomic_store_n(word, value, __ATOMIC_RELAXED); }

// Two words that are read and written as one. They are aligned to 16 bytes.
struct Pair {
    uint64_t low, high;
};
#ifdef __x86_64__
// Intel and AMD both guarantee that an aligned 16-byte move is atomic on processors with AVX.
typedef uint64_t PairVector __attribute__((vector_size(16), may_alias));
#ifdef __AVX__
#define INAROW_MOVE "vmovdqa"
INAROW_INLINE bool moves_are_atomic() { return true; }
#else
#define INAROW_MOVE "movdqa"
INAROW_INLINE bool moves_are_atomic() { return __builtin_cpu_supports("avx"); }
#endif
#endif
__attribute__((noinline)) inline Pair exchange_if(uint64_t* words, Pair expected, Pair wanted) {
    auto whole = [](Pair pair) { return static_cast<unsigned __int128>(pair.high) << 64 | pair.low; };
    auto old = __sync_val_compare_and_swap(reinterpret_cast<unsigned __int128*>(words), whole(expected), whole(wanted));
    return {uint64_t(old), uint64_t(old >> 64)};
}
INAROW_INLINE Pair load_pair(uint64_t* words) {
#ifdef __x86_64__
    if (moves_are_atomic()) {
        PairVector both;
        asm volatile(INAROW_MOVE " %1, %0" : "=x"(both) : "m"(*reinterpret_cast<PairVector*>(words)));
        return {both[0], both[1]};
    }
#endif
    return exchange_if(words, {}, {});
}
// A store that loses a race with another may be dropped.
INAROW_INLINE void store_pair(uint64_t* words, Pair pair) {
#ifdef __x86_64__
    if (moves_are_atomic()) {
        PairVector both = {pair.low, pair.high};
        asm volatile(INAROW_MOVE " %1, %0" : "=m"(*reinterpret_cast<PairVector*>(words)) : "x"(both));
        return;
    }
#endif
    exchange_if(words, load_pair(words), pair);
}

// Brings a page into memory by a write that changes nothing: a read would map none.
inline void touch(uint64_t* word) { __sync_bool_compare_and_swap(word, 0, 0); }

// ---- The processor

INAROW_INLINE bool stack_is_below(uintptr_t address) {
    char here;
    return reinterpret_cast<uintptr_t>(&here) < address;
}

// 0: the baseline only. 1: also everything that setup.py compiles the AVX2 kernels with. 2: and the
// AVX-512 kernel. VBMI2 is not used, but marks the processors that do not slow their clock for such code.
inline int instruction_level() {
#ifdef __x86_64__
    static const bool has_lzcnt = [] {  // Asking is slow in a virtual machine.
        unsigned a, b, c, d;
        return __get_cpuid(0x80000001, &a, &b, &c, &d) && c & bit_LZCNT;
    }();
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && has_lzcnt;
    bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512vbmi2");
    return has_avx2 ? 1 + has_avx512 : 0;
#else
    return 0;
#endif
}

}  // namespace inarow
