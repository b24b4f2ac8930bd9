/* Gathering the index's parts as they all were at one moment, while others change the gallery. */
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/writer.h"
#include "gallery/index/part.h"
#include "index/index.h"
#include "os/durable.h"

enum {
    /* Writers wait while the last parts are built: this few, or any number in the last round. */
    FEW_PARTS = 4,
    MAX_ROUNDS = 5,
};

typedef struct part {
    wh_part_stamp stamp;
    whorl_index *index; /* NULL until there is one that fits the stamp */
    whorl_index_state file;
} part;

typedef struct gathering {
    whorl_gallery *gallery;
    wh_shard shard;
    int threads;
    part *parts; /* in order */
    size_t count;
} gathering;

static void release(gathering *all)
{
    for (size_t i = 0; i < all->count; i++)
        whorl_index_free(all->parts[i].index);
    free(all->parts);
    all->parts = NULL;
    all->count = 0;
}

/* In a transaction: lists the parts afresh, and keeps the indexes of those that are unchanged. */
static whorl_status list_parts(gathering *all, whorl_error *error)
{
    wh_database *database = all->gallery->database;
    sqlite3_stmt *rows = wh_part_query(database, all->shard, 0, INT64_MAX);
    wh_writer list = {0};
    for (part next = {0}; wh_part_next(database, rows, &next.stamp);)
        wh_write_bytes(&list, &next, sizeof next);
    whorl_bytes bytes;
    WH_TRY(wh_writer_finish(&list, &bytes, error));

    part *parts = (void *)bytes.data;
    const size_t count = bytes.size / sizeof *parts;
    for (size_t i = 0, old = 0; i < count; i++) {
        while (old < all->count && all->parts[old].stamp.part < parts[i].stamp.part)
            old++;
        if (old < all->count &&
            memcmp(&all->parts[old].stamp, &parts[i].stamp, sizeof(wh_part_stamp)) == 0) {
            parts[i] = all->parts[old];
            all->parts[old].index = NULL;
        }
    }
    release(all);
    all->parts = parts;
    all->count = count;
    return WHORL_OK;
}

/* In parallel, because every byte is checked. */
static whorl_status load_saved(gathering *all, whorl_error *error)
{
    wh_database *database = all->gallery->database;
    wh_database_begin_read(database);
    WH_TRY(wh_database_end(database, list_parts(all, error), error));
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(all->threads))
    for (size_t i = 0; i < all->count; i++)
        if (!all->parts[i].index)
            all->parts[i].file =
                wh_part_load(all->gallery, &all->parts[i].stamp, &all->parts[i].index);
    return WHORL_OK;
}

static size_t count_lacking(const gathering *all)
{
    size_t lacking = 0;
    for (size_t i = 0; i < all->count; i++)
        lacking += !all->parts[i].index;
    return lacking;
}

/* In a transaction. Another program may have built the part meanwhile. */
static whorl_status build_part(const gathering *all, part *lacking, whorl_error *error)
{
    wh_database *database = all->gallery->database;
    sqlite3_stmt *row =
        wh_part_query(database, all->shard, lacking->stamp.part, lacking->stamp.part);
    if (!wh_part_next(database, row, &lacking->stamp) ||
        wh_part_load(all->gallery, &lacking->stamp, &lacking->index) == WHORL_INDEX_CURRENT)
        return WHORL_OK;
    return wh_part_rebuild(all->gallery, &lacking->stamp, all->threads, &lacking->index, error);
}

/* Writers get a turn between the parts, so these may be of different moments. */
static whorl_status build_one_by_one(gathering *all, const whorl_progress *progress,
                                     whorl_error *error)
{
    wh_database *database = all->gallery->database;
    const uint64_t total = count_lacking(all);
    for (size_t i = 0, done = 0; i < all->count; i++) {
        if (all->parts[i].index)
            continue;
        wh_database_begin_read(database);
        WH_TRY(wh_database_end(database, build_part(all, &all->parts[i], error), error));
        WH_TRY(wh_progress(progress, ++done * WH_PART_PRINTS, total * WH_PART_PRINTS, error));
    }
    return WHORL_OK;
}

/* In a transaction: builds all that is lacking now, if that is at most `most` parts. */
static whorl_status build_missing(gathering *all, size_t most, whorl_error *error)
{
    WH_TRY(list_parts(all, error));
    if (count_lacking(all) > most)
        return WHORL_OK;
    for (size_t i = 0; i < all->count; i++)
        if (!all->parts[i].index)
            WH_TRY(build_part(all, &all->parts[i], error));
    return WHORL_OK;
}

static whorl_status gather(gathering *all, const whorl_progress *progress, whorl_error *error)
{
    wh_database *database = all->gallery->database;
    WH_TRY(load_saved(all, error));
    for (int round = 1; count_lacking(all) > 0; round++) {
        WH_TRY(build_one_by_one(all, progress, error));
        wh_database_begin_read(database);
        const size_t most = round < MAX_ROUNDS ? FEW_PARTS : SIZE_MAX;
        WH_TRY(wh_database_end(database, build_missing(all, most, error), error));
    }
    return WHORL_OK;
}

/* Collective: whether the ranks have all gathered the same moment. */
static whorl_status compare_moments(const gathering *all, const whorl_cluster *cluster, bool *same,
                                    whorl_error *error)
{
    uint64_t moment = all->count;
    for (size_t i = 0; i < all->count; i++)
        moment += (uint64_t)all->parts[i].stamp.token;
    wh_writer own = {0};
    wh_write_bytes(&own, &moment, sizeof moment);
    whorl_bytes seen;
    WH_TRY(wh_allgather(cluster, &own, &seen, error));
    *same = true;
    for (size_t at = 0; at < seen.size; at += sizeof moment)
        *same &= memcmp(seen.data + at, &moment, sizeof moment) == 0;
    whorl_bytes_free(&seen);
    return WHORL_OK;
}

/* If a writer came between the ranks, the first of them makes writers wait for another try. */
static whorl_status gather_together(gathering *all, const whorl_cluster *cluster,
                                    const whorl_progress *progress, whorl_error *error)
{
    wh_database *hold = NULL;
    whorl_status status = WHORL_OK;
    bool same = false;
    for (int round = 0; round < MAX_ROUNDS && status == WHORL_OK && !same; round++) {
        if (round == 1 && all->shard.rank == 0)
            hold = wh_database_hold_writers(all->gallery->database);
        status = gather(all, progress, error);
        if (status == WHORL_OK)
            status = compare_moments(all, cluster, &same, error);
    }
    wh_database_close(hold);
    if (status == WHORL_OK && !same)
        return wh_fail(error, WHORL_ERR_IO,
                       "%s: the hosts keep seeing different prints; check that they all see the "
                       "same gallery",
                       all->gallery->folder);
    return status;
}

whorl_status whorl_gallery_index(whorl_gallery *gallery, int threads,
                                 const whorl_progress *progress, whorl_index **index,
                                 whorl_error *error)
{
    return whorl_gallery_index_share(gallery, NULL, threads, progress, index, error);
}

whorl_status whorl_gallery_index_share(whorl_gallery *gallery, const whorl_cluster *cluster,
                                       int threads, const whorl_progress *progress,
                                       whorl_index **index, whorl_error *error)
{
    *index = NULL;
    WH_TRY(wh_cluster_check(cluster, error));
    gathering all = {.gallery = gallery, .shard = wh_shard_of(cluster), .threads = threads};
    wh_folder_tidy(wh_shard_path(gallery, all.shard).text);
    whorl_status status = gather_together(&all, cluster, progress, error);
    if (status == WHORL_OK)
        status = whorl_index_create(index, error);
    for (size_t i = 0; i < all.count && status == WHORL_OK; i++)
        status = wh_index_absorb(*index, &all.parts[i].index, error);
    release(&all);
    if (status != WHORL_OK) {
        whorl_index_free(*index);
        *index = NULL;
    }
    return status;
}

whorl_status wh_parts_visit(whorl_gallery *gallery, wh_shard shard, wh_part_visitor *visit,
                            void *user, whorl_error *error)
{
    gathering all = {.gallery = gallery, .shard = shard};
    const whorl_status status = load_saved(&all, error);
    for (size_t i = 0; i < all.count && status == WHORL_OK; i++)
        visit(user, wh_part_path(gallery, shard, all.parts[i].stamp.part).text, all.parts[i].file);
    release(&all);
    return status;
}
