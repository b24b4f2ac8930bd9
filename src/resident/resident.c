/* Searches take turns, and the index is loaded anew after a change. */
#include "whorl/resident.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "gallery/gallery.h"

struct whorl_resident {
    whorl_resident_options options;
    pthread_mutex_t turn, info_lock;
    whorl_gallery *gallery;
    whorl_index *index;
    whorl_searcher *searcher;
    int64_t moment;
    whorl_resident_info info;
};

static void unload(whorl_resident *resident)
{
    whorl_searcher_free(resident->searcher);
    whorl_index_free(resident->index);
    resident->searcher = NULL;
    resident->index = NULL;
}

static whorl_status catch_up(whorl_resident *resident, whorl_error *error)
{
    const whorl_resident_options *options = &resident->options;
    wh_database *database = resident->gallery->database;
    wh_database_begin_read(database);
    const int64_t moment = wh_ask_integer(database, "SELECT sum(token >> 24) FROM index_parts");
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    if (resident->searcher && moment == resident->moment)
        return WHORL_OK;
    unload(resident);
    WH_TRY(whorl_gallery_index(resident->gallery, options->threads, &options->progress,
                               &resident->index, error));
    const whorl_searcher_options where = {options->device, options->gpu_memory, NULL};
    WH_TRY(whorl_searcher_create(resident->index, &where, &resident->searcher, error));
    resident->moment = moment;

    pthread_mutex_lock(&resident->info_lock);
    resident->info.prints = whorl_index_count(resident->index);
    snprintf(resident->info.device, sizeof resident->info.device, "%s",
             whorl_searcher_device_name(resident->searcher));
    resident->info.loads++;
    pthread_mutex_unlock(&resident->info_lock);
    return WHORL_OK;
}

whorl_status whorl_resident_open(const char *path, const whorl_resident_options *options,
                                 whorl_resident **resident, whorl_error *error)
{
    whorl_resident *made = *resident = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    if (options)
        made->options = *options;
    pthread_mutex_init(&made->turn, NULL);
    pthread_mutex_init(&made->info_lock, NULL);
    whorl_status status = whorl_gallery_open(path, WHORL_GALLERY_READ, &made->gallery, error);
    if (status == WHORL_OK)
        status = catch_up(made, error);
    made->options.progress = (whorl_progress){0};
    if (status != WHORL_OK) {
        whorl_resident_close(made);
        *resident = NULL;
    }
    return status;
}

void whorl_resident_close(whorl_resident *resident)
{
    if (!resident)
        return;
    unload(resident);
    whorl_gallery_close(resident->gallery);
    pthread_mutex_destroy(&resident->turn);
    pthread_mutex_destroy(&resident->info_lock);
    free(resident);
}

whorl_status whorl_resident_search(whorl_resident *resident, const whorl_query *query,
                                   const whorl_search_options *options,
                                   whorl_candidates **candidates, size_t *prints,
                                   whorl_error *error)
{
    *candidates = NULL;
    whorl_search_options settings = options ? *options : (whorl_search_options){0};
    settings.threads = resident->options.threads;
    settings.progress = (whorl_progress){0};
    settings.stage_seconds = NULL;
    pthread_mutex_lock(&resident->turn);
    whorl_status status = catch_up(resident, error);
    if (status == WHORL_OK)
        status = whorl_search_query(resident->searcher, query, &settings, candidates, error);
    pthread_mutex_lock(&resident->info_lock);
    resident->info.searches++;
    resident->info.batches++;
    if (prints)
        *prints = resident->info.prints;
    pthread_mutex_unlock(&resident->info_lock);
    pthread_mutex_unlock(&resident->turn);
    return status;
}

whorl_status whorl_resident_refresh(whorl_resident *resident, whorl_error *error)
{
    pthread_mutex_lock(&resident->turn);
    const whorl_status status = catch_up(resident, error);
    pthread_mutex_unlock(&resident->turn);
    return status;
}

void whorl_resident_describe(whorl_resident *resident, whorl_resident_info *info)
{
    pthread_mutex_lock(&resident->info_lock);
    *info = resident->info;
    pthread_mutex_unlock(&resident->info_lock);
}
