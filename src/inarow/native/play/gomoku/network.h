// The evaluation and the move policy: a quantised network that is updated only where the board has changed.
// fitting/gomoku/network.py is its twin in floating point, and writes its weights.
//
//   1. A line of nine cells is a shape, and each shape has a code of 64 channels.
//   2. A cell's features are the clipped sum of its four lines' codes.
//   3. A symmetric 3x3 convolution of the first 32 channels, each alone, gives 32 more.
//   4. The features' totals over the board go through two layers, to a value and to weights for the policy.
//   5. A move's logit is its cell's features times those weights.
//
// Features are stored less their values on an empty board, so the board's size does not matter.
#pragma once

#include <algorithm>
#include <cstring>

#include "play/layer.h"

namespace inarow::gomoku {

constexpr int CHANNELS = 64, MIXED = 32, FEATURES = CHANNELS + MIXED, TOP = 127;
constexpr int SHAPE_HALVES = 121;  // as in line_classes.pxi, but four cells long
constexpr int SHAPES = SHAPE_HALVES * (SHAPE_HALVES + 1) / 2 * 3;  // a shape and its reflection are one
constexpr int SIDE = 20, ROW = SIDE + 1;  // one empty cell between rows, and an empty row at each end
constexpr int PLACES = (SIDE + 2) * ROW + 2;
constexpr int DOWN[4] = {0, 1, 1, 1}, ACROSS[4] = {1, 0, 1, -1}, POWERS[5] = {1, 3, 9, 27, 81};

// All but the codes: one for each rule, in renju for each side to move, and one for freestyle on large boards.
// Features count 32nds.
struct Head {
    short bias[CHANNELS], kernel[3][MIXED], kernel_bias[MIXED];  // the kernel's centre, edge and corner
    Layer<FEATURES, 64> first;
    Layer<64, 32> second;
    Layer<32, FEATURES> policy;
    Layer<32, 16> value;  // only its first three outputs are used
};

static_assert(sizeof(Head) % 64 == 0, "the widest vectors must be aligned in every head");

struct Network {
    int8_t codes[SHAPES][CHANNELS];
    Head heads[6];
};

// The values must be aligned as vectors, since Clang takes a reference to be.
INAROW_INLINE Shorts& vector_at(short* values, int i) { return reinterpret_cast<Shorts*>(values)[i]; }
INAROW_INLINE const Shorts& vector_at(const short* values, int i) {
    return reinterpret_cast<const Shorts*>(values)[i];
}

INAROW_INLINE Shorts clipped(Shorts values) {
    values = values > 0 ? values : 0;
    return values < TOP ? values : TOP;
}

// The network's state for one side to move. `update` brings it to any position, quickly to a similar one.
class alignas(64) Accumulator {
  public:
    void reset(const Network* network, int head, int width, int height) {
        std::memset(static_cast<void*>(this), 0, sizeof(*this));
        network_ = network, head_ = &network->heads[head], width_ = width, height_ = height;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                for (int direction = 0; direction < 4; direction++)
                    for (int sign : {1, -1}) {
                        int room = 0, down = sign * DOWN[direction], across = sign * ACROSS[direction];
                        while (room < 4 && is_inside(x + (room + 1) * across, y + (room + 1) * down)) room++;
                        halves_[y + 4][x + 4][sign > 0][direction] = POWERS[room] / 2;
                    }
        finish();
    }

    // For each row, a bit for each column with a stone of the side to move, and of the other.
    void update(const uint32_t* own, const uint32_t* other) {
        uint32_t dirty[SIDE + 8] = {};  // with four spare rows and columns before the board's
        bool changed = false;
        for (int y = 0; y < height_; y++) {
            uint32_t columns = (own[y] ^ stones_[0][y]) | (other[y] ^ stones_[1][y]);
            for (; columns; columns &= columns - 1) {
                int x = lowest_bit(columns), before = stone_at(x, y);
                shift_shapes(x, y, int((own[y] >> x & 1) + 2 * (other[y] >> x & 1)) - before, dirty);
                changed = true;
            }
            stones_[0][y] = own[y], stones_[1][y] = other[y];
        }
        if (!changed) return;
        for (int y = -4; y < height_ + 4; y++)
            dirty[y + 4] = is_inside(0, y) ? dirty[y + 4] >> 4 & ((1u << width_) - 1) : 0;
        update_cells(dirty + 4);
        for (int y = 0; y < height_; y++)
            if (uint32_t near = dirty[y + 3] | dirty[y + 4] | dirty[y + 5])
                convolve(y, std::max(lowest_bit(near) - 1, 0), std::min(highest_bit(near) + 1, width_ - 1));
        finish();
    }

    // The logit of the mover's share of the points, in 256ths.
    // The next two outputs are the logarithms of how far a search would lower it and raise it, on average.
    void value(short outputs[16]) const { head_->value.apply(hidden_, outputs, -32767); }

    // Each point's logit, in 64ths. A point is 32 times its row, plus its column, plus `origin`.
    void policy(const int* points, int count, int origin, int* logits) const {
        alignas(VECTOR_BYTES) short weights[FEATURES];
        head_->policy.apply(hidden_, weights, -32767);
        for (int index = 0; index < count; index++) {
            int place = place_of((points[index] - origin) & 31, (points[index] - origin) >> 5);
            Ints total = {};
            for (int i = 0; i < CHANNELS / SHORTS; i++)
                total += multiply_pairs(vector_at(cells_[place], i), vector_at(weights, i));
            for (int i = 0; i < MIXED / SHORTS; i++)
                total += multiply_pairs(vector_at(mixed_[place], i), vector_at(weights + CHANNELS, i));
            logits[index] = sum_of(total) >> 9;
        }
    }

  private:
    static INAROW_INLINE int place_of(int x, int y) { return (y + 1) * ROW + x + 1; }
    INAROW_INLINE bool is_inside(int x, int y) const { return 0 <= x && x < width_ && 0 <= y && y < height_; }
    INAROW_INLINE int stone_at(int x, int y) const {
        return (stones_[0][y] >> x & 1) + 2 * (stones_[1][y] >> x & 1);
    }

    INAROW_INLINE void shift_shapes(int x, int y, int change, uint32_t* dirty) {
        dirty[y + 4] |= 511u << x;
#pragma GCC unroll 4
        for (int steps = 1; steps <= 4; steps++) {
            uint32_t columns = (16u | 16u << steps | 16u >> steps) << x;
            dirty[y + 4 - steps] |= columns, dirty[y + 4 + steps] |= columns;
#pragma GCC unroll 4
            for (int direction = 0; direction < 4; direction++) {
                int down = steps * DOWN[direction], across = steps * ACROSS[direction];
                halves_[y + 4 - down][x + 4 - across][1][direction] += change * POWERS[steps - 1];
                halves_[y + 4 + down][x + 4 + across][0][direction] += change * POWERS[steps - 1];
            }
        }
    }

    INAROW_INLINE void update_cells(const uint32_t* dirty) {
        typedef int32_t Four __attribute__((vector_size(16)));
        int count = 0;
        for (int y = 0; y < height_; y++)
            for (uint32_t columns = dirty[y]; columns; columns &= columns - 1) {
                int x = lowest_bit(columns);
                Four before, after;
                std::memcpy(&before, halves_[y + 4][x + 4][0], 16);
                std::memcpy(&after, halves_[y + 4][x + 4][1], 16);
                Four high = before > after ? before : after;
                Four pair = (high * (high + 1) >> 1) + before + after - high;
                Four offsets = (pair + pair + pair + stone_at(x, y)) * CHANNELS;
                std::memcpy(pending_[count].offsets, &offsets, sizeof(offsets));
                pending_[count++].place = place_of(x, y);
            }
        constexpr int VECTORS = CHANNELS / SHORTS;
        const int8_t* codes = network_->codes[0];
        Shorts bias[VECTORS], empty[VECTORS];
        Sums totals[VECTORS];
        for (int i = 0; i < VECTORS; i++) {
            bias[i] = vector_at(head_->bias, i), empty[i] = clipped(bias[i]);
            totals[i] = Sums(vector_at(totals_, i));
        }
        for (int index = 0; index < count; index++) {
            const Pending& cell = pending_[index];
#pragma GCC unroll 8
            for (int i = 0; i < VECTORS; i++) {
                Shorts sum = bias[i];
                for (int offset : cell.offsets) sum += load_bytes(codes + offset + i * SHORTS);
                sum = clipped(sum) - empty[i];
                totals[i] += Sums(sum - vector_at(cells_[cell.place], i));
                vector_at(cells_[cell.place], i) = sum;
            }
        }
        for (int i = 0; i < VECTORS; i++) vector_at(totals_, i) = Shorts(totals[i]);
    }

    INAROW_INLINE void convolve(int y, int first, int last) {
        for (int i = 0; i < MIXED / SHORTS; i++) {
            Shorts centre = vector_at(head_->kernel[0], i), edge = vector_at(head_->kernel[1], i);
            Shorts corner = vector_at(head_->kernel[2], i), bias = vector_at(head_->kernel_bias, i);
            Shorts empty = clipped(bias), rounded_bias = bias * 32 + 16, middle, beside, left, own;
            Sums total = Sums(vector_at(totals_ + CHANNELS, i));
            auto read_column = [&](int place) {  // What it adds to its own cell, and to those beside it.
                Shorts here = vector_at(cells_[place], i);
                Shorts both = vector_at(cells_[place - ROW], i) + vector_at(cells_[place + ROW], i);
                middle = centre * here + edge * both, beside = edge * here + corner * both;
            };
            read_column(place_of(first - 1, y));
            left = beside;
            read_column(place_of(first, y));
            for (int place = place_of(first, y); place <= place_of(last, y); place++) {
                own = rounded_bias + left + middle, left = beside;
                read_column(place + 1);
                Shorts mixed = clipped((own + beside) >> 5) - empty;
                total += Sums(mixed - vector_at(mixed_[place], i));
                vector_at(mixed_[place], i) = mixed;
            }
            vector_at(totals_ + CHANNELS, i) = Shorts(total);
        }
    }

    INAROW_INLINE void finish() {
        short inputs[FEATURES], first[64];
        for (int i = 0; i < FEATURES; i++) inputs[i] = totals_[i] >> 1;
        head_->first.apply(inputs, first, 0);
        head_->second.apply(first, hidden_, 0);
    }

    struct Pending {
        int offsets[4], place;
    };

    short cells_[PLACES][CHANNELS], mixed_[PLACES][MIXED];
    short totals_[FEATURES], hidden_[32];  // A total could wrap only if 258 cells were all at the top.
    int halves_[SIDE + 8][SIDE + 8][2][4];  // by row, column, side and direction
    uint32_t stones_[2][SIDE];
    Pending pending_[SIDE * SIDE];
    const Network* network_;
    const Head* head_;
    int width_, height_;
};

}  // namespace inarow::gomoku
