#include "search/shortlist.h"

#include <stdlib.h>
#include <string.h>

#include "search/distributed/ties.h"
#include "search/filters.h"
#include "search/refining.h"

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

/* Numbers of prints that beat the cut, and that just reach it. */
typedef struct tally {
    size_t above, level;
} tally;

/* Gives each block the tally of those before it. After the last comes the total. */
static void tally_blocks(const wh_scoreboard *board, wh_cut cut, tally *before)
{
    const uint16_t least = (uint16_t)cut.least, end = (uint16_t)cut.end;
#pragma omp parallel for num_threads(board->threads)
    for (size_t block = 0; block < board->block_count; block++) {
        uint16_t above = 0, level = 0;
        for (size_t i = block * WH_BLOCK_PRINTS, last = wh_block_end(board, block); i < last; i++) {
            above += (board->scores[i] > least) & (board->scores[i] < end);
            level += board->scores[i] == least;
        }
        before[block + 1] = (tally){above, level};
    }
    for (size_t block = 0; block < board->block_count; block++) {
        before[block + 1].above += before[block].above;
        before[block + 1].level += before[block].level;
    }
}

/* False if the index is damaged. */
static bool gather_block(const wh_scoreboard *board, size_t block, wh_cut cut,
                         wh_shortlist_entry *above, wh_shortlist_entry *level)
{
    const size_t end = wh_block_end(board, block);
    for (size_t i = block * WH_BLOCK_PRINTS; (i = wh_next_in_cut(board, cut, i, end)) < end; i++) {
        const int score = board->scores[i];
        wh_shortlist_entry *entry = score > cut.least ? above++ : level++;
        *entry = (wh_shortlist_entry){.number = i, .score = score};
        if (wh_index_print(board->index, i, &entry->print, NULL) != WHORL_OK)
            return false;
    }
    return true;
}

/* Adds to the list all that make the cut, and leaves in `*ties` how many at its end just do. */
static whorl_status gather(const wh_scoreboard *board, wh_cut cut, wh_shortlist *list, size_t *ties,
                           whorl_error *error)
{
    tally *before = calloc(board->block_count + 1, sizeof *before);
    if (!before)
        return wh_fail_memory(error);
    tally_blocks(board, cut, before);
    const tally total = before[board->block_count];
    wh_shortlist_entry *entries =
        realloc(list->entries, (list->count + total.above + total.level + 1) * sizeof *entries);
    if (!entries) {
        free(before);
        return wh_fail_memory(error);
    }
    list->entries = entries;
    entries += list->count;
    bool sound = true;
#pragma omp parallel for schedule(guided) reduction(&& : sound) num_threads(board->threads)
    for (size_t block = 0; block < board->block_count; block++)
        sound = sound && gather_block(board, block, cut, entries + before[block].above,
                                      entries + total.above + before[block].level);
    free(before);
    if (!sound)
        return wh_fail_damaged_index(error);
    list->count += total.above + total.level;
    *ties = total.level;
    return WHORL_OK;
}

/* Adds the best `length` prints of one basis to the list. */
static whorl_status take_best(const wh_scoreboard *board, const wh_histogram *scores,
                              wh_screen_basis basis, size_t length, wh_shortlist *list,
                              whorl_error *error)
{
    if (length == 0)
        return WHORL_OK;
    const wh_cut cut = wh_find_cut(scores, basis, length);
    size_t ties = 0;
    WH_TRY(gather(board, cut, list, &ties, error));
    if (cut.reaching == length)
        return WHORL_OK;
    list->count -= ties;
    WH_TRY(wh_break_ties(board->cluster, list->entries + list->count,
                         scores->counts[cut.least] - (cut.reaching - length), &ties, error));
    list->count += ties;
    return WHORL_OK;
}

/* Even an empty list has entries, which show that it has been cut. */
static whorl_status begin_list(wh_shortlist *list, whorl_error *error)
{
    *list = (wh_shortlist){.entries = malloc(sizeof *list->entries)};
    return list->entries ? WHORL_OK : wh_fail_memory(error);
}

/* `found` is the board's histogram, and stays so. */
static whorl_status take_round(const wh_scoreboard *board, const whorl_query *query,
                               wh_histogram *found, wh_screen_basis basis, wh_round_size size,
                               int threads, wh_shortlist *list, whorl_error *error)
{
    if (size.refined > size.matched) {
        WH_TRY(wh_refine_scores(board, query, wh_find_cut(found, basis, size.refined), threads,
                                error));
        WH_TRY(wh_count_scores(board, found, error));
    }
    return take_best(board, found, basis, size.matched, list, error);
}

static whorl_status cut_first(const whorl_searcher *searcher, const wh_scoreboard *board,
                              const whorl_query *query, const whorl_search_options *options,
                              wh_shortlist *list, whorl_error *error)
{
    for (size_t i = 0; i < searcher->delta.tombstone_count; i++)
        board->scores[searcher->delta.tombstones[i]] = WH_EXCLUDED;
    WH_TRY(wh_apply_filters(board, query, options, error));
    wh_histogram found;
    WH_TRY(wh_count_scores(board, &found, error));
    for (wh_screen_basis basis = 0; basis < WH_SCREEN_BASES; basis++) {
        const size_t count = wh_count_of_basis(&found, basis);
        list->searched += count;
        list->sizes[basis] = wh_shortlist_size_for(query, basis, count, options);
        WH_TRY(take_round(board, query, &found, basis, list->sizes[basis].first, options->threads,
                          list, error));
    }
    return WHORL_OK;
}

whorl_status wh_cut_shortlist(const whorl_searcher *searcher, const whorl_query *query,
                              uint16_t *scores, const whorl_search_options *options,
                              wh_shortlist *list, whorl_error *error)
{
    WH_TRY(begin_list(list, error));
    uint16_t *zeros = scores ? NULL : calloc(searcher->index->print_count + 1, sizeof *zeros);
    const wh_scoreboard board =
        wh_scoreboard_of(searcher, scores ? scores : zeros, options->threads);
    const whorl_status status = board.scores
                                    ? cut_first(searcher, &board, query, options, list, error)
                                    : wh_fail_memory(error);
    free(zeros);
    return status;
}

whorl_status wh_cut_further(const whorl_searcher *searcher, const whorl_query *query,
                            const wh_shortlist *first, uint16_t *scores, int threads,
                            wh_shortlist *list, whorl_error *error)
{
    WH_TRY(begin_list(list, error));
    list->searched = first->searched;
    for (size_t i = 0; i < first->count; i++)
        scores[first->entries[i].number] = WH_EXCLUDED;
    const wh_scoreboard board = wh_scoreboard_of(searcher, scores, threads);
    wh_histogram found;
    WH_TRY(wh_count_scores(&board, &found, error));
    for (wh_screen_basis basis = 0; basis < WH_SCREEN_BASES; basis++)
        WH_TRY(take_round(&board, query, &found, basis, first->sizes[basis].further, threads, list,
                          error));
    return WHORL_OK;
}
