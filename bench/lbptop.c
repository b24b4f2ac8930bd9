/* Usage: bench-lbptop CLIP plain|vector|threads|opencl [POINTS]
 * Times LBP-TOP on raw frames of 512 x 344, from the caller's memory to counts in it. Prints the
 * milliseconds to start and the median for a clip, then the counts. bench/lbptop.py drives it. */
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/error.h"
#include "liveness/lbptop/engine.h"
#include "os/file.h"
#include "workload.h"

enum {
    WIDTH = 512,
    HEIGHT = 344,
    FRAME_SIZE = WIDTH * HEIGHT,
    MAX_CLIP_SIZE = 1 << 30,
    MAX_BINS = 1024,
    MIN_RUNS = 5,
    MAX_RUNS = 501,
};
static const double ENOUGH_SECONDS = 0.5;

typedef uint64_t histograms[WHORL_LBP_PLANES][MAX_BINS];

static whorl_status count_clip(whorl_lbptop *lbptop, const whorl_bytes *clip, histograms counts,
                               whorl_error *error)
{
    whorl_lbptop_reset(lbptop);
    for (size_t at = 0; at + FRAME_SIZE <= clip->size; at += FRAME_SIZE)
        WH_TRY(whorl_lbptop_add(lbptop, clip->data + at, WIDTH, error));
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        WH_TRY(whorl_lbptop_counts(lbptop, plane, counts[plane], error));
    return WHORL_OK;
}

static whorl_status measure(const whorl_bytes *clip, const char *way, int points,
                            whorl_lbptop **lbptop, whorl_error *error)
{
    const whorl_lbptop_options options = {.points = {points, points, points},
                                          .codes = points > 8 ? WHORL_LBP_UNIFORM : WHORL_LBP_PLAIN,
                                          .device = strcmp(way, "opencl") == 0 ? WHORL_DEVICE_OPENCL
                                                                               : WHORL_DEVICE_CPU,
                                          .threads = strcmp(way, "threads") == 0 ? 0 : 1};
    const unsigned features = strcmp(way, "plain") == 0 ? WH_CPU_PLAIN : wh_cpu_features();
    histograms counts;

    /* Loading the driver is the same with or without a cache, so it is left out. */
    WH_TRY(whorl_device_check(options.device, error));
    const double start = omp_get_wtime();
    WH_TRY(wh_lbptop_create(WIDTH, HEIGHT, &options, features, lbptop, error));
    WH_TRY(count_clip(*lbptop, clip, counts, error));
    const double ready = omp_get_wtime();

    double seconds[MAX_RUNS];
    size_t runs = 0;
    while (runs < MIN_RUNS || (runs < MAX_RUNS && omp_get_wtime() - ready < ENOUGH_SECONDS)) {
        const double before = omp_get_wtime();
        WH_TRY(count_clip(*lbptop, clip, counts, error));
        seconds[runs++] = omp_get_wtime() - before;
    }
    printf("%.4f %.4f\n", 1e3 * (ready - start), 1e3 * median(seconds, runs));
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        for (size_t bin = 0; bin < whorl_lbptop_bins(*lbptop, plane); bin++)
            printf("%" PRIu64 "\n", counts[plane][bin]);
    return WHORL_OK;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: bench-lbptop CLIP plain|vector|threads|opencl [POINTS]\n", stderr);
        return EXIT_FAILURE;
    }
    whorl_error error;
    whorl_bytes clip = {0};
    whorl_lbptop *lbptop = NULL;
    whorl_status status = wh_file_read(argv[1], MAX_CLIP_SIZE, &clip, &error);
    if (status == WHORL_OK)
        status =
            measure(&clip, argv[2], argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0, &lbptop, &error);
    if (status != WHORL_OK)
        fprintf(stderr, "%s\n", error.message);
    whorl_lbptop_free(lbptop);
    whorl_bytes_free(&clip);
    return status == WHORL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
