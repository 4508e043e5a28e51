// The losses of network.py's network and their gradient, worked out by hand for one position at a time.
// A position's features then stay in the cache, which makes this many times faster on a CPU than PyTorch.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "play/gomoku/network.h"

namespace inarow::gomoku::fitting {

constexpr float CEILING = TOP / 32.f;
constexpr int STONES = 3, CANDIDATE = 4, FLAGS = 3, MOVES = 32;  // as in lessons.py

template <int Inputs, int Outputs>
struct Dense {
    float weights[Inputs][Outputs], bias[Outputs];

    void forward(const float* inputs, float* __restrict outputs, float lowest) const {
        std::copy_n(bias, Outputs, outputs);
        for (int i = 0; i < Inputs; i++)
            for (int j = 0; j < Outputs; j++) outputs[j] += inputs[i] * weights[i][j];
        for (int j = 0; j < Outputs; j++) outputs[j] = std::max(outputs[j], lowest);
    }

    // `slopes` are the loss's by each output. It adds those by each input to `back`.
    void backward(const float* inputs, const float* slopes, Dense* __restrict gradient, float* back) const {
        for (int j = 0; j < Outputs; j++) gradient->bias[j] += slopes[j];
        for (int i = 0; i < Inputs; i++) {
            float sum = 0;
            for (int j = 0; j < Outputs; j++) gradient->weights[i][j] += inputs[i] * slopes[j];
            for (int j = 0; j < Outputs; j++) sum += weights[i][j] * slopes[j];
            back[i] += sum;
        }
    }
};

struct FloatHead {
    float bias[CHANNELS], kernel[3][MIXED], kernel_bias[MIXED];
    Dense<FEATURES, 64> first;
    Dense<64, 32> second;
    Dense<32, FEATURES> policy;
    Dense<32, 16> value;
};

struct Lesson {
    const uint8_t* inputs;
    float value;
    const float* priors;
    const int64_t* cells;
};

inline float clamped(float value) { return std::fmin(std::fmax(value, 0.f), CEILING); }
inline float slope_of_clamp(float value) { return clamped(value) == value ? 1.f : 0.f; }
inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }
inline float softplus(float logit) { return std::max(logit, 0.f) + std::log1p(std::exp(-std::abs(logit))); }

// For square boards of one size. It must start as zeros, which its margins then stay.
class alignas(64) Pass {
  public:
    int side;
    float policy_weight, tail_weight, swing_weight;
    const float (*codes)[CHANNELS];
    float (*code_gradient)[CHANNELS];
    const FloatHead* heads;
    FloatHead* head_gradients;

    // Adds to the gradients, and gives the losses of the value, the policy and the swings.
    void learn(const Lesson& lesson, float* losses) {
        const FloatHead& head = heads[lesson.inputs[0] >> FLAGS];
        FloatHead& gradient = head_gradients[lesson.inputs[0] >> FLAGS];
        float totals[FEATURES], first[64], hidden[32], chosen[FEATURES], value[16];
        find_shapes(lesson.inputs);
        find_features(head, totals);
        head.first.forward(totals, first, 0), head.second.forward(first, hidden, 0);
        head.policy.forward(hidden, chosen, -1e9), head.value.forward(hidden, value, -1e9);

        float by_totals[FEATURES] = {}, by_first[64] = {}, by_hidden[32] = {}, by_chosen[FEATURES] = {};
        float error = value[0] - lesson.value, within = std::clamp(error, -1.f, 1.f);
        float by_value[16] = {sigmoid(value[0]) - sigmoid(lesson.value) + tail_weight * within};
        losses[0] = softplus(value[0]) - softplus(lesson.value) - sigmoid(lesson.value) * error +
                    tail_weight * within * (error - within / 2);
        losses[1] = judge_policy(lesson, chosen, by_chosen);
        losses[2] = 0;
        for (int way = 1; way <= 2; way++) {
            float swung = std::clamp(way == 1 ? error : -error, 0.f, 2.f) + 0.02f;
            float ratio = swung * std::exp(-std::max(value[way], -5.f));
            losses[2] += ratio + value[way];
            by_value[way] = swing_weight * std::max(1 - ratio, -20.f);
        }
        head.value.backward(hidden, by_value, &gradient.value, by_hidden);
        head.policy.backward(hidden, by_chosen, &gradient.policy, by_hidden);
        for (int i = 0; i < 32; i++) by_hidden[i] *= hidden[i] > 0;
        head.second.backward(first, by_hidden, &gradient.second, by_first);
        for (int i = 0; i < 64; i++) by_first[i] *= first[i] > 0;
        head.first.backward(totals, by_first, &gradient.first, by_totals);
        for (float& slope : by_totals) slope /= 16;
        back_through_mixed(head, gradient, by_totals + CHANNELS, chosen + CHANNELS);
        back_through_cells(head, gradient, by_totals, chosen);
    }

  private:
    template <class Visit>
    INAROW_INLINE void each_cell(Visit visit) {
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++) visit(y * side + x, (y + 1) * ROW + x + 1);
    }

    // A channel's sum at a place's four edges, and at its four corners.
    template <int N>
    static INAROW_INLINE float edges(const float (*at)[N], int i) {
        return at[-1][i] + at[1][i] + at[-ROW][i] + at[ROW][i];
    }
    template <int N>
    static INAROW_INLINE float corners(const float (*at)[N], int i) {
        return at[-ROW - 1][i] + at[-ROW + 1][i] + at[ROW - 1][i] + at[ROW + 1][i];
    }

    void find_shapes(const uint8_t* inputs) {
        int grid[SIDE + 8][32] = {};  // 0 off the board
        for (int cell = 0; cell < side * side; cell++)
            grid[cell / side + 4][cell % side + 4] = (inputs[cell] & STONES) + 1;
        for (int direction = 0; direction < 4; direction++)
            for (int y = 0; y < side; y++)
                for (int x = 0; x < 24; x++) {
                    const int *centre = &grid[y + 4][x + 4], step = 32 * DOWN[direction] + ACROSS[direction];
                    int before = 0, after = 0;
                    for (int steps = 1; steps <= 4; steps++) {
                        before += centre[-steps * step] * POWERS[steps - 1];
                        after += centre[steps * step] * POWERS[steps - 1];
                    }
                    int high = std::max(before, after);
                    int pair = high * (high + 1) / 2 + std::min(before, after);
                    shapes_[direction][(y + 1) * ROW + x + 1] = 3 * pair + *centre - 1;
                }
    }

    void find_features(const FloatHead& head, float* totals) {
        float sums[FEATURES] = {};
        each_cell([&](int, int place) {
            const float* lines[4];
            for (int direction = 0; direction < 4; direction++)
                lines[direction] = codes[shapes_[direction][place]];
#pragma GCC ivdep
            for (int i = 0; i < CHANNELS; i++) {
                float sum = head.bias[i] + lines[0][i] + lines[1][i] + lines[2][i] + lines[3][i];
                sums[i] += features_[place][i] = clamped(sum) - clamped(head.bias[i]);
                live_[place][i] = slope_of_clamp(sum);
            }
        });
        each_cell([&](int, int place) {
#pragma GCC ivdep
            for (int i = 0; i < MIXED; i++) {
                float sum = head.kernel_bias[i] + head.kernel[0][i] * features_[place][i] +
                            head.kernel[1][i] * edges(features_ + place, i) +
                            head.kernel[2][i] * corners(features_ + place, i);
                sum = std::rint(32 * sum + 1 / 64.f) / 32;
                features_[place][CHANNELS + i] = clamped(sum) - clamped(head.kernel_bias[i]);
                sums[CHANNELS + i] += features_[place][CHANNELS + i];
                live_[place][CHANNELS + i] = slope_of_clamp(sum);
            }
        });
        for (int i = 0; i < FEATURES; i++) totals[i] = sums[i] / 16;
    }

    // Its loss. It leaves the slopes by each feature's product with `chosen` in `by_products_`.
    float judge_policy(const Lesson& lesson, const float* chosen, float* __restrict by_chosen) {
        float logits[SIDE * SIDE], slopes[SIDE * SIDE], best = -1e4, total = 0, mass = 0, loss = 0;
        each_cell([&](int cell, int place) {
            float sum = 0;
            if (lesson.inputs[cell] & CANDIDATE)
                for (int i = 0; i < FEATURES; i++) sum += features_[place][i] * chosen[i];
            logits[cell] = lesson.inputs[cell] & CANDIDATE ? sum / 4 : -1e4;
            best = std::max(best, logits[cell]);
        });
        for (int cell = 0; cell < side * side; cell++)
            total += slopes[cell] = std::exp(std::max(logits[cell] - best, -30.f));
        for (int move = 0; move < MOVES; move++) mass += lesson.priors[move];
        for (int cell = 0; cell < side * side; cell++) slopes[cell] *= mass / total;
        for (int move = 0; move < MOVES; move++)
            if (float prior = lesson.priors[move]) {
                loss += prior * (std::log(prior * total) + best - logits[lesson.cells[move]]);
                slopes[lesson.cells[move]] -= prior;
            }
        each_cell([&](int cell, int place) {
            float slope = lesson.inputs[cell] & CANDIDATE ? slopes[cell] * policy_weight / 4 : 0;
            by_products_[place] = slope;
            if (slope)
                for (int i = 0; i < FEATURES; i++) by_chosen[i] += slope * features_[place][i];
        });
        return loss;
    }

    void back_through_mixed(const FloatHead& head, FloatHead& gradient, const float* by_totals,
                            const float* chosen) {
        float by_bias[MIXED] = {};
        each_cell([&](int, int place) {
#pragma GCC ivdep
            for (int i = 0; i < MIXED; i++) {
                float slope = by_totals[i] + by_products_[place] * chosen[i];
                by_mixed_[place][i] = slope * live_[place][CHANNELS + i];
                by_bias[i] += by_mixed_[place][i] - slope * slope_of_clamp(head.kernel_bias[i]);
            }
        });
        for (int i = 0; i < MIXED; i++) gradient.kernel_bias[i] += by_bias[i];
    }

    void back_through_cells(const FloatHead& head, FloatHead& gradient, const float* by_totals,
                            const float* chosen) {
        float by_bias[CHANNELS] = {}, by_kernel[3][MIXED] = {};
        each_cell([&](int, int place) {
            float slopes[CHANNELS];
            for (int i = 0; i < CHANNELS; i++) slopes[i] = by_totals[i] + by_products_[place] * chosen[i];
#pragma GCC ivdep
            for (int i = 0; i < MIXED; i++) {
                float centre = by_mixed_[place][i], cell = features_[place][i];
                float edge = edges(by_mixed_ + place, i), corner = corners(by_mixed_ + place, i);
                slopes[i] += head.kernel[0][i] * centre + head.kernel[1][i] * edge +
                             head.kernel[2][i] * corner;
                by_kernel[0][i] += centre * cell, by_kernel[1][i] += edge * cell;
                by_kernel[2][i] += corner * cell;
            }
#pragma GCC ivdep
            for (int i = 0; i < CHANNELS; i++) {
                by_bias[i] += slopes[i] * live_[place][i] - slopes[i] * slope_of_clamp(head.bias[i]);
                slopes[i] *= live_[place][i];
            }
            for (int direction = 0; direction < 4; direction++)
                for (int i = 0; i < CHANNELS; i++) code_gradient[shapes_[direction][place]][i] += slopes[i];
        });
        for (int i = 0; i < CHANNELS; i++) gradient.bias[i] += by_bias[i];
        for (int ring = 0; ring < 3; ring++)
            for (int i = 0; i < MIXED; i++) gradient.kernel[ring][i] += by_kernel[ring][i];
    }

    alignas(64) float features_[PLACES][FEATURES], live_[PLACES][FEATURES], by_mixed_[PLACES][MIXED];
    float by_products_[PLACES];
    int shapes_[4][PLACES + 8];
};

}  // namespace inarow::gomoku::fitting
