// The evaluation and the move policy with gravity: a quantised network that fits a board of any width.
// fitting/gravity/network.py is its twin in floating point, and writes its weights.
//
//   1. Each feature of features.pxi has a code, which is added to its column's sum.
//   2. The columns' clipped sums are totalled, and go through two layers, to a value and to weights for the policy.
//   3. A move's logit is its column's clipped sum times those weights.
#pragma once

#include <cstring>

#include "play/layer.h"

namespace inarow::gravity {

constexpr int CHANNELS = 32, VECTORS = CHANNELS / SHORTS, FEATURES = 3000, COLUMNS = 20, COLUMN_BITS = 5;
constexpr int TOP = 1023;  // Codes count 256ths.

struct Network {
    short codes[2 * FEATURES][CHANNELS];  // by whether the ruler is to move
    Layer<CHANNELS, 32> first;
    Layer<32, 32> second;
    Layer<32, CHANNELS> policy;
    Layer<32, 16> value;  // only its first output is used
};

class Opinion {
  public:
    // A feature has its column in the low bits. The result is the logit of the mover's share, in 256ths.
    int form(const Network* network, const int* features, int count, int width) {
        std::memset(columns_, 0, width * sizeof(columns_[0]));
        // Neighbours in the list add to the same column, and would wait for each other.
        int quarter = count / 4;
        for (int index = 0; index < quarter; index++)
            for (int part = 0; part < 4; part++) add(network, features[part * quarter + index]);
        for (int index = 4 * quarter; index < count; index++) add(network, features[index]);
        short totals[CHANNELS] = {}, first[32], outputs[16];
        for (int column = 0; column < width; column++)
            for (int i = 0; i < CHANNELS; i++) {
                columns_[column][i] = std::clamp<short>(columns_[column][i], 0, TOP);
                totals[i] += columns_[column][i];
            }
        network->first.apply(totals, first, 0);
        network->second.apply(first, hidden_, 0);
        network->value.apply(hidden_, outputs, -32767);
        return outputs[0];
    }

    // Each column's logit, in 64ths.
    void policy(const Network* network, int width, int* logits) const {
        short weights[CHANNELS];
        network->policy.apply(hidden_, weights, -32767);
        for (int column = 0; column < width; column++) {
            int total = 0;
            for (int i = 0; i < CHANNELS; i++) total += columns_[column][i] * weights[i];
            logits[column] = total >> 10;
        }
    }

  private:
    INAROW_INLINE void add(const Network* network, int feature) {
        Sums* column = reinterpret_cast<Sums*>(columns_[feature & ((1 << COLUMN_BITS) - 1)]);
        for (int i = 0; i < VECTORS; i++) column[i] += sums(network->codes[feature >> COLUMN_BITS])[i];
    }

    alignas(64) short columns_[COLUMNS][CHANNELS], hidden_[32];
};

}  // namespace inarow::gravity
