/* The index file: a cache that is used while its stamp fits the database. */
#include <assert.h>
#include <string.h>
#include <unistd.h>

#include "base/durable.h"
#include "gallery/indexing.h"
#include "gallery/sources.h"

enum {
    SAVE_RATIO = 64, /* the file is rewritten once it lacks one print in this many */
    MAX_ATTEMPTS = 5,
};

/* A moment in a gallery's life. Within a generation prints are only added. */
typedef struct moment {
    uint8_t identity[16];
    int64_t generation;
    int64_t last_print;
    wh_digest last_record; /* tells apart copies of a gallery that have since grown differently */
} moment;

static_assert(sizeof(moment) == sizeof(whorl_index_stamp), "a stamp is a moment");

/* This generation as it was when its newest print was at most `last_print`. */
static whorl_status read_moment(wh_database *database, int64_t last_print, moment *result,
                                whorl_error *error)
{
    *result = (moment){0};
    wh_database_begin_read(database);
    sqlite3_stmt *row =
        wh_query(database,
                 "SELECT identity, generation, prints.number, sha256 FROM gallery"
                 " LEFT JOIN prints"
                 " ON prints.number = (SELECT max(number) FROM prints WHERE number <= ?)"
                 " LEFT JOIN records ON record = records.number",
                 wh_integer(last_print));
    if (wh_next_row(database, row)) {
        wh_column_bytes(row, 0, result->identity, sizeof result->identity);
        result->generation = sqlite3_column_int64(row, 1);
        result->last_print = sqlite3_column_int64(row, 2);
        wh_column_bytes(row, 3, &result->last_record, sizeof result->last_record);
    }
    return wh_database_end(database, WHORL_OK, error);
}

/* Whether the prints of that moment are all still there, unchanged. */
static whorl_status check_moment(wh_database *database, const moment *then, bool *holds,
                                 whorl_error *error)
{
    moment now;
    WH_TRY(read_moment(database, then->last_print, &now, error));
    *holds = memcmp(then, &now, sizeof now) == 0;
    return WHORL_OK;
}

/* The members go by the latest moment that any has seen, as none has saved a later one. */
static whorl_status agree_on_moment(const whorl_cluster *cluster, moment *now, whorl_error *error)
{
    wh_writer own = {0};
    wh_write_bytes(&own, now, sizeof *now);
    whorl_bytes all;
    WH_TRY(wh_cluster_gather(cluster, &own, &all, error));
    const moment *seen = (const moment *)all.data;
    for (size_t i = 0; i < all.size / sizeof *seen; i++)
        if (i == 0 || seen[i].last_print > now->last_print)
            *now = seen[i];
    whorl_bytes_free(&all);
    return WHORL_OK;
}

/* Gives the saved index if it fits, and otherwise NULL. The caller frees it even on failure. */
static whorl_status load_saved(whorl_gallery *gallery, const whorl_cluster *cluster,
                               whorl_index **index, moment *saved, whorl_error *error)
{
    whorl_index_stamp stamp;
    bool fits = false;
    if (whorl_index_load(wh_share_path(gallery, cluster).text, index, &stamp, NULL) == WHORL_OK) {
        memcpy(saved, &stamp, sizeof *saved);
        WH_TRY(check_moment(gallery->database, saved, &fits, error));
    }
    if (!fits) {
        whorl_index_free(*index);
        *index = NULL;
        *saved = (moment){0};
    }
    return WHORL_OK;
}

/* A removal that came during the writing found no file to erase, so that is done here. */
static whorl_status save(whorl_gallery *gallery, const whorl_cluster *cluster,
                         const whorl_index *index, const moment *now, whorl_error *error)
{
    const wh_path path = wh_share_path(gallery, cluster);
    whorl_index_stamp stamp;
    memcpy(&stamp, now, sizeof stamp);
    const whorl_status written = whorl_index_save(index, &stamp, path.text, error);

    bool holds = false;
    const whorl_status checked = check_moment(gallery->database, now, &holds, error);
    if (!holds) {
        unlink(path.text);
        return checked;
    }
    /* A reader can do without the file: its gallery may be on a full or read-only disk. */
    return gallery->writable ? written : WHORL_OK;
}

/* `settled` is false if a removal came in between, and the index must be made again. */
static whorl_status catch_up(whorl_gallery *gallery, const whorl_cluster *cluster, int threads,
                             const whorl_progress *progress, whorl_index **index, bool *settled,
                             whorl_error *error)
{
    moment saved;
    WH_TRY(load_saved(gallery, cluster, index, &saved, error));
    const bool fresh = !*index;
    if (fresh)
        WH_TRY(whorl_index_create(index, error));
    const size_t saved_count = whorl_index_count(*index);

    moment now;
    WH_TRY(read_moment(gallery->database, INT64_MAX, &now, error));
    WH_TRY(agree_on_moment(cluster, &now, error));
    WH_TRY(wh_index_prints(gallery, cluster, *index, saved.last_print, now.last_print, threads,
                           progress, error));
    WH_TRY(check_moment(gallery->database, &now, settled, error));
    bool unsettled = !*settled || (!fresh && saved.generation != now.generation);
    WH_TRY(wh_cluster_any(cluster, &unsettled, error));
    *settled = !unsettled;

    const size_t added = whorl_index_count(*index) - saved_count;
    const bool worth_saving = fresh || added * SAVE_RATIO > saved_count;
    return *settled && worth_saving ? save(gallery, cluster, *index, &now, error) : WHORL_OK;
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
    wh_folder_tidy(gallery->folder);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        bool settled = false;
        const whorl_status status =
            catch_up(gallery, cluster, threads, progress, index, &settled, error);
        if (status == WHORL_OK && settled)
            return WHORL_OK;
        whorl_index_free(*index);
        *index = NULL;
        WH_TRY(status);
    }
    return wh_fail(error, WHORL_ERR_IO,
                   "%s: prints keep being removed while the index is built; try again later%s",
                   gallery->folder,
                   cluster ? ", and check that every host sees the same gallery" : "");
}

whorl_status wh_gallery_index_state(whorl_gallery *gallery, whorl_index_state *state,
                                    whorl_error *error)
{
    *state = WHORL_INDEX_MISSING;
    if (access(wh_gallery_path(gallery, WH_INDEX_FILE).text, F_OK) != 0)
        return WHORL_OK;
    whorl_index *index = NULL;
    moment saved;
    const whorl_status status = load_saved(gallery, NULL, &index, &saved, error);
    const bool fits = index != NULL;
    whorl_index_free(index);
    WH_TRY(status);

    moment now;
    WH_TRY(read_moment(gallery->database, INT64_MAX, &now, error));
    if (!fits)
        *state = WHORL_INDEX_STALE;
    else
        *state = saved.last_print < now.last_print ? WHORL_INDEX_BEHIND : WHORL_INDEX_CURRENT;
    return WHORL_OK;
}
