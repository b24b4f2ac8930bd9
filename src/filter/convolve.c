/* The image is cut into tiles. Going down a tile, each row is made floats once, and kept in a ring
 * that is narrow enough to stay in the second-level cache. */
#include "filter/convolve.h"

#include <omp.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/error.h"
#include "base/numeric.h"
#include "filter/border.h"
#include "filter/convolve_rows.h"
#include "filter/kernel.h"
#include "image/raster.h"
#include "os/heap.h"

enum {
    CACHE_LINE = 64,
    LINE_FLOATS = CACHE_LINE / sizeof(float),
    RING_FLOATS = 64 * 1024,
    MIN_TILE_SAMPLES = 2 * WH_ROW_BLOCK,
    TILE_KERNELS = 12, /* a tile's height in kernels, which bounds the rows that two tiles share */
    PRODUCTS_PER_THREAD = 1 << 19, /* fewer do not repay waking one */
};

typedef struct tiling {
    wh_convolution job;
    const wh_row_kernels *kernels;
    int width, height; /* of a tile, in pixels */
    int line;          /* floats from one row of a workspace to the next */
} tiling;

typedef struct tile {
    int left, top, width, height;
} tile;

/* Lines of `tiling.line` floats. */
typedef struct workspace {
    float *widened, *upper, *lower, *ring;
} workspace;

enum {
    SINGLE_LINES = 3
};

static int round_up(int value, int unit)
{
    return (value + unit - 1) / unit * unit;
}

static int ring_lines(const wh_taps *taps)
{
    return (taps->height + 1) * wh_max(taps->parts, 1);
}

static void widen_border(const wh_convolution *job, const void *row, int from, int to, float *out)
{
    const whorl_raster *source = job->source;
    for (int x = from; x < to; x++) {
        const int place = wh_border_place(job->border, x, source->width);
        for (int channel = 0; channel < source->channels; channel++)
            *out++ =
                place == WH_OUTSIDE
                    ? 0
                    : wh_sample_get(row, source->depth, (size_t)place * source->channels + channel);
    }
}

static uint8_t *pixel_at(const whorl_raster *raster, int x, int y)
{
    return wh_raster_row(raster, y) + (size_t)x * raster->channels * wh_sample_size(raster->depth);
}

/* Row `y` of the tile, with the margins that the kernel reaches. */
static void widen_row(const tiling *plan, const tile *area, int y, float *out)
{
    const whorl_raster *source = plan->job.source;
    const int channels = source->channels;
    const int from = area->left - plan->job.taps->width / 2;
    const int to = area->left + area->width + plan->job.taps->width / 2;
    const int place = wh_border_place(plan->job.border, y, source->height);
    if (place == WH_OUTSIDE) {
        memset(out, 0, (size_t)(to - from) * channels * sizeof *out);
        return;
    }
    const int left = wh_max(from, 0);
    const int right = wh_min(to, source->width);
    const uint8_t *row = wh_raster_row(source, place);
    widen_border(&plan->job, row, from, left, out);
    plan->kernels->widen(pixel_at(source, left, place), source->depth, (right - left) * channels,
                         out + (left - from) * channels);
    widen_border(&plan->job, row, right, to, out + (right - from) * channels);
}

static void take_row(const tiling *plan, const tile *area, int y, float *widened, float *slot)
{
    const wh_taps *taps = plan->job.taps;
    const int channels = plan->job.source->channels;
    widen_row(plan, area, y, taps->parts ? widened : slot);
    for (int part = 0; part < taps->parts; part++)
        plan->kernels->across(widened, wh_taps_row(taps, part), taps->width, channels,
                              area->width * channels, slot + part * plan->line);
}

static void give_row(const tiling *plan, const tile *area, int y, const float *sums)
{
    const whorl_raster *target = plan->job.target;
    if (y < area->top + area->height)
        plan->kernels->narrow(sums, target->depth, area->width * target->channels,
                              pixel_at(target, area->left, y));
}

static void convolve_tile(const tiling *plan, const tile *area, const workspace *scratch)
{
    const wh_taps *taps = plan->job.taps;
    const int channels = plan->job.source->channels;
    const int slots = taps->height + 1;
    /* The ring twice over, so that the rows from any slot on follow one another. */
    float *rows[2 * (WH_MAX_LINE + 1)];
    for (int i = 0; i < slots; i++)
        rows[i] = rows[slots + i] = scratch->ring + i * wh_max(taps->parts, 1) * plan->line;

    int next = area->top - taps->height / 2;
    int held = 0;
    int first = 0;
    for (int y = area->top; y < area->top + area->height; y += 2) {
        for (; held < slots; held++)
            take_row(plan, area, next++, scratch->widened, rows[first + held]);
        plan->kernels->down((const float *const *)rows + first, taps,
                            taps->parts ? plan->line : channels, area->width * channels,
                            scratch->upper, scratch->lower);
        give_row(plan, area, y, scratch->upper);
        give_row(plan, area, y + 1, scratch->lower);
        held -= 2;
        first = first + 2 < slots ? first + 2 : 0;
    }
}

static tiling plan_tiles(const wh_convolution *job, unsigned features, int threads)
{
    const whorl_raster *source = job->source;
    const int fitting = RING_FLOATS / ring_lines(job->taps) / WH_ROW_BLOCK * WH_ROW_BLOCK;
    const int width = wh_min(wh_max(fitting, MIN_TILE_SAMPLES) / source->channels, source->width);
    const int share = (source->height + threads - 1) / threads;
    const int pieces = wh_max(share / (TILE_KERNELS * (job->taps->height + 1)), 1);
    const int margins = (job->taps->width - 1) * source->channels;
    return (tiling){
        .job = *job,
        .kernels = wh_row_kernels_for(features),
        .width = width,
        .height = round_up((share + pieces - 1) / pieces, 2),
        .line = round_up(width * source->channels, WH_ROW_BLOCK) + round_up(margins, LINE_FLOATS),
    };
}

static void convolve_band(const tiling *plan, int top, float *lines)
{
    const whorl_raster *source = plan->job.source;
    const workspace scratch = {lines, lines + plan->line, lines + 2 * plan->line,
                               lines + SINGLE_LINES * plan->line};
    for (int left = 0; left < source->width; left += plan->width) {
        const tile area = {left, top, wh_min(plan->width, source->width - left),
                           wh_min(plan->height, source->height - top)};
        convolve_tile(plan, &area, &scratch);
    }
}

int wh_convolve_threads(const wh_convolution *job, int threads)
{
    const size_t products =
        wh_row_samples(job->source) * (size_t)job->source->height * wh_taps_count(job->taps);
    return (int)wh_min_size((size_t)wh_thread_count(threads), products / PRODUCTS_PER_THREAD + 1);
}

whorl_status wh_convolve_raster(const wh_convolution *job, unsigned features, int threads,
                                whorl_error *error)
{
    threads = wh_convolve_threads(job, threads);
    const tiling plan = plan_tiles(job, features, threads);
    const size_t size = (size_t)(SINGLE_LINES + ring_lines(job->taps)) * plan.line * sizeof(float);
    uint8_t *memory = wh_aligned_alloc(CACHE_LINE, size * (size_t)threads);
    if (!memory)
        return wh_fail_memory(error);
#pragma omp parallel num_threads(threads)
    {
        /* Vectors run past a row's end, where stray bits could be slow denormal numbers. */
        float *lines = memset(memory + size * (size_t)omp_get_thread_num(), 0, size);
#pragma omp for schedule(dynamic) nowait
        for (int top = 0; top < job->source->height; top += plan.height)
            convolve_band(&plan, top, lines);
    }
    wh_aligned_free(memory);
    return WHORL_OK;
}

whorl_status wh_convolve_separable(const wh_plane_pass *pass, const float *row, int width,
                                   const float *column, int height, whorl_error *error)
{
    WH_TRY(wh_kernel_check_sides(width, height, WH_MAX_LINE, error));
    wh_taps taps = {.width = width, .height = height, .parts = 1};
    for (int x = 0; x < width; x++)
        taps.weights[x] = row[width - 1 - x];
    for (int y = 0; y < height; y++)
        taps.weights[width + y] = column[height - 1 - y];

    const whorl_raster source = {.samples = (void *)pass->in,
                                 .stride = (size_t)pass->width * sizeof(float),
                                 .width = pass->width,
                                 .height = pass->height,
                                 .channels = 1,
                                 .depth = WHORL_DEPTH_FLOAT};
    whorl_raster target = source;
    target.samples = pass->out;
    const wh_convolution job = {&source, &target, &taps, pass->border};
    return wh_convolve_raster(&job, wh_cpu_features(), pass->threads, error);
}
