/* Searching for one query, or for a batch in whichever way suits the searcher. */

#include "base/cpu.h"
#include "base/numeric.h"
#include "search/batch.h"
#include "search/ranking.h"
#include "search/screening.h"

enum {
    /* Up to here one search is too short to keep every core busy. */
    MAX_PRINTS_SIDE_BY_SIDE = 100000,
    QUERIES_PER_THREAD = 4, /* between two reports of progress */
};

whorl_status whorl_search_query(const whorl_searcher *searcher, const whorl_query *query,
                                const whorl_search_options *options, whorl_candidates **candidates,
                                whorl_error *error)
{
    *candidates = NULL;
    const whorl_search_options settings = options ? *options : (whorl_search_options){0};
    uint16_t *screened;
    whorl_status status = wh_screen_queries(searcher, query, 1, &settings, &screened, error);
    if (status == WHORL_OK)
        status = wh_rank_screened(searcher, query, 1, &screened, &settings, candidates, error);
    wh_searcher_return_scores(searcher, screened);
    return status;
}

whorl_status whorl_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          const whorl_search_options *options, whorl_candidates **candidates,
                          whorl_error *error)
{
    return whorl_search_query(searcher, &(whorl_query){.probe = probe}, options, candidates, error);
}

static whorl_status search_side_by_side(const wh_batch *work, size_t from, size_t to,
                                        whorl_error *error)
{
    whorl_search_options alone = work->options;
    alone.threads = 1;
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(work->options.threads))
    for (size_t i = from; i < to; i++) {
        whorl_error cause;
        if (whorl_search_query(work->searcher, &work->queries[i], &alone, &work->lists[i],
                               &cause) != WHORL_OK) {
#pragma omp critical
            failure = cause;
        }
    }
    return wh_pass_on(&failure, error);
}

static whorl_status search_on_cpu(const wh_batch *work, whorl_error *error)
{
    const int cores = wh_thread_count(work->options.threads);
    const bool small = work->searcher->index->print_count <= MAX_PRINTS_SIDE_BY_SIDE;
    for (size_t from = 0, to; from < work->count; from = to) {
        const bool side_by_side = small && work->count - from >= (size_t)cores;
        to = wh_min_size(from + (side_by_side ? (size_t)cores * QUERIES_PER_THREAD : 1),
                         work->count);
        if (side_by_side)
            WH_TRY(search_side_by_side(work, from, to, error));
        else
            WH_TRY(whorl_search_query(work->searcher, &work->queries[from], &work->options,
                                      &work->lists[from], error));
        WH_TRY(wh_report(&work->progress, to, work->count, error));
    }
    return WHORL_OK;
}

static whorl_status search_all(const wh_batch *work, whorl_error *error)
{
    const whorl_searcher *searcher = work->searcher;
    if (searcher->cluster || searcher->backend.streamed_bytes)
        return wh_search_in_groups(work, error);
    return searcher->on_gpu ? wh_search_by_turns(work, error) : search_on_cpu(work, error);
}

whorl_status whorl_search_batch(const whorl_searcher *searcher, const whorl_query *queries,
                                size_t count, const whorl_search_options *options,
                                whorl_candidates **lists, whorl_error *error)
{
    wh_batch work = {.searcher = searcher, .queries = queries, .count = count, .lists = lists};
    if (options)
        work.options = *options;
    work.progress = work.options.progress;
    work.options.progress = (whorl_progress){0};
    for (size_t i = 0; i < count; i++)
        lists[i] = NULL;
    const whorl_status status = search_all(&work, error);
    for (size_t i = 0; i < count && status != WHORL_OK; i++) {
        whorl_candidates_free(lists[i]);
        lists[i] = NULL;
    }
    return status;
}
