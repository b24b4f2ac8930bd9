/* Searching for one query, or for a batch. */
#include <stdlib.h>

#include "search/scheduler.h"

static whorl_status search_all(wh_batch *batch, const whorl_query *queries,
                               whorl_candidates **lists, whorl_error *error)
{
    for (size_t i = 0; i < batch->count; i++)
        lists[i] = NULL;
    batch->searches = calloc(batch->count + 1, sizeof *batch->searches);
    if (!batch->searches)
        return wh_fail_memory(error);
    for (size_t i = 0; i < batch->count; i++)
        batch->searches[i].query = &queries[i];
    const whorl_status status = wh_schedule(batch, error);
    for (size_t i = 0; i < batch->count; i++) {
        whorl_candidates *found = wh_ranking_end(&batch->searches[i]);
        if (status == WHORL_OK)
            lists[i] = found;
        else
            whorl_candidates_free(found);
    }
    free(batch->searches);
    return status;
}

whorl_status whorl_search_query(const whorl_searcher *searcher, const whorl_query *query,
                                const whorl_search_options *options, whorl_candidates **candidates,
                                whorl_error *error)
{
    wh_batch one = {searcher, .count = 1,
                    .options = options ? *options : (whorl_search_options){0}};
    return search_all(&one, query, candidates, error);
}

whorl_status whorl_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          const whorl_search_options *options, whorl_candidates **candidates,
                          whorl_error *error)
{
    return whorl_search_query(searcher, &(whorl_query){.probe = probe}, options, candidates, error);
}

whorl_status whorl_search_batch(const whorl_searcher *searcher, const whorl_query *queries,
                                size_t count, const whorl_search_options *options,
                                whorl_candidates **lists, whorl_error *error)
{
    wh_batch batch = {searcher, .count = count,
                      .options = options ? *options : (whorl_search_options){0}};
    batch.progress = batch.options.progress;
    batch.options.progress = (whorl_progress){0};
    return search_all(&batch, queries, lists, error);
}
