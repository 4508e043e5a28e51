// Scans of a pattern board. A row is 32 points, each with a word of threats, and one of all ones if empty.
#pragma once

#include "core/vectors.h"

namespace inarow {

typedef uint32_t Words __attribute__((vector_size(32), aligned(4), may_alias));

// The OR of the empty points' threats.
INAROW_INLINE uint32_t threats_on(const uint32_t* threats, const uint32_t* vacant, int width, int height) {
    // `auto` would drop the alignment from the type.
    const Words *own = reinterpret_cast<const Words*>(threats), *open = reinterpret_cast<const Words*>(vacant);
#if defined(__AVX512BW__)
    __m512i wide = {};
    for (int start = 0; start < width; start += 16)
        for (int i = start; i < 32 * height; i += 32)
            wide |= _mm512_loadu_si512(threats + i) & _mm512_loadu_si512(vacant + i);
    return _mm512_reduce_or_epi32(wide);
#endif
    Words all = {};
    for (int i = 0; i < 4 * height; i += 4) all |= (own[i] & open[i]) | (own[i + 1] & open[i + 1]);
    if (width > 16)
        for (int i = 2; i < 4 * height; i += 4) all |= own[i] & open[i];
    return all[0] | all[1] | all[2] | all[3] | all[4] | all[5] | all[6] | all[7];
}

// A bit for each of a row's points that has one of these threats, whether or not it is empty.
INAROW_INLINE uint32_t row_with(const uint32_t* threats, uint32_t wanted, int width) {
    uint32_t found = 0;
#if defined(__AVX512BW__)
    for (int start = 0; start < width; start += 16)
        found |= uint32_t(_mm512_test_epi32_mask(_mm512_loadu_si512(threats + start), _mm512_set1_epi32(wanted)))
                 << start;
#elif defined(__AVX2__)
    auto eight = [&](int start) {
        auto hits = (*reinterpret_cast<const Words*>(threats + start) & wanted) == 0;
        return uint32_t(_mm256_movemask_ps(reinterpret_cast<__m256>(hits)) ^ 255) << start;
    };
    found = eight(0) | eight(8) | (width > 16 ? eight(16) : 0);
#elif defined(__aarch64__)
    const uint32x4_t bits = {1, 2, 4, 8};
    for (int x = 0; x < width; x += 4)
        found |= vaddvq_u32(vtstq_u32(vld1q_u32(threats + x), vdupq_n_u32(wanted)) & bits) << x;
#else
    for (int x = 0; x < width; x++) found |= uint32_t((threats[x] & wanted) != 0) << x;
#endif
    return found;
}

}  // namespace inarow
