#include "search/refining.h"

#include "base/cpu.h"
#include "os/parallel.h"
#include "screen/probe_tables.h"
#include "screen/refinement.h"
#include "search/variants.h"

enum {
    CACHE_LINE = 64,
    PREFETCHED_MINUTIAE = 128,
};

typedef struct variant {
    wh_probe_tables tables;
    wh_lane_grid grids[WH_MAX_PANELS];
} variant;

typedef struct refining {
    const wh_scoreboard *board;
    const whorl_query *query;
    wh_cut cut;
    wh_screen_kernels kernels;
    variant *variants;
} refining;

static whorl_status prepare_variant(void *user, size_t number, whorl_error *error)
{
    const refining *work = user;
    const whorl_probe *probe = wh_variant(work->query, number);
    variant *own = &work->variants[number];
    if (!wh_probe_tables_init(&own->tables, probe, WH_BY_SKETCHES))
        return wh_fail_memory(error);
    for (int i = 0; i < own->tables.count; i++)
        wh_lane_grid_fill(&own->grids[i], probe, &own->tables.panels[i]);
    return WHORL_OK;
}

static wh_sketches print_alone(const whorl_index *index, size_t number)
{
    const size_t segment = wh_index_segment_of(index, number);
    return wh_sketches_slice(index->segments[segment].sketches, number - index->starts[segment], 1);
}

/* The prints lie far apart, so each is fetched while the one before is refined. */
static void prefetch(const wh_sketches *print)
{
    const size_t first = print->first[0];
    const size_t end = wh_min_size(print->first[1], first + PREFETCHED_MINUTIAE);
    for (size_t i = first; i < end; i += CACHE_LINE / sizeof *print->sketches)
        __builtin_prefetch(print->sketches + i);
    for (size_t i = first; i < end; i += CACHE_LINE / sizeof *print->places)
        __builtin_prefetch(print->places + i);
}

/* As in the screen, the best variant's sum over its panels. */
static int refined_score(const refining *work, const wh_sketches *print)
{
    int best = 0;
    for (size_t number = 0; number < wh_variant_count(work->query); number++) {
        const variant *own = &work->variants[number];
        int sum = 0;
        for (int i = 0; i < own->tables.count; i++)
            sum += wh_refine_print(work->kernels, &own->grids[i], print, 0);
        best = wh_max(best, sum);
    }
    return wh_min(work->cut.least + best, work->cut.end - 1);
}

static whorl_status refine_block(void *user, size_t block, whorl_error *error)
{
    (void)error;
    const refining *work = user;
    const wh_scoreboard *board = work->board;
    const size_t end = wh_block_end(board, block);
    for (size_t i = wh_next_in_cut(board, work->cut, block * WH_BLOCK_PRINTS, end); i < end;) {
        const size_t next = wh_next_in_cut(board, work->cut, i + 1, end);
        const wh_sketches following = print_alone(board->index, next < end ? next : i);
        const wh_sketches print = print_alone(board->index, i);
        prefetch(&following);
        board->scores[i] = (uint16_t)refined_score(work, &print);
        i = next;
    }
    return WHORL_OK;
}

whorl_status wh_refine_scores(const wh_scoreboard *board, const whorl_query *query, wh_cut cut,
                              whorl_error *error)
{
    const size_t count = wh_variant_count(query);
    refining work = {board, query, cut, wh_screen_kernels_for(wh_cpu_features()),
                     calloc(count, sizeof(variant))};
    if (!work.variants)
        return wh_fail_memory(error);
    whorl_status status = wh_parallel_for(count, board->threads, prepare_variant, &work, error);
    if (status == WHORL_OK)
        status = wh_parallel_for(board->block_count, board->threads, refine_block, &work, error);
    for (size_t i = 0; i < count; i++)
        wh_probe_tables_free(&work.variants[i].tables);
    free(work.variants);
    return status;
}
