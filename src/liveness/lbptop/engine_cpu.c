/* The CPU's engine: a ring of the latest frames, whose rows are shared out among threads. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/error.h"
#include "liveness/lbptop/bins.h"
#include "liveness/lbptop/engine.h"
#include "liveness/lbptop/kernel.h"

enum {
    MAX_OCTETS = WHORL_LBP_MAX_POINTS / WH_LBP_OCTET,
    BYTE_CODES = 256,
    /* Codes of one byte are tallied as they are, and find their bins when read. Neighbouring
     * centres use different copies, so that a flat area does not wait on one counter. */
    COPIES = 4,
    COPY_SLOTS = BYTE_CODES + 8, /* not a multiple of 4 KiB apart, which would stall loads */
    CENTRES_PER_THREAD = 16384,  /* fewer do not repay waking one */
    MAX_SLOTS = 1 << 24,         /* of all threads together, unless one needs more */
};

typedef struct cpu_engine {
    wh_lbp_engine engine;
    const wh_lbp_plan *plan;
    wh_lbp_run *run;
    int threads;
    uint8_t *ring;
    size_t frame_size;
    int depth, filled, newest;
    uint64_t *tallies;                   /* for each thread, the slots of every plane */
    size_t starts[WHORL_LBP_PLANES + 1]; /* of each plane's slots, and their end */
    wh_lbp_octet octets[WHORL_LBP_PLANES][MAX_OCTETS];
} cpu_engine;

static uint64_t *tally_of(const cpu_engine *cpu, int thread, int plane)
{
    return cpu->tallies + (size_t)thread * cpu->starts[WHORL_LBP_PLANES] + cpu->starts[plane];
}

static void tally_bytes(const uint8_t *codes, int count, uint64_t *tally)
{
    int x = 0;
    for (; x + COPIES <= count; x += COPIES)
        for (int copy = 0; copy < COPIES; copy++)
            tally[copy * COPY_SLOTS + codes[x + copy]]++;
    for (; x < count; x++)
        tally[codes[x]]++;
}

static void count_run(const cpu_engine *cpu, int plane, const uint8_t *centres, int count,
                      uint64_t *tally)
{
    const int points = cpu->plan->circles[plane].points;
    _Alignas(WH_LBP_VECTOR) uint8_t bytes[WH_LBP_RUN];
    cpu->run(&cpu->octets[plane][0], centres, count, bytes);
    if (points <= WH_LBP_OCTET) {
        tally_bytes(bytes, count, tally);
        return;
    }
    int32_t codes[WH_LBP_RUN];
    for (int x = 0; x < count; x++)
        codes[x] = bytes[x];
    for (int i = 1; i < points / WH_LBP_OCTET; i++) {
        cpu->run(&cpu->octets[plane][i], centres, count, bytes);
        for (int x = 0; x < count; x++)
            codes[x] |= bytes[x] << (i * WH_LBP_OCTET);
    }
    wh_lbp_find_bins(&cpu->plan->options, points, codes, count);
    for (int x = 0; x < count; x++)
        tally[codes[x]]++;
}

static void count_row(const cpu_engine *cpu, const uint8_t *frame, int row, int thread)
{
    const wh_lbp_plan *plan = cpu->plan;
    const int border = plan->options.border;
    const uint8_t *centres = frame + (size_t)(border + row) * (size_t)plan->width + border;
    for (int x = 0; x < plan->columns; x += WH_LBP_RUN) {
        const int count = plan->columns - x < WH_LBP_RUN ? plan->columns - x : WH_LBP_RUN;
        for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
            if (plan->bins[plane])
                count_run(cpu, plane, centres + x, count, tally_of(cpu, thread, plane));
    }
}

/* The steps between frames depend on where in the ring the centres are. */
static void aim_octets(cpu_engine *cpu, int plane, int slot)
{
    const wh_lbp_circle *circle = &cpu->plan->circles[plane];
    for (int p = 0; p < circle->points; p++) {
        wh_lbp_octet *octet = &cpu->octets[plane][p / WH_LBP_OCTET];
        const int bit = p % WH_LBP_OCTET;
        octet->neighbours = &circle->neighbours[p - bit];
        octet->count = bit + 1;
        for (int i = 0; i < WH_LBP_CORNERS; i++) {
            const wh_lbp_offset corner = circle->neighbours[p].corners[i];
            const ptrdiff_t frames = (slot + corner.t + cpu->depth) % cpu->depth - slot;
            octet->steps[bit][i] = frames * (ptrdiff_t)cpu->frame_size +
                                   (ptrdiff_t)corner.y * cpu->plan->width + corner.x;
        }
    }
}

static void count_frame(cpu_engine *cpu, int slot)
{
    const uint8_t *frame = cpu->ring + (size_t)slot * cpu->frame_size;
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        aim_octets(cpu, plane, slot);
    if (cpu->threads == 1) {
        for (int row = 0; row < cpu->plan->rows; row++)
            count_row(cpu, frame, row, 0);
        return;
    }
#pragma omp parallel for num_threads(cpu->threads) schedule(static)
    for (int row = 0; row < cpu->plan->rows; row++)
        count_row(cpu, frame, row, omp_get_thread_num());
}

static whorl_status add_frame(wh_lbp_engine *engine, const uint8_t *pixels, size_t stride,
                              whorl_error *error)
{
    (void)error;
    cpu_engine *cpu = (cpu_engine *)engine;
    cpu->newest = (cpu->newest + 1) % cpu->depth;
    wh_lbp_pack(cpu->plan, pixels, stride, cpu->ring + (size_t)cpu->newest * cpu->frame_size);
    cpu->filled += cpu->filled < cpu->depth;
    if (cpu->filled == cpu->depth)
        count_frame(cpu, (cpu->newest + cpu->depth - cpu->plan->after) % cpu->depth);
    return WHORL_OK;
}

static void gather_bytes(const wh_lbp_plan *plan, int points, const uint64_t *tally,
                         uint64_t *counts)
{
    int32_t bins[BYTE_CODES];
    for (int code = 0; code < BYTE_CODES; code++)
        bins[code] = code;
    wh_lbp_find_bins(&plan->options, points, bins, 1 << points);
    for (int code = 0; code < 1 << points; code++)
        for (int copy = 0; copy < COPIES; copy++)
            counts[bins[code]] += tally[copy * COPY_SLOTS + code];
}

static whorl_status read_counts(wh_lbp_engine *engine, whorl_lbp_plane plane, uint64_t *counts,
                                whorl_error *error)
{
    (void)error;
    const cpu_engine *cpu = (cpu_engine *)engine;
    const wh_lbp_plan *plan = cpu->plan;
    const int points = plan->circles[plane].points;
    memset(counts, 0, plan->bins[plane] * sizeof *counts);
    for (int thread = 0; thread < cpu->threads; thread++) {
        const uint64_t *tally = tally_of(cpu, thread, (int)plane);
        if (points <= WH_LBP_OCTET)
            gather_bytes(plan, points, tally, counts);
        else
            for (size_t bin = 0; bin < plan->bins[plane]; bin++)
                counts[bin] += tally[bin];
    }
    return WHORL_OK;
}

static void reset(wh_lbp_engine *engine)
{
    cpu_engine *cpu = (cpu_engine *)engine;
    cpu->filled = 0;
    memset(cpu->tallies, 0,
           (size_t)cpu->threads * cpu->starts[WHORL_LBP_PLANES] * sizeof *cpu->tallies);
}

static void close_engine(wh_lbp_engine *engine)
{
    cpu_engine *cpu = (cpu_engine *)engine;
    free(cpu->ring);
    free(cpu->tallies);
    free(cpu);
}

static int useful_threads(const wh_lbp_plan *plan, size_t slots)
{
    const size_t by_work = (size_t)plan->columns * (size_t)plan->rows / CENTRES_PER_THREAD;
    const size_t by_memory = MAX_SLOTS / slots;
    const size_t most = by_work < by_memory ? by_work : by_memory;
    const int wanted = wh_thread_count(plan->options.threads);
    return most >= (size_t)wanted ? wanted : (int)most + (most == 0);
}

whorl_status wh_lbp_cpu_open(const wh_lbp_plan *plan, unsigned cpu_features, wh_lbp_engine **engine,
                             whorl_error *error)
{
    cpu_engine *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return wh_fail_memory(error);
    *engine = &cpu->engine;
    cpu->engine = (wh_lbp_engine){add_frame, read_counts, reset, close_engine};
    cpu->plan = plan;
    cpu->run = wh_lbp_run_c;
#if WH_X86
    if (cpu_features & WH_CPU_AVX2)
        cpu->run = wh_lbp_run_avx2;
#else
    (void)cpu_features;
#endif
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++) {
        const bool bytes = plan->bins[plane] && plan->circles[plane].points <= WH_LBP_OCTET;
        cpu->starts[plane + 1] =
            cpu->starts[plane] + (bytes ? (size_t)COPIES * COPY_SLOTS : plan->bins[plane]);
    }
    const size_t slots = cpu->starts[WHORL_LBP_PLANES];
    cpu->threads = useful_threads(plan, slots);
    cpu->depth = plan->before + 1 + plan->after;
    cpu->frame_size = (size_t)plan->width * (size_t)plan->height;
    cpu->ring = calloc((size_t)cpu->depth * cpu->frame_size + WH_LBP_VECTOR, 1);
    cpu->tallies = calloc((size_t)cpu->threads * slots, sizeof *cpu->tallies);
    return cpu->ring && cpu->tallies ? WHORL_OK : wh_fail_memory(error);
}
