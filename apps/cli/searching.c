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

whorl_status searching_find(const searching *ready, const whorl_template *features,
                            whorl_progress progress, whorl_candidates **candidates,
                            whorl_error *error)
{
    const arguments *args = ready->args;
    const whorl_search_options options = {
        .top = (size_t)args->top,
        .exhaustive = args->exhaustive,
        .threads = args->threads,
        .collection = args->collection,
        .positions = args->positions.count ? args->positions.items : NULL,
        .position_count = args->positions.count,
        .progress = progress,
    };
    *candidates = NULL;
    whorl_probe *prepared;
    TRY(probe_prepare(features, args, &prepared, error));
    const whorl_status status =
        whorl_search(ready->searcher, prepared, &options, candidates, error);
    whorl_probe_free(prepared);
    return status;
}
