#include "extract/skeleton.h"

#include <stdlib.h>

#include "base/vectorised.h"
#include "extract/thinning.h"

/* Sixty-four bytes of 0 or 1 as bits. */
static uint64_t pack(const uint8_t *flags)
{
    const uint64_t gather_in_top_byte = 0x0102040810204080;
    uint64_t word = 0;
    for (int first = 0; first < WH_WORD_BITS; first += 8) {
        uint64_t bytes = 0;
        for (int i = 0; i < 8; i++)
            bytes |= (uint64_t)flags[first + i] << 8 * i;
        word |= (bytes * gather_in_top_byte >> 56) << first;
    }
    return word;
}

WH_VECTORISED static void binarise(const wh_plane *response, float sign, const wh_bitmap *bitmap)
{
    for (int y = 1; y < response->height - 1; y++) {
        for (int word = 0; word < bitmap->stride; word++) {
            const float *values = wh_plane_row(response, y) + (ptrdiff_t)word * WH_WORD_BITS;
            const int count = wh_min(WH_WORD_BITS, response->width - 1 - word * WH_WORD_BITS);
            uint8_t flags[WH_WORD_BITS] = {0};
            for (int i = 0; i < count; i++)
                flags[i] = values[i] * sign > 0;
            bitmap->words[y * bitmap->stride + word] = pack(flags) & (UINT64_MAX << (word == 0));
        }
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

static void list_pixels(const wh_bitmap *bitmap, wh_skeleton *skeleton)
{
    for (int y = 0; y < bitmap->height; y++) {
        for (int word = 0; word < bitmap->stride; word++) {
            for (uint64_t bits = bitmap->words[y * bitmap->stride + word]; bits; bits &= bits - 1) {
                const int pixel = y * skeleton->width + word * WH_WORD_BITS + wh_lowest_bit(bits);
                skeleton->set[pixel] = 1;
                skeleton->pixels[skeleton->count++] = pixel;
            }
        }
    }
}

whorl_status wh_skeleton_find(const wh_plane *response, wh_polarity polarity, wh_skeleton *skeleton,
                              whorl_error *error)
{
    const int width = response->width;
    *skeleton = (wh_skeleton){
        .polarity = polarity,
        .width = width,
        .height = response->height,
        .set = calloc(wh_plane_area(response), sizeof *skeleton->set),
        .pixels = malloc(wh_plane_area(response) * sizeof *skeleton->pixels),
        .around = {1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1},
    };
    const ptrdiff_t stride = (width + WH_WORD_BITS - 1) / WH_WORD_BITS;
    const size_t size = (size_t)stride * (size_t)response->height + 1; /* with a spare word */
    uint64_t *words = calloc(2 * size + 1, sizeof *words);
    const bool ready = words && skeleton->set && skeleton->pixels;
    if (ready) {
        const wh_bitmap bitmap = {words + 1, stride, response->height};
        binarise(response, (float)polarity, &bitmap);
        cut_crossings(response, (float)polarity, &bitmap);
        wh_thin(&bitmap, &(wh_bitmap){bitmap.words + size, stride, response->height});
        list_pixels(&bitmap, skeleton);
    }
    free(words);
    return ready ? WHORL_OK : wh_fail_memory(error);
}

void wh_skeleton_free(wh_skeleton *skeleton)
{
    free(skeleton->set);
    free(skeleton->pixels);
    *skeleton = (wh_skeleton){0};
}

int wh_skeleton_branches(const wh_skeleton *skeleton, int pixel)
{
    const uint8_t *set = skeleton->set + pixel;
    int branches = 0;
    for (int i = 0; i < WH_NEIGHBOURS; i++)
        branches += set[skeleton->around[(i + 1) % WH_NEIGHBOURS]] & ~set[skeleton->around[i]];
    return branches;
}
