/* The rule of Guo and Hall (1989), which peels opposite sides in alternate passes. */
#include "extract/thinning.h"

#include <stdbool.h>

#include "base/vectorised.h"

enum {
    MOST_ROUNDS = 12 /* a blot that needs more is no ridge */
};

/* How many of four conditions hold, for each pixel. */
typedef struct tally {
    uint64_t some, several, all;
} tally;

static inline tally count(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    return (tally){a | b | c | d, (a & b) | (c & d) | ((a | b) & (c | d)), a & b & c & d};
}

static inline uint64_t removable(const uint64_t *word, ptrdiff_t stride, bool from_west)
{
    const uint64_t e = wh_bits_east(word);
    const uint64_t ne = wh_bits_east(word - stride);
    const uint64_t n = word[-stride];
    const uint64_t nw = wh_bits_west(word - stride);
    const uint64_t w = wh_bits_west(word);
    const uint64_t sw = wh_bits_west(word + stride);
    const uint64_t s = word[stride];
    const uint64_t se = wh_bits_east(word + stride);

    const tally groups = count(~e & (ne | n), ~n & (nw | w), ~w & (sw | s), ~s & (se | e));
    const tally pairs = count(e | ne, n | nw, w | sw, s | se);
    const tally shifted = count(ne | n, nw | w, sw | s, se | e);
    const uint64_t sheltered = from_west ? w & (sw | s | ~nw) : e & (ne | n | ~se);
    return groups.some & ~groups.several & pairs.several & shifted.several &
           ~(pairs.all & shifted.all) & ~sheltered;
}

/* Whether any pixel went. */
static inline bool peel(const wh_bitmap *bitmap, bool from_west, uint64_t *restrict peeled)
{
    const uint64_t *restrict words = bitmap->words;
    const ptrdiff_t stride = bitmap->stride;
    const ptrdiff_t end = (bitmap->height - 1) * stride;
    uint64_t gone = 0;
    for (ptrdiff_t i = stride; i < end; i++) {
        const uint64_t going = words[i] & removable(words + i, stride, from_west);
        peeled[i] = words[i] ^ going;
        gone |= going;
    }
    return gone != 0;
}

WH_VECTORISED static void peel_all(const wh_bitmap *bitmap, const wh_bitmap *spare)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const bool changed = peel(bitmap, false, spare->words);
        if (!peel(spare, true, bitmap->words) && !changed)
            break;
    }
}

void wh_thin(const wh_bitmap *bitmap, const wh_bitmap *spare)
{
    peel_all(bitmap, spare);
}
