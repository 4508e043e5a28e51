// Vectors of integers for quantised networks. Every processor gives the same results.
#pragma once

#include <cstring>

#include "core/primitives.h"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace inarow {

#if defined(__AVX512BW__)
constexpr int VECTOR_BYTES = 64;
#elif defined(__AVX2__)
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

// The sums of the products of neighbouring pairs.
INAROW_INLINE Ints multiply_pairs(Shorts a, Shorts b) {
#if defined(__AVX512BW__)
    return Ints(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#elif defined(__AVX2__)
    return Ints(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
    return Ints(_mm_madd_epi16(__m128i(a), __m128i(b)));
#elif defined(__aarch64__)
    int16x8_t x = int16x8_t(a), y = int16x8_t(b);
    return Ints(vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#else
    Ints result;
    for (int i = 0; i < INTS; i++) result[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    return result;
#endif
}

INAROW_INLINE Shorts load_bytes(const int8_t* bytes) {
#if defined(__AVX512BW__)
    return Shorts(_mm512_cvtepi8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes))));
#elif defined(__AVX2__)
    return Shorts(_mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes))));
#elif defined(__aarch64__)
    return Shorts(vmovl_s8(vld1_s8(bytes)));
#else
    typedef int8_t Bytes __attribute__((vector_size(SHORTS), aligned(1), may_alias));
    return __builtin_convertvector(*reinterpret_cast<const Bytes*>(bytes), Shorts);
#endif
}

INAROW_INLINE int sum_of(Ints values) {
#if defined(__AVX512BW__)
    return _mm512_reduce_add_epi32(__m512i(values));
#else
    int total = 0;
    for (int i = 0; i < INTS; i++) total += values[i];
    return total;
#endif
}

// outputs = inputs times weights, which are laid out as [input / 2][output][input % 2], `stride` outputs a row.
template <int Most>
INAROW_INLINE void dense(int* outputs, const short* inputs, const short* weights, int input_count, int stride) {
    int vectors = (stride < Most ? stride : Most) / INTS;
    Ints totals[Most / INTS] = {};
#pragma GCC unroll 4
    for (int pair = 0; pair < input_count / 2; pair++) {
        int32_t two_inputs;
        std::memcpy(&two_inputs, inputs + 2 * pair, sizeof(two_inputs));
        Shorts both = Shorts(Ints{} + two_inputs);
        for (int i = 0; i < vectors; i++)
            totals[i] += multiply_pairs(both, Shorts(sums(weights + 2 * stride * pair)[i]));
    }
    for (int i = 0; i < vectors; i++) reinterpret_cast<Ints*>(outputs)[i] = totals[i];
}

}  // namespace inarow
