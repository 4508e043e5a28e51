// Bitboards of INAROW_WORDS words, alone and in vector lanes. No game logic lives here.
#pragma once

#include <type_traits>

#include "core/primitives.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace inarow {

// ---- Bitboards

// A packed board has no spare bits, so 64 cells fit in one word. Its keys still need two.
constexpr bool PACKED = INAROW_PACKED, NARROW = INAROW_WORDS == 1;
constexpr int WORDS = PACKED ? 1 : INAROW_WORDS;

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
        if constexpr (std::is_integral_v<Word>) {
            bool borrow = false;
            for (int i = 0; i < WORDS; i++) {
                result.word[i] = word[i] - other.word[i] - borrow;
                borrow = (word[i] < other.word[i]) | ((word[i] == other.word[i]) & borrow);
            }
            return result;
        }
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
    uint64_t word = set.word[WORDS - 1];
    int start = 64 * (WORDS - 1);
    for (int i = WORDS - 2; i >= 0; i--) {  // Masks, since a branch would be a guess.
        uint64_t here = -uint64_t(set.word[i] != 0);
        word = set.word[i] | (word & ~here);
        start ^= (start ^ 64 * i) & here;
    }
    return start + lowest_bit(word);
}
INAROW_INLINE bits single_bit(int index) {
    bits result;
    for (int i = 0; i < WORDS; i++) result.word[i] = uint64_t(WORDS == 1 || index >> 6 == i) << (index & 63);
    return result;
}
INAROW_INLINE bool has_bit(const bits& set, unsigned index) {
    return set.word[WORDS == 1 ? 0 : index >> 6] >> (index & 63) & 1;
}
// The 8 bits from `index` upwards.
INAROW_INLINE unsigned byte_at(const bits& set, unsigned index) {
    if constexpr (WORDS == 2) return (static_cast<unsigned __int128>(set.word[1]) << 64 | set.word[0]) >> index & 255;
    unsigned i = WORDS == 1 ? 0 : index >> 6;
    uint64_t next = i + 1 < WORDS ? set.word[i + 1] : 0;
    return (set.word[i] >> (index & 63) | next << 1 << (~index & 63)) & 255;
}
INAROW_INLINE bits load_bits(const uint64_t* words) {
    bits result;
    for (int i = 0; i < WORDS; i++) result.word[i] = words[i];
    return result;
}
INAROW_INLINE uint64_t first_word(const bits& set) { return set.word[0]; }

// ---- Sets of up to 128 lines

typedef uint64_t line_set __attribute__((vector_size(16), aligned(8)));

INAROW_INLINE line_set first_lines(uint64_t word) { return line_set{word, 0}; }
INAROW_INLINE line_set no_lines() { return first_lines(0); }
INAROW_INLINE line_set single_line(int number) { return line_set{number < 64, number >= 64} << (number & 63); }
INAROW_INLINE uint64_t word_of(line_set lines, int index) { return lines[index]; }

// ---- Bitboards side by side in vector lanes

#if defined(__AVX2__)
// AVX-512 gains less than a tenth with four lanes, and loses with eight: most nodes have few moves.
constexpr int LANES = 4;
#else
constexpr int LANES = WORDS > 2 ? 1 : 2;  // which the compiler puts in SSE2 or NEON registers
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
#ifdef __AVX2__
    return _mm256_movemask_pd(__m256d(empty));
#else
    unsigned mask = 0;
    for (int index = 0; index < LANES; index++) mask |= (empty[index] & 1) << index;
    return mask;
#endif
}

}  // namespace inarow
