// The arithmetic of a quantised network. It is all in integers, so every processor gives the same result.
#pragma once

#include "core/primitives.h"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace inarow {

#ifdef __AVX2__
constexpr int VECTOR_BYTES = 32;
#else
constexpr int VECTOR_BYTES = 16;
#endif
constexpr int SHORTS = VECTOR_BYTES / 2, INTS = VECTOR_BYTES / 4;
// Sums of shorts wrap around, so they are unsigned.
typedef uint16_t Sums __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));
typedef int16_t Shorts __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));
typedef int32_t Ints __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));

INAROW_INLINE const Sums* sums(const short* values) { return reinterpret_cast<const Sums*>(values); }

// totals += added - removed
INAROW_INLINE void exchange(short* totals, const short* removed, const short* added, int count) {
#pragma GCC unroll 16
    for (int i = 0; i < count / SHORTS; i++) reinterpret_cast<Sums*>(totals)[i] += sums(added)[i] - sums(removed)[i];
}

// pooled = the sum over the rows of max(row + bias, 0)
INAROW_INLINE void pool(short* pooled, const short* rows, const short* bias, int row_count, int count) {
    for (int i = 0; i < count / SHORTS; i++) {
        Sums total{};
        for (int row = 0; row < row_count; row++) {
            Shorts value = Shorts(sums(rows + row * count)[i] + sums(bias)[i]);
            total += Sums(value > 0 ? value : 0);
        }
        reinterpret_cast<Sums*>(pooled)[i] = total;
    }
}

// The sums of the products of neighbouring pairs.
INAROW_INLINE Ints multiply_pairs(Shorts a, Shorts b) {
#if defined(__AVX2__)
    return Ints(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
    return Ints(_mm_madd_epi16(__m128i(a), __m128i(b)));
#else
    Ints result;
    for (int i = 0; i < INTS; i++) result[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    return result;
#endif
}

// outputs = inputs times weights, which are laid out as [input / 2][output][input % 2]. At most 32 outputs.
INAROW_INLINE void dense(int* outputs, const short* inputs, const short* weights, int input_count, int count) {
    typedef int32_t TwoInputs __attribute__((aligned(2), may_alias));
    Ints totals[32 / INTS] = {};
#pragma GCC unroll 4
    for (int pair = 0; pair < input_count / 2; pair++) {
        Shorts both = Shorts(Ints{} + reinterpret_cast<const TwoInputs*>(inputs)[pair]);
        for (int i = 0; i < count / INTS; i++)
            totals[i] += multiply_pairs(both, Shorts(sums(weights + 2 * count * pair)[i]));
    }
    for (int i = 0; i < count / INTS; i++) reinterpret_cast<Ints*>(outputs)[i] = totals[i];
}

}  // namespace inarow
