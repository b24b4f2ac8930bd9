#include "extract/skeleton.h"

#include <stdlib.h>

enum {
    PATTERNS = 1 << WH_NEIGHBOURS,
    MOST_ROUNDS = 12, /* of thinning: a blot that needs more is no ridge */
};

/* Bit i says whether neighbour i is set. */
static inline unsigned pattern_at(const wh_skeleton *skeleton, int pixel)
{
    unsigned pattern = 0;
    for (int i = 0; i < WH_NEIGHBOURS; i++)
        pattern |= (unsigned)skeleton->set[pixel + skeleton->around[i]] << i;
    return pattern;
}

static int neighbour(unsigned pattern, int number)
{
    return (int)(pattern >> (number % WH_NEIGHBOURS) & 1);
}

/* The rule of Guo and Hall (1989), which peels opposite sides in alternate passes. */
static bool is_removable(unsigned pattern, int side)
{
    int groups = 0;
    int pairs = 0;
    int shifted_pairs = 0;
    for (int i = 0; i < WH_NEIGHBOURS; i += 2) {
        const int following = neighbour(pattern, i + 1) | neighbour(pattern, i + 2);
        groups += !neighbour(pattern, i) && following;
        pairs += neighbour(pattern, i) | neighbour(pattern, i + 1);
        shifted_pairs += following;
    }
    const int thickness = wh_min(pairs, shifted_pairs);
    const int first = side * WH_NEIGHBOURS / 2;
    const bool sheltered = neighbour(pattern, first) &&
                           (neighbour(pattern, first + 1) || neighbour(pattern, first + 2) ||
                            !neighbour(pattern, first + 7));
    return groups == 1 && thickness >= 2 && thickness <= 3 && !sheltered;
}

/* Returns how many pixels went. All are judged before any goes; the doomed are negated. */
static int peel(wh_skeleton *skeleton, const bool *removable)
{
    const int count = skeleton->count;
    int *pixels = skeleton->pixels;
    for (int i = 0; i < count; i++)
        pixels[i] *= 1 - 2 * removable[pattern_at(skeleton, pixels[i])];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const int pixel = pixels[i];
        skeleton->set[abs(pixel)] = pixel > 0;
        pixels[kept] = pixel;
        kept += pixel > 0;
    }
    skeleton->count = kept;
    return count - kept;
}

static void thin(wh_skeleton *skeleton)
{
    bool removable[2][PATTERNS];
    for (int side = 0; side < 2; side++)
        for (unsigned pattern = 0; pattern < PATTERNS; pattern++)
            removable[side][pattern] = is_removable(pattern, side);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const int removed = peel(skeleton, removable[0]);
        if (removed + peel(skeleton, removable[1]) == 0)
            break;
    }
}

/* Where a ridge and a valley cross at a corner, both would count as connected and neither would
 * show a tip. So the weaker of the two is cut there. */
static void cut_crossing(const wh_plane *response, wh_skeleton *skeleton, int pixel, int sideways)
{
    const int beside = pixel + sideways;
    const int below = pixel + skeleton->width;
    const int diagonal = below + sideways;
    if (!skeleton->set[diagonal] || skeleton->set[beside] || skeleton->set[below])
        return;
    const float *values = response->values;
    const float sum = values[pixel] + values[diagonal] + values[beside] + values[below];
    if (sum * (float)skeleton->polarity <= 0)
        skeleton->set[pixel] = 0;
}

static void binarise(const wh_plane *response, wh_skeleton *skeleton)
{
    const int width = response->width;
    const int height = response->height;
    const float sign = (float)skeleton->polarity;
    uint8_t *set = skeleton->set;
    for (int y = 1; y < height - 1; y++)
        for (int x = 1; x < width - 1; x++)
            set[y * width + x] = response->values[y * width + x] * sign > 0;
    for (int pixel = 0; pixel < width * height; pixel++) {
        if (!set[pixel])
            continue;
        cut_crossing(response, skeleton, pixel, -1);
        cut_crossing(response, skeleton, pixel, 1);
        if (set[pixel])
            skeleton->pixels[skeleton->count++] = pixel;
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
    if (!skeleton->set || !skeleton->pixels)
        return wh_fail_memory(error);
    binarise(response, skeleton);
    thin(skeleton);
    return WHORL_OK;
}

void wh_skeleton_free(wh_skeleton *skeleton)
{
    free(skeleton->set);
    free(skeleton->pixels);
    *skeleton = (wh_skeleton){0};
}

int wh_skeleton_branches(const wh_skeleton *skeleton, int pixel)
{
    const unsigned pattern = pattern_at(skeleton, pixel);
    int branches = 0;
    for (int i = 0; i < WH_NEIGHBOURS; i++)
        branches += neighbour(pattern, i + 1) & ~neighbour(pattern, i);
    return branches;
}
