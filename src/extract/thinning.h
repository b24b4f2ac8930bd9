/* A picture of bits, worked on 64 pixels at a time. */
#ifndef WH_EXTRACT_THINNING_H
#define WH_EXTRACT_THINNING_H

#include <stddef.h>
#include <stdint.h>

enum {
    WH_WORD_BITS = 64
};

/* The leftmost pixel of a word is its lowest bit. No pixel on the edge may be set, and there must
 * be a spare word of zeros before the first row and after the last. */
typedef struct wh_bitmap {
    uint64_t *words;
    ptrdiff_t stride; /* words in a row */
    int height;
} wh_bitmap;

/* The neighbours to the east and west of each of a word's pixels. */
static inline uint64_t wh_bits_east(const uint64_t *word)
{
    return word[0] >> 1 | word[1] << (WH_WORD_BITS - 1);
}

static inline uint64_t wh_bits_west(const uint64_t *word)
{
    return word[0] << 1 | word[-1] >> (WH_WORD_BITS - 1);
}

/* Thins to lines one pixel wide. `spare` is a blank bitmap of the same size. */
void wh_thin(const wh_bitmap *bitmap, const wh_bitmap *spare);

#endif
