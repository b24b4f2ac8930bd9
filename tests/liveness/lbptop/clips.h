/* Made-up clips and settings, and their counts, for the tests of LBP-TOP. */
#ifndef WH_TESTS_LIVENESS_LBP_CLIPS_H
#define WH_TESTS_LIVENESS_LBP_CLIPS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/random.h"
#include "liveness/lbptop/engine.h"
#include "os/file.h"
#include "support/support.h"

typedef struct clip {
    int width, height, frames;
    size_t stride;
    uint8_t *samples;
} clip;

static inline uint8_t *frame_of(const clip *video, int t)
{
    return video->samples + (size_t)t * (size_t)video->height * video->stride;
}

/* Few levels make many ties, and two the largest sums. One gives a flat clip. */
static inline clip random_clip(wh_random *random, int width, int height, int frames, int levels)
{
    clip made = {width, height, frames, (size_t)width + (size_t)wh_random_below(random, 3), NULL};
    const size_t size = made.stride * (size_t)height * (size_t)frames;
    made.samples = malloc(size);
    assert_non_null(made.samples);
    const int step = levels > 1 ? 255 / (levels - 1) : 0;
    for (size_t i = 0; i < size; i++)
        made.samples[i] = (uint8_t)(255 - step * wh_random_below(random, levels));
    return made;
}

/* Plain codes and tables stop at 16 points, to stay small. Free the table. */
static inline whorl_lbptop_options random_options(wh_random *random, whorl_lbp_codes codes)
{
    static const int choices[] = {4, 8, 16, 24};
    whorl_lbptop_options options = {.codes = codes, .threads = 1};
    options.radius_x = 1 + wh_random_below(random, WHORL_LBP_MAX_RADIUS);
    options.radius_y = 1 + wh_random_below(random, WHORL_LBP_MAX_RADIUS);
    options.radius_t = 1 + wh_random_below(random, WHORL_LBP_MAX_RADIUS);
    options.border = wh_random_below(random, 3) ? 0 : 5;
    options.time_border = options.radius_t + wh_random_below(random, 3);
    options.sampling = wh_random_below(random, 4) ? WHORL_LBP_BILINEAR : WHORL_LBP_NEAREST;
    options.planes = wh_random_below(random, 3) ? 7 : 1 + (unsigned)wh_random_below(random, 7);
    const bool listed = codes == WHORL_LBP_PLAIN || codes == WHORL_LBP_TABLE;
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        options.points[plane] = plane && codes == WHORL_LBP_TABLE
                                    ? options.points[0]
                                    : choices[wh_random_below(random, listed ? 3 : 4)];
    if (codes == WHORL_LBP_TABLE) {
        const size_t count = (size_t)1 << options.points[0];
        options.table = (whorl_lbp_table){malloc(count * sizeof(uint32_t)), count};
        for (size_t code = 0; code < count; code++)
            options.table.bin_of[code] = (uint32_t)wh_random_below(random, 300);
    }
    return options;
}

static inline void add_frames(whorl_lbptop *lbptop, const clip *video, int first, int end)
{
    for (int t = first; t < end; t++)
        assert_ok(whorl_lbptop_add(lbptop, frame_of(video, t), video->stride, NULL));
}

static inline whorl_lbptop *counted(const clip *video, const whorl_lbptop_options *options,
                                    unsigned cpu_features)
{
    whorl_lbptop *lbptop;
    whorl_error error;
    if (wh_lbptop_create(video->width, video->height, options, cpu_features, &lbptop, &error))
        fail_msg("%s", error.message);
    add_frames(lbptop, video, 0, video->frames);
    return lbptop;
}

/* To be freed. */
static inline uint64_t *counts_of(whorl_lbptop *lbptop, int plane)
{
    uint64_t *counts = calloc(whorl_lbptop_bins(lbptop, plane) + 1, sizeof *counts);
    if (whorl_lbptop_bins(lbptop, plane))
        assert_ok(whorl_lbptop_counts(lbptop, plane, counts, NULL));
    return counts;
}

/* Also when the handle is reset in mid-clip, and when it is read on the way. */
static inline void assert_as_plain_c(const clip *video, const whorl_lbptop_options *options)
{
    whorl_lbptop_options plain = *options;
    plain.device = WHORL_DEVICE_CPU;
    plain.threads = 1;
    whorl_lbptop *expected = counted(video, &plain, WH_CPU_PLAIN);
    whorl_lbptop *fast = counted(video, options, wh_cpu_features());
    whorl_lbptop_reset(fast);
    add_frames(fast, video, 0, video->frames - 1);
    if (whorl_lbptop_centres(fast))
        free(counts_of(fast, WHORL_LBP_XT));
    add_frames(fast, video, video->frames - 1, video->frames);
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++) {
        uint64_t *wanted = counts_of(expected, plane), *found = counts_of(fast, plane);
        assert_int_equal(memcmp(wanted, found, whorl_lbptop_bins(fast, plane) * sizeof *found), 0);
        free(wanted);
        free(found);
    }
    whorl_lbptop_free(expected);
    whorl_lbptop_free(fast);
}

static inline void assert_random_settings(whorl_device device, int rounds)
{
    static const int levels[] = {256, 2, 4, 256, 1};
    for (int round = 0; round < rounds; round++) {
        wh_random random = wh_random_stream(8, (uint64_t)round);
        whorl_lbptop_options options = random_options(&random, (whorl_lbp_codes)(round % 4));
        options.device = device;
        const int width = 11 + wh_random_below(&random, 140);
        const int height = 11 + wh_random_below(&random, 40);
        const int frames = 2 * options.time_border + 1 + wh_random_below(&random, 4);
        const clip video = random_clip(&random, width, height, frames, levels[round % 5]);
        assert_as_plain_c(&video, &options);
        free(video.samples);
        whorl_lbp_table_free(&options.table);
    }
}

#endif
