// A set of small numbers, in a count of words that is fixed when it is compiled. No game logic lives here.
#pragma once

#include "core/primitives.h"

// Room for two lines a cell, or in the largest build for those of any game.
#define INAROW_LINE_WORDS (INAROW_WORDS <= 2 ? 2 * INAROW_WORDS : 24)

namespace inarow {

template <int WORDS>
struct Bits {
    uint64_t words[WORDS];

    struct iterator {  // Members, ascending. It has already moved past the member that a loop is at.
        const uint64_t* words;
        int index;
        uint64_t rest;

        INAROW_INLINE iterator& skip_gaps() {
            while (!rest && index < WORDS - 1) rest = words[++index];
            return *this;
        }
        INAROW_INLINE int operator*() const { return 64 * index + lowest_bit(rest); }
        INAROW_INLINE iterator& operator++() {
            rest &= rest - 1;
            return skip_gaps();
        }
        INAROW_INLINE bool operator!=(const iterator& other) const { return rest != other.rest; }
    };
    INAROW_INLINE iterator begin() const { return iterator{words, 0, words[0]}.skip_gaps(); }
    INAROW_INLINE iterator end() const { return iterator{words, 0, 0}; }

    INAROW_INLINE void clear() { *this = Bits{}; }
    INAROW_INLINE void add(int member) { words[word_of(member)] |= bit_of(member); }
    INAROW_INLINE void remove(int member) { words[word_of(member)] &= ~bit_of(member); }
    INAROW_INLINE bool has(int member) const { return words[word_of(member)] & bit_of(member); }
    INAROW_INLINE int first() const { return *begin(); }

    INAROW_INLINE bool any() const {
        uint64_t all = 0;
        for (uint64_t word : words) all |= word;
        return all;
    }
    INAROW_INLINE bool several() const {
        uint64_t earlier = 0, second = 0;
        for (uint64_t word : words) {
            second |= word & (earlier ? word : word - 1);
            earlier |= word;
        }
        return second;
    }
    INAROW_INLINE int count() const {
        int total = 0;
        for (uint64_t word : words) total += popcount(word);
        return total;
    }

    INAROW_INLINE Bits& operator&=(const Bits& other) {
        for (int i = 0; i < WORDS; i++) words[i] &= other.words[i];
        return *this;
    }
    INAROW_INLINE Bits& operator|=(const Bits& other) {
        for (int i = 0; i < WORDS; i++) words[i] |= other.words[i];
        return *this;
    }
    INAROW_INLINE Bits& operator^=(const Bits& other) {
        for (int i = 0; i < WORDS; i++) words[i] ^= other.words[i];
        return *this;
    }
    INAROW_INLINE Bits& operator-=(const Bits& other) {
        for (int i = 0; i < WORDS; i++) words[i] &= ~other.words[i];
        return *this;
    }
    INAROW_INLINE Bits operator&(const Bits& other) const { return Bits(*this) &= other; }
    INAROW_INLINE Bits operator|(const Bits& other) const { return Bits(*this) |= other; }
    INAROW_INLINE Bits operator^(const Bits& other) const { return Bits(*this) ^= other; }
    INAROW_INLINE Bits operator-(const Bits& other) const { return Bits(*this) -= other; }

   private:
    static INAROW_INLINE int word_of(int member) { return WORDS == 1 ? 0 : member >> 6; }
    static INAROW_INLINE uint64_t bit_of(int member) { return uint64_t(1) << (member & 63); }
};

}  // namespace inarow
