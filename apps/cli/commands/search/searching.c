#include "cli/commands/search/searching.h"

#include "common/console.h"
#include "common/galleries.h"

static whorl_status open_gallery(searching *ready, const arguments *args, whorl_error *error)
{
    *ready = (searching){.args = args};
    return gallery_open_as_actor(args, WHORL_GALLERY_READ, &ready->gallery, error);
}

static whorl_status open_share(searching *ready, const whorl_cluster *cluster,
                               whorl_progress progress, whorl_error *error)
{
    const arguments *args = ready->args;
    TRY(whorl_gallery_index_share(ready->gallery, cluster, args->threads, &progress, &ready->index,
                                  error));
    const whorl_searcher_options options = {
        .device = args->device, .gpu_memory = megabytes(args->gpu_memory), .cluster = cluster};
    return whorl_searcher_create(ready->index, &options, &ready->searcher, error);
}

whorl_status searching_open(searching *ready, const arguments *args, whorl_error *error)
{
    TRY(open_gallery(ready, args, error));
    TRY(logbook_open(&ready->log, ready->gallery, args, error));
    if (args->crew)
        args->crew->order_opening(args->crew);
    TRY(open_share(ready, args->crew ? &args->crew->cluster : NULL, console_progress("Indexing"),
                   error));
    if (whorl_searcher_print_count(ready->searcher) == 0)
        return fail(error, WHORL_ERR_NOT_FOUND,
                    "%s: the gallery is empty; add prints with 'whorl enroll'", args->operands[0]);
    return WHORL_OK;
}

whorl_status searching_join(searching *ready, const arguments *args, const whorl_cluster *cluster,
                            whorl_error *error)
{
    TRY(open_gallery(ready, args, error));
    return open_share(ready, cluster, (whorl_progress){0}, error);
}

void searching_close(searching *ready)
{
    while (ready->ahead_taken < ready->ahead_count)
        whorl_candidates_free(ready->ahead[ready->ahead_taken++]);
    whorl_searcher_free(ready->searcher);
    whorl_index_free(ready->index);
    logbook_close(&ready->log);
    whorl_gallery_close(ready->gallery);
}

whorl_search_options search_options(const arguments *args, whorl_progress progress)
{
    return (whorl_search_options){
        .top = (size_t)args->top,
        .exhaustive = args->exhaustive,
        .threads = args->threads,
        .collection = args->collection,
        .positions = args->positions.count ? args->positions.items : NULL,
        .position_count = args->positions.count,
        .progress = progress,
    };
}

whorl_status query_for(const wanted *sought, whorl_query *query, whorl_error *error)
{
    TRY(whorl_query_create(sought->features, &sought->steering, query, error));
    query->position = sought->position;
    return WHORL_OK;
}

/* Exhaustive searches gain nothing from a batch, and would hold back its results for long. */
static whorl_status search_ahead(searching *ready, const probe *searched, whorl_progress progress,
                                 whorl_error *error)
{
    const size_t most = ready->args->exhaustive ? 1 : MAX_SEARCHED_AHEAD;
    crew *others = ready->args->crew;
    wanted sought[MAX_SEARCHED_AHEAD];
    whorl_query queries[MAX_SEARCHED_AHEAD] = {0};
    size_t count = 0;
    whorl_status status = WHORL_OK;
    for (; count < most && count < searched->waiting_count && status == WHORL_OK; count++) {
        const waiting_probe *next = &searched->waiting[count];
        sought[count] = (wanted){next->features, *next->steering, WHORL_POSITION_UNKNOWN};
        status = query_for(&sought[count], &queries[count], error);
    }
    if (status == WHORL_OK && others)
        status = others->order_search(others, sought, count, false, error);
    const whorl_search_options options = search_options(ready->args, progress);
    if (status == WHORL_OK)
        status = count == 1
                     ? whorl_search_query(ready->searcher, queries, &options, ready->ahead, error)
                     : whorl_search_batch(ready->searcher, queries, count, &options, ready->ahead,
                                          error);
    for (size_t i = 0; i < count; i++)
        whorl_query_free(&queries[i]);
    ready->ahead_taken = 0;
    ready->ahead_count = status == WHORL_OK ? count : 0;
    TRY(status);
    return logbook_searches(&ready->log, searched->waiting, count, &options, ready->ahead, error);
}

whorl_status searching_find(searching *ready, const probe *searched, whorl_progress progress,
                            whorl_candidates **candidates, whorl_error *error)
{
    *candidates = NULL;
    if (ready->ahead_taken == ready->ahead_count)
        TRY(search_ahead(ready, searched, progress, error));
    *candidates = ready->ahead[ready->ahead_taken++];
    return WHORL_OK;
}
