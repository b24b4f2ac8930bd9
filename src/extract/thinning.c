/* The rule of Guo and Hall (1989), which peels opposite sides in alternate passes. */
#include "extract/thinning.h"

#include <stdbool.h>

#include "base/numeric.h"
#include "base/vectorised.h"

enum {
    MOST_ROUNDS = 12, /* a blot that needs more is no ridge */
    MOST_STRETCHES = 1024,
    GRANULE = 16, /* words, so that a stretch is whole vectors */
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

/* Whether any pixel went from these words. */
static inline bool peel_words(const wh_bitmap *bitmap, ptrdiff_t first, ptrdiff_t end,
                              bool from_west, uint64_t *restrict peeled)
{
    const uint64_t *restrict words = bitmap->words;
    const ptrdiff_t stride = bitmap->stride;
    uint64_t gone = 0;
    for (ptrdiff_t i = first; i < end; i++) {
        const uint64_t going = words[i] & removable(words + i, stride, from_west);
        peeled[i] = words[i] ^ going;
        gone |= going;
    }
    return gone != 0;
}

/* Most ridges are thin after a few rounds. A stretch of words has nothing more to lose, and is
 * alike in both bitmaps, if neither it nor a neighbour has changed in the last two passes. */
typedef struct stretches {
    ptrdiff_t length; /* more than a row */
    int changed[MOST_STRETCHES +
                2]; /* the last pass in which each did, from 1; the ends are spare */
} stretches;

static inline bool peel(const wh_bitmap *bitmap, int pass, bool from_west, stretches *parts,
                        uint64_t *peeled)
{
    const ptrdiff_t end = (bitmap->height - 1) * bitmap->stride;
    int *changed = parts->changed + 1;
    bool any = false;
    for (ptrdiff_t first = bitmap->stride; first < end; first += parts->length, changed++) {
        const ptrdiff_t last = first + parts->length < end ? first + parts->length : end;
        if (wh_max(wh_max(changed[-1], changed[0]), changed[1]) >= pass - 2 &&
            peel_words(bitmap, first, last, from_west, peeled)) {
            *changed = pass;
            any = true;
        }
    }
    return any;
}

WH_VECTORISED static void peel_all(const wh_bitmap *bitmap, const wh_bitmap *spare)
{
    const ptrdiff_t least = bitmap->stride * (bitmap->height / MOST_STRETCHES + 1);
    stretches parts = {.length = (least / GRANULE + 1) * GRANULE};
    for (int pass = 1; pass <= 2 * MOST_ROUNDS; pass += 2) {
        const bool changed = peel(bitmap, pass, false, &parts, spare->words);
        if (!peel(spare, pass + 1, true, &parts, bitmap->words) && !changed)
            break;
    }
}

void wh_thin(const wh_bitmap *bitmap, const wh_bitmap *spare)
{
    peel_all(bitmap, spare);
}
