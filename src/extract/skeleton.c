#include "extract/skeleton.h"

#include <stdlib.h>

#include "base/flag_bits.h"
#include "base/vectorised.h"

WH_VECTORISED static void binarise(const wh_plane *response, float sign, const wh_bitmap *bitmap)
{
    const int half = WH_FLAG_BITS;
    for (int y = 1; y < response->height - 1; y++) {
        const float *values = wh_plane_row(response, y);
        uint64_t *word = bitmap->words + y * bitmap->stride;
        int left = response->width - 1;
        for (; left >= WH_WORD_BITS; left -= WH_WORD_BITS, values += WH_WORD_BITS)
            *word++ = wh_bits_above(values, half, sign, 0) |
                      (uint64_t)wh_bits_above(values + half, half, sign, 0) << half;
        if (left > 0)
            *word = wh_bits_above(values, wh_min(left, half), sign, 0);
        if (left > half)
            *word |= (uint64_t)wh_bits_above(values + half, left - half, sign, 0) << half;
        bitmap->words[y * bitmap->stride] &= ~UINT64_C(1);
    }
}

/* Those of a word's crossings, one pixel down and `sideways`, that the other polarity wins. */
static uint64_t weaker(const float *values, ptrdiff_t width, float sign, uint64_t crossings,
                       int sideways)
{
    uint64_t lost = 0;
    for (; crossings; crossings &= crossings - 1) {
        const int bit = wh_lowest_bit(crossings);
        const float *at = values + bit;
        const float sum = at[0] + at[width + sideways] + at[sideways] + at[width];
        lost |= (uint64_t)(sum * sign <= 0) << bit;
    }
    return lost;
}

/* Where a ridge and a valley cross at a corner, both would count as connected and neither would
 * show a tip. So the weaker of the two is cut there. */
static void cut_crossings(const wh_plane *response, float sign, const wh_bitmap *bitmap)
{
    for (int y = 1; y < response->height - 1; y++) {
        for (int word = 0; word < bitmap->stride; word++) {
            const float *values = wh_plane_row(response, y) + (ptrdiff_t)word * WH_WORD_BITS;
            uint64_t *here = &bitmap->words[y * bitmap->stride + word];
            const uint64_t *below = here + bitmap->stride;
            const uint64_t west = *here & ~*below & ~wh_bits_west(here) & wh_bits_west(below);
            const uint64_t east = *here & ~*below & ~wh_bits_east(here) & wh_bits_east(below);
            *here &= ~(weaker(values, response->width, sign, west, -1) |
                       weaker(values, response->width, sign, east, 1));
        }
    }
}

WH_VECTORISED static void find_tips(const wh_bitmap *lines, uint64_t *restrict tips)
{
    const ptrdiff_t stride = lines->stride;
    const ptrdiff_t end = (lines->height - 1) * stride;
    for (ptrdiff_t i = stride; i < end; i++) {
        const uint64_t *word = lines->words + i;
        const uint64_t *above = word - stride, *below = word + stride;
        const uint64_t around[WH_NEIGHBOURS] = {
            wh_bits_east(word), wh_bits_east(above), *above, wh_bits_west(above),
            wh_bits_west(word), wh_bits_west(below), *below, wh_bits_east(below)};
        uint64_t some = 0, several = 0;
        for (int k = 0; k < WH_NEIGHBOURS; k++) {
            const uint64_t branch = around[(k + 1) % WH_NEIGHBOURS] & ~around[k];
            several |= some & branch;
            some |= branch;
        }
        tips[i] = *word & some & ~several;
    }
}

whorl_status wh_skeleton_find(const wh_plane *response, wh_polarity polarity, wh_skeleton *skeleton,
                              whorl_error *error)
{
    const int stride = (response->width + WH_WORD_BITS - 1) / WH_WORD_BITS;
    const int pitch = stride * WH_WORD_BITS;
    const size_t size = (size_t)stride * (size_t)response->height + 1; /* with a spare word */
    *skeleton = (wh_skeleton){
        .polarity = polarity,
        .width = response->width,
        .height = response->height,
        .pitch = pitch,
        .words = calloc(2 * size + 1, sizeof *skeleton->words),
        .around = {1, 1 - pitch, -pitch, -1 - pitch, -1, pitch - 1, pitch, pitch + 1},
    };
    if (!skeleton->words)
        return wh_fail_memory(error);
    skeleton->lines = (wh_bitmap){skeleton->words + 1, stride, response->height};
    skeleton->tips = (wh_bitmap){skeleton->lines.words + size, stride, response->height};
    binarise(response, (float)polarity, &skeleton->lines);
    cut_crossings(response, (float)polarity, &skeleton->lines);
    wh_thin(&skeleton->lines, &skeleton->tips);
    find_tips(&skeleton->lines, skeleton->tips.words);
    return WHORL_OK;
}

void wh_skeleton_free(wh_skeleton *skeleton)
{
    free(skeleton->words);
    *skeleton = (wh_skeleton){0};
}

int wh_skeleton_branches(const wh_skeleton *skeleton, int pixel)
{
    unsigned ring = 0;
    for (int i = 0; i <= WH_NEIGHBOURS; i++)
        ring |= (unsigned)wh_skeleton_has(skeleton, pixel + skeleton->around[i % WH_NEIGHBOURS])
                << i;
    return wh_count_bits(ring >> 1 & ~ring);
}
