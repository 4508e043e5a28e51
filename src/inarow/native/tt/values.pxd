# The form in which depth-limited searches keep values in a Table. Only one thread uses such a table.
#
# A bucket is two notes of two words. The first keeps the deepest search of the current call, and the second
# takes the rest. A hit is certain for keys of up to 86 bits; longer ones share a note with odds of 2**-86.
#
#     | bits 0 to 63 of the key                                                       |
#     | bits 64 to 85: 22 | age: 6 | depth: 9 | cell: 9 | kind: 2 | 32768 + value: 16 |

from libc.stdint cimport uint64_t

from inarow.native.core.position cimport Key, Shape
from inarow.native.tt.table cimport Buckets, Table


cdef enum:
    NOTE_BUCKET_WORDS = 4
    NO_CELL = 511
    # The kinds of note. An exact value is both.
    AT_LEAST = 1
    AT_MOST = 2


cdef struct Note:
    int value
    int kind
    int cell  # of the best move, or NO_CELL
    int depth


cdef inline Buckets claim_notes(Table table, object owner, const Shape* shape) except *:
    # Searches of a small game meet far fewer positions than it has keys, and a small table stays in cache.
    return table.claim(owner, NOTE_BUCKET_WORDS, shape.cells + 2)


cdef inline uint64_t* note_bucket(const Buckets* table, Key key) noexcept nogil:
    return table.words + (key.low & table.mask) * NOTE_BUCKET_WORDS


cdef inline bint note_matches(const uint64_t* entry, Key key) noexcept nogil:
    return entry[0] == key.low and (entry[1] ^ key.high << 42) >> 42 == 0 and entry[1] != 0


cdef inline bint find_note(const Buckets* table, Key key, Note* note) noexcept nogil:
    cdef const uint64_t* entry = note_bucket(table, key)
    if not note_matches(entry, key):
        entry += 2
        if not note_matches(entry, key):
            return False
    cdef uint64_t word = entry[1]
    note[0] = Note(<int>(word & 65535) - 32768, word >> 16 & 3, word >> 18 & 511, word >> 27 & 511)
    return True


cdef inline void store_note(const Buckets* table, Key key, Note note, unsigned age) noexcept nogil:
    cdef uint64_t* entry = note_bucket(table, key)
    cdef uint64_t fields = ((age & 63) << 9 | note.depth) << 11 | note.cell << 2 | note.kind
    if not note_matches(entry, key):
        if (entry[1] >> 36 & 63) == (age & 63) and <int>(entry[1] >> 27 & 511) > note.depth:
            entry += 2
        else:
            entry[2], entry[3] = entry[0], entry[1]
    entry[0], entry[1] = key.low, key.high << 42 | fields << 16 | <uint64_t>(32768 + note.value)


cdef inline int kind_of(int value, int alpha, int beta) noexcept nogil:
    return (AT_LEAST if value > alpha else 0) | (AT_MOST if value < beta else 0)


cdef inline bint settles(Note note, int alpha, int beta) noexcept nogil:
    # Does the note put the value outside the window? One inside it is searched again, to find its line.
    return (note.kind & AT_LEAST and note.value >= beta) or (note.kind & AT_MOST and note.value <= alpha)
