#include "search/refining.h"

#include "base/cpu.h"
#include "os/parallel.h"
#include "screen/probe_tables.h"
#include "screen/refinement.h"
#include "search/variants.h"
#include "template/encoding.h"

enum {
    MIN_TASK_PRINTS = 256,
    MOST_TASKS = 1024,
    CACHE_LINE = 64,
    PREFETCHED_MINUTIAE = 128,
    PREFETCHED_TEMPLATE = 640, /* bytes: the header, and the minutiae of most */
};

typedef struct variant {
    wh_probe_tables tables;
    wh_lane_grid grids[WH_MAX_PANELS];
} variant;

typedef struct refining {
    const wh_scoreboard *board;
    const whorl_query *query;
    wh_cut cut;
    wh_screen_basis basis;
    size_t task_prints;
    wh_screen_kernels kernels;
    variant *variants;
} refining;

static whorl_status prepare_variant(void *user, size_t number, whorl_error *error)
{
    const refining *work = user;
    const whorl_probe *probe = wh_variant(work->query, number);
    variant *own = &work->variants[number];
    if (!wh_needs_panels(work->query, number, work->basis))
        return WHORL_OK;
    if (!wh_probe_tables_init(&own->tables, probe, work->basis))
        return wh_fail_memory(error);
    for (int i = 0; i < own->tables.count; i++)
        if (!wh_lane_grid_init(&own->grids[i], probe, &own->tables.panels[i]))
            return wh_fail_memory(error);
    return WHORL_OK;
}

/* A print that is next in line. */
typedef struct queued {
    size_t number;
    wh_sketches sketches;
    const wh_segment *segment;
    size_t in_segment;
} queued;

static void prefetch(const void *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

/* The prints lie far apart, so each is fetched while the one before is refined. */
static queued queue_print(const refining *work, size_t from, size_t end)
{
    const whorl_index *index = work->board->index;
    queued next = {.number = wh_next_in_cut(work->board, work->cut, from, end)};
    if (next.number == end)
        return next;
    const size_t at = wh_index_segment_of(index, next.number);
    next.segment = &index->segments[at];
    next.in_segment = next.number - index->starts[at];
    next.sketches = wh_sketches_slice(next.segment->sketches, next.in_segment, 1);
    const size_t first = next.sketches.first[0];
    const size_t count = wh_min_size(next.sketches.first[1] - first, PREFETCHED_MINUTIAE);
    prefetch(next.sketches.places + first, count * sizeof(uint32_t));
    if (work->basis == WH_BY_SKETCHES) {
        prefetch(next.sketches.sketches + first, count * sizeof(wh_sketch));
    } else {
        prefetch(next.sketches.codes + first, count * sizeof(wh_code));
        const wh_segment_entry *entry = &next.segment->entries[next.in_segment];
        prefetch(next.segment->details + entry->details,
                 wh_min_size(entry->template_size, PREFETCHED_TEMPLATE));
    }
    return next;
}

/* `room` is for WHORL_MAX_MINUTIAE. False if the index is damaged. */
static bool add_embeddings(const queued *taken, wh_minutia *room, wh_refined_print *print)
{
    wh_indexed_print indexed;
    wh_template_parts parts;
    if (!wh_segment_print(taken->segment, taken->in_segment, &indexed) ||
        wh_template_find_parts(indexed.encoded.data, indexed.encoded.size, &parts, NULL) !=
            WHORL_OK)
        return false;
    print->minutiae = room;
    print->embeddings = parts.embeddings;
    return parts.embeddings &&
           parts.minutia_count == taken->sketches.first[1] - taken->sketches.first[0] &&
           wh_template_decode_minutiae(&parts, room);
}

/* By sketches every panel is refined, and they add up. By codes only the one with most votes is. */
static int variant_score(const refining *work, const variant *own, const wh_refined_print *print)
{
    int sum = 0, chosen = 0;
    wh_anchor anchors[WH_MAX_PANELS];
    for (int i = 0; i < own->tables.count; i++) {
        anchors[i] = wh_screen_print(work->kernels, &own->tables.panels[i], &print->sketches, 0);
        chosen = anchors[i].votes > anchors[chosen].votes ? i : chosen;
    }
    for (int i = 0; i < own->tables.count; i++)
        if (work->basis == WH_BY_SKETCHES || i == chosen)
            sum += wh_refine_print(&own->grids[i], print, anchors[i]);
    return sum;
}

static int refined_score(const refining *work, const wh_refined_print *print)
{
    int best = 0;
    for (size_t number = 0; number < wh_variant_count(work->query); number++)
        best = wh_max(best, variant_score(work, &work->variants[number], print));
    return wh_min(work->cut.least + best, work->cut.end - 1);
}

static whorl_status refine_task(void *user, size_t task, whorl_error *error)
{
    const refining *work = user;
    const size_t start = task * work->task_prints;
    const size_t end = wh_min_size(start + work->task_prints, work->board->index->print_count);
    wh_minutia *room = malloc(WHORL_MAX_MINUTIAE * sizeof *room);
    if (!room)
        return wh_fail_memory(error);
    bool sound = true;
    for (queued next = queue_print(work, start, end); sound && next.number < end;) {
        const queued taken = next;
        next = queue_print(work, taken.number + 1, end);
        wh_refined_print print = {.sketches = taken.sketches};
        sound = work->basis == WH_BY_SKETCHES || add_embeddings(&taken, room, &print);
        if (sound)
            work->board->scores[taken.number] = (uint16_t)refined_score(work, &print);
    }
    free(room);
    return sound ? WHORL_OK : wh_fail_damaged_index(error);
}

whorl_status wh_refine_scores(const wh_scoreboard *board, const whorl_query *query, wh_cut cut,
                              int threads, whorl_error *error)
{
    const size_t count = wh_variant_count(query);
    const size_t prints = board->index->print_count;
    const size_t task_prints = wh_max_size(prints / MOST_TASKS, MIN_TASK_PRINTS);
    refining work = {board,
                     query,
                     cut,
                     cut.least / WH_BASIS_LEVELS,
                     task_prints,
                     wh_screen_kernels_for(wh_cpu_features()),
                     calloc(count, sizeof(variant))};
    if (!work.variants)
        return wh_fail_memory(error);
    whorl_status status =
        wh_parallel_for(count, count > 1 ? threads : 1, prepare_variant, &work, error);
    if (status == WHORL_OK)
        status = wh_parallel_for((prints + task_prints - 1) / task_prints, threads, refine_task,
                                 &work, error);
    for (variant *own = work.variants; own < work.variants + count; own++) {
        for (int i = 0; i < WH_MAX_PANELS; i++)
            free(own->grids[i].cells);
        wh_probe_tables_free(&own->tables);
    }
    free(work.variants);
    return status;
}
