#include "search/filters.h"

#include <string.h>

#include "template/position.h"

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

/* False if the index is damaged. Names lie far apart in memory, so they are read only if need be.
 */
static bool filter_block(const wh_scoreboard *board, size_t block, const whorl_query *query,
                         const whorl_search_options *options)
{
    const whorl_index *index = board->index;
    size_t at = wh_index_segment_of(index, block * WH_BLOCK_PRINTS);
    for (size_t i = block * WH_BLOCK_PRINTS, end = wh_block_end(board, block); i < end; i++) {
        while (at + 1 < index->segment_count && index->starts[at + 1] <= i)
            at++;
        const wh_segment *segment = &index->segments[at];
        wh_indexed_print print = {.position = segment->entries[i - index->starts[at]].position};
        if (options->collection && !wh_segment_print(segment, i - index->starts[at], &print))
            return false;
        if (!wh_passes_filters(&print, query, options))
            board->scores[i] = WH_EXCLUDED;
    }
    return true;
}

whorl_status wh_apply_filters(const wh_scoreboard *board, const whorl_query *query,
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
