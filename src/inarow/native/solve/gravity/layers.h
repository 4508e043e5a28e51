// The first layer of the solver's network.
#pragma once

#include "core/vectors.h"

namespace inarow {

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

}  // namespace inarow
