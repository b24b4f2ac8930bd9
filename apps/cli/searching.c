#include "searching.h"

#include "console.h"
#include "probes.h"

#define MEGABYTE ((size_t)1 << 20)

whorl_status searching_open(searching *ready, const arguments *args, whorl_error *error)
{
    *ready = (searching){.args = args};
    const char *path = args->operands[0];
    const whorl_progress progress = console_progress("Indexing");
    TRY(whorl_gallery_open(path, WHORL_GALLERY_READ, &ready->gallery, error));
    TRY(whorl_gallery_index(ready->gallery, args->threads, &progress, &ready->index, error));
    if (whorl_index_count(ready->index) == 0)
        return fail(error, WHORL_ERR_NOT_FOUND,
                    "%s: the gallery is empty; add prints with 'whorl enroll'", path);
    const whorl_searcher_options options = {.device = args->device,
                                            .gpu_memory = (size_t)args->gpu_memory * MEGABYTE};
    return whorl_searcher_create(ready->index, &options, &ready->searcher, error);
}

void searching_close(searching *ready)
{
    whorl_searcher_free(ready->searcher);
    whorl_index_free(ready->index);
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

whorl_status searching_find(const searching *ready, const whorl_template *features,
                            whorl_progress progress, whorl_candidates **candidates,
                            whorl_error *error)
{
    *candidates = NULL;
    const whorl_search_options options = search_options(ready->args, progress);
    whorl_query query;
    whorl_status status = query_prepare(features, ready->args, &query, error);
    if (status == WHORL_OK)
        status = whorl_search_query(ready->searcher, &query, &options, candidates, error);
    query_release(&query);
    return status;
}
