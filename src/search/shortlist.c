#include "search/shortlist.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

enum {
    /* The list grows with the root of the gallery: a mate's rank does too, for most probes. */
    MIN_LENGTH = 1000,
    LENGTH_PER_ROOT = 2,
    LENGTH_PER_CANDIDATE = 8,

    FILTERED_OUT = UINT16_MAX,
    SCORE_LEVELS = WH_MAX_PANELS * WH_LANES * (UINT8_MAX >> WH_VOTE_SHIFT) + 1,
};

int wh_compare_contenders(const void *first, const void *second)
{
    const wh_contender *a = first;
    const wh_contender *b = second;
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

static size_t list_length(size_t print_count, const whorl_search_options *options)
{
    const double length = fmax(fmax(MIN_LENGTH, LENGTH_PER_ROOT * sqrt((double)print_count)),
                               LENGTH_PER_CANDIDATE * (double)options->top);
    return options->exhaustive || length >= (double)print_count ? print_count : (size_t)length;
}

bool wh_passes_filters(const wh_indexed_print *print, const whorl_query *query,
                       const whorl_search_options *options)
{
    const bool own = query->position != WHORL_POSITION_UNKNOWN;
    const int *positions = own ? &query->position : options->positions;
    const size_t count = own ? 1 : options->position_count;
    bool position_fits = count == 0 || print->position == WHORL_POSITION_UNKNOWN;
    for (size_t i = 0; i < count; i++)
        position_fits |= print->position == positions[i] || positions[i] == WHORL_POSITION_UNKNOWN;
    return position_fits &&
           (!options->collection || strcmp(print->collection, options->collection) == 0);
}

static whorl_status apply_filters(const whorl_index *index, const whorl_query *query,
                                  const whorl_search_options *options, uint16_t *scores,
                                  size_t *passed, whorl_error *error)
{
    *passed = index->print_count;
    if (!options->collection && options->position_count == 0 &&
        query->position == WHORL_POSITION_UNKNOWN)
        return WHORL_OK;
    for (size_t i = 0; i < index->print_count; i++) {
        wh_indexed_print print;
        WH_TRY(wh_index_print(index, i, &print, error));
        if (!wh_passes_filters(&print, query, options)) {
            scores[i] = FILTERED_OUT;
            --*passed;
        }
    }
    return WHORL_OK;
}

/* The highest score that `length` prints reach, and how many do. */
static int find_cut(const uint16_t *scores, size_t print_count, size_t length, size_t *reaching)
{
    uint32_t histogram[SCORE_LEVELS + 1] = {0};
    for (size_t i = 0; i < print_count; i++)
        histogram[wh_min(scores[i], SCORE_LEVELS)]++;
    int cut = SCORE_LEVELS;
    for (*reaching = 0; cut > 0 && *reaching < length;)
        *reaching += histogram[--cut];
    return cut;
}

static whorl_status take_best(const whorl_index *index, const uint16_t *scores, size_t length,
                              wh_shortlist *list, whorl_error *error)
{
    size_t reaching;
    const int cut = find_cut(scores, index->print_count, length, &reaching);
    list->contenders = calloc(reaching + 1, sizeof(wh_contender));
    if (!list->contenders)
        return wh_fail_memory(error);
    for (size_t i = 0; i < index->print_count; i++) {
        if (scores[i] < cut || scores[i] >= SCORE_LEVELS)
            continue;
        wh_contender *contender = &list->contenders[list->count++];
        *contender = (wh_contender){.number = i, .score = scores[i]};
        WH_TRY(wh_index_print(index, i, &contender->print, error));
    }
    if (list->count > length) {
        qsort(list->contenders, list->count, sizeof(wh_contender), wh_compare_contenders);
        list->count = length;
    }
    return WHORL_OK;
}

/* A print screens as well as it does the better way round. */
static whorl_status screen(const whorl_searcher *searcher, const whorl_query *query, int threads,
                           uint16_t *scores, whorl_error *error)
{
    WH_TRY(wh_searcher_screen(searcher, query->probe, threads, scores, error));
    if (!query->reversed)
        return WHORL_OK;
    const size_t count = searcher->index->print_count;
    uint16_t *reversed = calloc(count + 1, sizeof *reversed);
    if (!reversed)
        return wh_fail_memory(error);
    const whorl_status status =
        wh_searcher_screen(searcher, query->reversed, threads, reversed, error);
    for (size_t i = 0; i < count; i++)
        scores[i] = (uint16_t)wh_max(scores[i], reversed[i]);
    free(reversed);
    return status;
}

whorl_status wh_draw_shortlist(const whorl_searcher *searcher, const whorl_query *query,
                               const whorl_search_options *options, wh_shortlist *list,
                               whorl_error *error)
{
    const whorl_index *index = searcher->index;
    const size_t length = list_length(index->print_count, options);
    *list = (wh_shortlist){0};
    uint16_t *scores = calloc(index->print_count + 1, sizeof *scores);
    whorl_status status = scores ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK && length < index->print_count)
        status = screen(searcher, query, options->threads, scores, error);
    if (status == WHORL_OK)
        status = apply_filters(index, query, options, scores, &list->searched, error);
    if (status == WHORL_OK)
        status = take_best(index, scores, length, list, error);
    free(scores);
    return status;
}
