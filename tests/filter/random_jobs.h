/* Seeded convolutions of every shape, depth, border and rank. */
#ifndef WH_TESTS_FILTER_RANDOM_JOBS_H
#define WH_TESTS_FILTER_RANDOM_JOBS_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/raster.h"
#include "support/support.h"
#include "whorl/filter.h"

typedef struct random_job {
    unsigned state;
    whorl_kernel kernel;
    whorl_border border;
    whorl_raster source, expected, found;
} random_job;

static inline int draw(random_job *job, int count)
{
    return rand_r(&job->state) / 16 % count;
}

/* The sum of `rank` separable kernels, with a gain near 1. */
static inline void draw_kernel(random_job *job, int width, int height, int rank)
{
    whorl_kernel *kernel = &job->kernel;
    *kernel = (whorl_kernel){.width = width, .height = height};
    for (int part = 0; part < rank; part++) {
        double row[WHORL_KERNEL_MAX_SIDE];
        for (int x = 0; x < width; x++)
            row[x] = (draw(job, 1000) - 250) / 250.0 / width;
        for (int y = 0; y < height; y++) {
            const double factor = (draw(job, 1000) - 250) / 250.0 / height / rank;
            for (int x = 0; x < width; x++)
                kernel->weights[y * width + x] += factor * row[x];
        }
    }
}

static inline void draw_images(random_job *job, const whorl_raster *shape, whorl_depth depth,
                               whorl_depth result)
{
    assert_ok(whorl_raster_create(shape, depth, &job->source, NULL));
    assert_ok(whorl_raster_create(shape, result, &job->expected, NULL));
    assert_ok(whorl_raster_create(shape, result, &job->found, NULL));
    for (size_t i = 0; i < wh_row_samples(shape) * (size_t)shape->height; i++)
        wh_sample_set(job->source.samples, depth, i,
                      (float)draw(job, 1 << 16) / (depth == WHORL_DEPTH_16 ? 1 : 256));
}

static inline random_job random_job_of(unsigned seed)
{
    random_job job = {.state = seed};
    const int radii = draw(&job, 3) ? 5 : 16;
    const int width = 1 + 2 * draw(&job, radii);
    const int height = draw(&job, 2) ? width : 1 + 2 * draw(&job, radii);
    draw_kernel(&job, width, height, draw(&job, 2) ? 1 : 2 + draw(&job, 5));
    job.border = (whorl_border)draw(&job, WHORL_BORDER_ZERO + 1);

    whorl_raster shape = {0};
    shape.width = 1 + draw(&job, draw(&job, 3) ? 1500 : 12);
    shape.height = 1 + draw(&job, draw(&job, 2) ? 100 : 6);
    shape.channels = draw(&job, 3) ? 1 : 2 + draw(&job, 3);
    const whorl_depth depth = (whorl_depth)draw(&job, 3);
    const whorl_depth result = draw(&job, 3) ? depth : (whorl_depth)draw(&job, 3);
    draw_images(&job, &shape, depth, result);
    return job;
}

static inline void assert_same_results(const random_job *job, unsigned seed)
{
    const whorl_raster *found = &job->found;
    if (memcmp(job->expected.samples, found->samples, found->stride * (size_t)found->height) != 0)
        fail_msg("seed %u: %d x %d on %d x %d x %d, depth %d to %d, border %d", seed,
                 job->kernel.width, job->kernel.height, found->width, found->height,
                 found->channels, job->source.depth, found->depth, job->border);
}

static inline void random_job_free(random_job *job)
{
    whorl_raster_free(&job->source);
    whorl_raster_free(&job->expected);
    whorl_raster_free(&job->found);
}

#endif
