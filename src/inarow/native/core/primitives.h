// Everything that depends on the compiler, the processor or the operating system. No game logic lives here.
#pragma once

#include <sys/mman.h>

#include <cassert>
#include <chrono>
#include <cstddef>
#include <cstdint>

#if defined(INAROW_WORDS) && defined(__SSE2__)
#include <immintrin.h>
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
inline void avoid_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t size) {
#ifdef MADV_NOHUGEPAGE
    madvise(start, size, MADV_NOHUGEPAGE);
#endif
}
// Brings a page into memory by a write that changes nothing: a read would map none.
inline void touch(uint64_t* word) { __sync_bool_compare_and_swap(word, 0, 0); }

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

#ifdef INAROW_WORDS  // The rest is for the gravity kernels, which are compiled with the size of their bitboards.

// ---- Bitboards

constexpr int WORDS = INAROW_WORDS;

// A number of WORDS words, lowest first. With a vector as the word, it is one such number in each lane.
template <class Word>
struct Wide {
    Word word[WORDS];

    Wide() = default;
    INAROW_INLINE Wide(uint64_t low) : word{} { word[0] += low; }

#define INAROW_WORDWISE(op)                                                   \
    INAROW_INLINE Wide operator op(const Wide& other) const {                 \
        Wide result;                                                          \
        for (int i = 0; i < WORDS; i++) result.word[i] = word[i] op other.word[i]; \
        return result;                                                        \
    }                                                                         \
    INAROW_INLINE Wide& operator op##=(const Wide& other) { return *this = *this op other; }
    INAROW_WORDWISE(&)
    INAROW_WORDWISE(|)
    INAROW_WORDWISE(^)

    INAROW_INLINE Wide operator~() const {
        Wide result;
        for (int i = 0; i < WORDS; i++) result.word[i] = ~word[i];
        return result;
    }
    // Shifts are by 1 to 63 places.
    INAROW_INLINE Wide operator<<(int places) const {
        Wide result;
        result.word[0] = word[0] << places;
        for (int i = 1; i < WORDS; i++) result.word[i] = word[i] << places | word[i - 1] >> (64 - places);
        return result;
    }
    INAROW_INLINE Wide operator>>(int places) const {
        Wide result;
        for (int i = 0; i < WORDS - 1; i++) result.word[i] = word[i] >> places | word[i + 1] << (64 - places);
        result.word[WORDS - 1] = word[WORDS - 1] >> places;
        return result;
    }
    INAROW_INLINE Wide operator-(const Wide& other) const {
        Wide result;
        Word borrow{};
        for (int i = 0; i < WORDS; i++) {
            result.word[i] = word[i] - other.word[i] - borrow;
            borrow = ((~word[i] & other.word[i]) | (~(word[i] ^ other.word[i]) & result.word[i])) >> 63;
        }
        return result;
    }
    INAROW_INLINE Word merged() const {
        Word all = word[0];
        for (int i = 1; i < WORDS; i++) all |= word[i];
        return all;
    }
};

using bits = Wide<uint64_t>;

INAROW_INLINE bool any_bit(const bits& set) { return set.merged() != 0; }
INAROW_INLINE int count_bits(const bits& set) {
    int count = 0;
    for (int i = 0; i < WORDS; i++) count += popcount(set.word[i]);
    return count;
}
INAROW_INLINE int first_bit(const bits& set) {
    int i = 0;
    while (i < WORDS - 1 && !set.word[i]) i++;
    return 64 * i + lowest_bit(set.word[i]);
}
INAROW_INLINE bits single_bit(int index) {
    bits result;
    for (int i = 0; i < WORDS; i++) result.word[i] = uint64_t(WORDS == 1 || index >> 6 == i) << (index & 63);
    return result;
}
// The 8 bits from `index` upwards.
INAROW_INLINE unsigned byte_at(const bits& set, unsigned index) {
    unsigned i = WORDS == 1 ? 0 : index >> 6;
    uint64_t next = i + 1 < WORDS ? set.word[i + 1] : 0;
    return (set.word[i] >> (index & 63) | next << 1 << (~index & 63)) & 255;
}
INAROW_INLINE bits load_bits(const uint64_t* words) {
    bits result;
    for (int i = 0; i < WORDS; i++) result.word[i] = words[i];
    return result;
}

// ---- Bitboards side by side in vector lanes

#if INAROW_WORDS > 2
constexpr int LANES = 1;
#elif defined(__AVX2__)
// With AVX-512 too, whose gain here is three-input logic. Eight lanes are a tenth slower: most nodes have few
// moves, and the search waits on each comparison, which then goes through a mask register.
constexpr int LANES = 4;
#else
constexpr int LANES = 2;
#endif

typedef uint64_t Vector __attribute__((vector_size(8 * LANES)));
using lanes = Wide<Vector>;

INAROW_INLINE lanes spread(const bits& set) {
    lanes result;
    for (int i = 0; i < WORDS; i++) result.word[i] = Vector{} + set.word[i];
    return result;
}
INAROW_INLINE bits lane(const lanes* group, unsigned index) {
    bits result;
    for (int i = 0; i < WORDS; i++)
        result.word[i] = reinterpret_cast<const uint64_t*>(&group[index / LANES].word[i])[index % LANES];
    return result;
}
INAROW_INLINE lanes load_lanes(const bits* sets) {
    lanes result;
    for (int i = 0; i < WORDS; i++)
        for (int index = 0; index < LANES; index++) result.word[i][index] = sets[index].word[i];
    return result;
}
// Moves the set's lowest bits out of it, one into each lane. Lanes past the last bit are empty.
INAROW_INLINE lanes deal(bits* set) {
    lanes result = 0;
#pragma GCC unroll 8
    for (int index = 0; index < LANES; index++) {
        bits rest = *set & (*set - 1);
        for (int i = 0; i < WORDS; i++) result.word[i][index] = set->word[i] ^ rest.word[i];
        *set = rest;
    }
    return result;
}
// All ones in each lane that is empty, and zeros in the others.
INAROW_INLINE lanes where_empty(const lanes& group) {
    lanes result;
    for (int i = 0; i < WORDS; i++) result.word[i] = Vector(group.merged() == 0);
    return result;
}
// Bit n is set if lane n is empty.
INAROW_INLINE unsigned empty_lanes(const lanes& group) {
    Vector empty = Vector(group.merged() == 0);
#if INAROW_WORDS <= 2 && defined(__AVX2__)
    return _mm256_movemask_pd(__m256d(empty));
#else
    unsigned mask = 0;
    for (int index = 0; index < LANES; index++) mask |= (empty[index] & 1) << index;
    return mask;
#endif
}

#endif  // INAROW_WORDS

}  // namespace inarow
