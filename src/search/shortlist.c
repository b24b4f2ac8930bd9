#include "search/shortlist.h"

#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "search/distributed/ties.h"
#include "template/position.h"

enum {
    BLOCK_PRINTS = 4096, /* a thread takes this many at a time */

    FILTERED_OUT = UINT16_MAX,
    SCORE_LEVELS = WH_MAX_PANELS * WH_MAX_PANEL_SCORE + 1,
};

int wh_compare_entries(const void *first, const void *second)
{
    const wh_shortlist_entry *a = first;
    const wh_shortlist_entry *b = second;
    if (a->score != b->score)
        return WH_ORDER(b->score, a->score);
    const int by_id = strcmp(a->print.id, b->print.id);
    if (by_id != 0)
        return by_id;
    if (a->print.position != b->print.position)
        return a->print.position - b->print.position;
    return a->print.key != b->print.key ? WH_ORDER(a->print.key, b->print.key)
                                        : WH_ORDER(a->number, b->number);
}

static bool may_show_source(int position, const whorl_positions *sources)
{
    bool may = sources->count == 0;
    for (size_t i = 0; i < sources->count; i++)
        may |= wh_may_show(position, sources->items[i]);
    return may;
}

bool wh_passes_filters(const wh_indexed_print *print, const whorl_query *query,
                       const whorl_search_options *options)
{
    const bool own = query->position != WHORL_POSITION_UNKNOWN;
    const int *positions = own ? &query->position : options->positions;
    const size_t count = own ? 1 : options->position_count;
    bool position_fits = count == 0 && may_show_source(print->position, &query->sources);
    for (size_t i = 0; i < count; i++)
        position_fits |= wh_shows_skin(print->position, positions[i]);
    return position_fits &&
           (!options->collection || strcmp(print->collection, options->collection) == 0);
}

static bool filters_by_position(const whorl_query *query, const whorl_search_options *options)
{
    return options->position_count || query->position != WHORL_POSITION_UNKNOWN ||
           query->sources.count;
}

whorl_note whorl_explain_empty_list(const whorl_query *query, const whorl_search_options *options)
{
    const whorl_search_options given = options ? *options : (whorl_search_options){0};
    const bool by_position = filters_by_position(query, &given);
    if (given.collection && by_position)
        return wh_note("nothing was searched: no collection named '%s' has a print that may show "
                       "the positions sought",
                       given.collection);
    if (given.collection)
        return wh_note("nothing was searched: there is no collection named '%s'", given.collection);
    return by_position ? wh_note("nothing was searched: no print may show the positions sought")
                       : (whorl_note){""};
}

/* One query's scores, which the threads share out in blocks. */
typedef struct scoreboard {
    const whorl_index *index;
    const whorl_cluster *cluster;
    uint16_t *scores;
    size_t block_count;
    int threads;
} scoreboard;

static scoreboard board_of(const whorl_searcher *searcher, uint16_t *scores, int threads)
{
    const whorl_index *index = searcher->index;
    const size_t block_count = (index->print_count + BLOCK_PRINTS - 1) / BLOCK_PRINTS;
    return (scoreboard){index, searcher->cluster, scores, block_count,
                        block_count > 1 ? wh_thread_count(threads) : 1};
}

static size_t block_end(const scoreboard *board, size_t block)
{
    return wh_min_size((block + 1) * BLOCK_PRINTS, board->index->print_count);
}

/* False if the index is damaged. Names lie far apart in memory, so they are read only if need be.
 */
static bool filter_block(const scoreboard *board, size_t block, const whorl_query *query,
                         const whorl_search_options *options)
{
    const whorl_index *index = board->index;
    size_t at = wh_index_segment_of(index, block * BLOCK_PRINTS);
    for (size_t i = block * BLOCK_PRINTS, end = block_end(board, block); i < end; i++) {
        while (at + 1 < index->segment_count && index->starts[at + 1] <= i)
            at++;
        const wh_segment *segment = &index->segments[at];
        wh_indexed_print print = {.position = segment->entries[i - index->starts[at]].position};
        if (options->collection && !wh_segment_print(segment, i - index->starts[at], &print))
            return false;
        if (!wh_passes_filters(&print, query, options))
            board->scores[i] = FILTERED_OUT;
    }
    return true;
}

static whorl_status apply_filters(const scoreboard *board, const whorl_query *query,
                                  const whorl_search_options *options, whorl_error *error)
{
    if (!options->collection && !filters_by_position(query, options))
        return WHORL_OK;
    bool sound = true;
#pragma omp parallel for schedule(guided) reduction(&& : sound) num_threads(board->threads)
    for (size_t block = 0; block < board->block_count; block++)
        sound = sound && filter_block(board, block, query, options);
    return sound ? WHORL_OK : wh_fail_damaged_index(error);
}

/* Prints by score, in all the shards. Those filtered out come last. */
typedef struct histogram {
    uint64_t counts[SCORE_LEVELS + 1];
} histogram;

static whorl_status count_scores(const scoreboard *board, histogram *found, whorl_error *error)
{
    uint32_t counts[SCORE_LEVELS + 1] = {0};
    const uint16_t *scores = board->scores;
    const size_t count = board->index->print_count;
#pragma omp parallel for reduction(+ : counts) num_threads(board->threads)
    for (size_t i = 0; i < count; i++)
        counts[wh_min(scores[i], SCORE_LEVELS)]++;
    for (size_t i = 0; i < WH_COUNT(counts); i++)
        found->counts[i] = counts[i];
    return wh_allreduce_sum(board->cluster, found->counts, WH_COUNT(counts), error);
}

/* The highest score that `length` prints reach, and how many too many reach it. */
static int find_cut(const histogram *scores, size_t length, size_t *excess)
{
    int cut = SCORE_LEVELS;
    size_t reaching = 0;
    while (cut > 0 && reaching < length)
        reaching += scores->counts[--cut];
    *excess = reaching - length;
    return cut;
}

/* Numbers of prints that beat the cut, and that just reach it. */
typedef struct tally {
    size_t above, level;
} tally;

/* Gives each block the tally of those before it, and returns the total. */
static tally tally_blocks(const scoreboard *board, int cut, tally *before)
{
#pragma omp parallel for num_threads(board->threads)
    for (size_t block = 0; block < board->block_count; block++) {
        uint16_t above = 0, level = 0;
        for (size_t i = block * BLOCK_PRINTS, end = block_end(board, block); i < end; i++) {
            above += (board->scores[i] > cut) & (board->scores[i] < SCORE_LEVELS);
            level += board->scores[i] == cut;
        }
        before[block] = (tally){above, level};
    }
    tally total = {0};
    for (size_t block = 0; block < board->block_count; block++) {
        const tally own = before[block];
        before[block] = total;
        total = (tally){total.above + own.above, total.level + own.level};
    }
    return total;
}

/* False if the index is damaged. */
static bool gather_block(const scoreboard *board, size_t block, int cut, wh_shortlist_entry *above,
                         wh_shortlist_entry *level)
{
    const uint16_t *scores = board->scores;
    for (size_t i = block * BLOCK_PRINTS, end = block_end(board, block); i < end; i++) {
        if (scores[i] < cut || scores[i] >= SCORE_LEVELS)
            continue;
        wh_shortlist_entry *entry = scores[i] > cut ? above++ : level++;
        *entry = (wh_shortlist_entry){.number = i, .score = scores[i]};
        if (wh_index_print(board->index, i, &entry->print, NULL) != WHORL_OK)
            return false;
    }
    return true;
}

static whorl_status take_best(const scoreboard *board, const histogram *scores, size_t length,
                              wh_shortlist *list, whorl_error *error)
{
    tally *before = calloc(board->block_count + 1, sizeof *before);
    if (!before)
        return wh_fail_memory(error);
    size_t excess;
    const int cut = find_cut(scores, length, &excess);
    const tally total = tally_blocks(board, cut, before);
    list->entries = malloc((total.above + total.level + 1) * sizeof(wh_shortlist_entry));
    if (!list->entries) {
        free(before);
        return wh_fail_memory(error);
    }
    wh_shortlist_entry *ties = list->entries + total.above;
    bool sound = true;
#pragma omp parallel for schedule(guided) reduction(&& : sound) num_threads(board->threads)
    for (size_t block = 0; block < board->block_count; block++)
        sound = sound && gather_block(board, block, cut, list->entries + before[block].above,
                                      ties + before[block].level);
    free(before);
    if (!sound)
        return wh_fail_damaged_index(error);
    size_t taken = total.level;
    if (excess > 0)
        WH_TRY(wh_break_ties(board->cluster, ties, scores->counts[cut] - excess, &taken, error));
    list->count = total.above + taken;
    return WHORL_OK;
}

whorl_status wh_cut_shortlist(const whorl_searcher *searcher, const whorl_query *query,
                              uint16_t *scores, const whorl_search_options *options,
                              wh_shortlist *list, whorl_error *error)
{
    *list = (wh_shortlist){0};
    uint16_t *zeros = scores ? NULL : calloc(searcher->index->print_count + 1, sizeof *zeros);
    const scoreboard board = board_of(searcher, scores ? scores : zeros, options->threads);
    if (!board.scores)
        return wh_fail_memory(error);
    const wh_searcher_delta *changes = &searcher->delta;
    for (size_t i = 0; i < changes->tombstone_count; i++)
        board.scores[changes->tombstones[i]] = FILTERED_OUT;
    whorl_status status = apply_filters(&board, query, options, error);
    histogram found;
    if (status == WHORL_OK)
        status = count_scores(&board, &found, error);
    if (status == WHORL_OK) {
        list->searched =
            searcher->total_prints + changes->tombstone_count - found.counts[SCORE_LEVELS];
        status =
            take_best(&board, &found, wh_shortlist_size_for(query, list->searched, options).first,
                      list, error);
    }
    free(zeros);
    return status;
}

whorl_status wh_cut_further(const whorl_searcher *searcher, const wh_shortlist *first,
                            uint16_t *scores, size_t count, int threads, wh_shortlist *list,
                            whorl_error *error)
{
    *list = (wh_shortlist){.searched = first->searched};
    for (size_t i = 0; i < first->count; i++)
        scores[first->entries[i].number] = FILTERED_OUT;
    const scoreboard board = board_of(searcher, scores, threads);
    histogram found;
    WH_TRY(count_scores(&board, &found, error));
    return take_best(&board, &found, count, list, error);
}
