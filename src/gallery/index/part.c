#include "gallery/index/part.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gallery/index/rows.h"
#include "os/durable.h"
#include "os/folder.h"

static_assert(sizeof(wh_part_stamp) <= sizeof(whorl_index_stamp), "a file holds a part's stamp");

wh_path wh_part_path(const whorl_gallery *gallery, wh_shard shard, int64_t part)
{
    wh_path path = wh_shard_path(gallery, shard);
    const size_t length = strlen(path.text);
    snprintf(path.text + length, sizeof path.text - length, "/%06" PRId64, part);
    return path;
}

/* The shift keeps the sum of the tokens from overflowing. */
sqlite3_stmt *wh_part_query(wh_database *database, wh_shard shard, int64_t first, int64_t last)
{
    return wh_query(database,
                    "SELECT identity, part / ?2, sum(token >> 16), ?1, ?2 FROM gallery, index_parts"
                    " WHERE part >= ?3 * ?2 AND part < (?4 + 1) * ?2 GROUP BY 2 ORDER BY 2",
                    wh_integer(shard.rank), wh_integer(shard.size), wh_integer(first),
                    wh_integer(last));
}

bool wh_part_next(wh_database *database, sqlite3_stmt *rows, wh_part_stamp *stamp)
{
    if (!wh_next_row(database, rows))
        return false;
    wh_column_bytes(rows, 0, stamp->identity, sizeof stamp->identity);
    stamp->part = sqlite3_column_int64(rows, 1);
    stamp->token = sqlite3_column_int64(rows, 2);
    stamp->shard = (wh_shard){sqlite3_column_int(rows, 3), sqlite3_column_int(rows, 4)};
    return true;
}

whorl_index_state wh_part_load(const whorl_gallery *gallery, const wh_part_stamp *stamp,
                               whorl_index **index)
{
    whorl_index_stamp saved;
    const whorl_status status = whorl_index_load(
        wh_part_path(gallery, stamp->shard, stamp->part).text, index, &saved, NULL);
    if (status == WHORL_OK && memcmp(&saved, stamp, sizeof *stamp) == 0)
        return WHORL_INDEX_CURRENT;
    whorl_index_free(*index);
    *index = NULL;
    if (status == WHORL_ERR_NOT_FOUND)
        return WHORL_INDEX_MISSING;
    return status == WHORL_OK || status == WHORL_ERR_VERSION ? WHORL_INDEX_BEHIND
                                                             : WHORL_INDEX_DAMAGED;
}

static whorl_status save(const whorl_gallery *gallery, const wh_part_stamp *stamp,
                         const whorl_index *index, whorl_error *error)
{
    whorl_index_stamp saved = {0};
    memcpy(&saved, stamp, sizeof *stamp);
    WH_TRY(wh_folder_create_private(wh_shard_path(gallery, stamp->shard).text, error));
    return whorl_index_save(index, &saved, wh_part_path(gallery, stamp->shard, stamp->part).text,
                            error);
}

whorl_status wh_part_rebuild(whorl_gallery *gallery, const wh_part_stamp *stamp, int threads,
                             whorl_index **index, whorl_error *error)
{
    const int64_t span = (int64_t)WH_PART_PRINTS * stamp->shard.size;
    const int64_t first = stamp->part * span;
    WH_TRY(whorl_index_create(index, error));
    WH_TRY(wh_index_prints(gallery, stamp->shard, *index, first - 1, first + span - 1, threads,
                           error));

    /* A reader's gallery may be on a full or read-only disk, and a sweep may take the file away. */
    const whorl_status saved = save(gallery, stamp, *index, error);
    if (saved != WHORL_OK)
        return gallery->writable && saved != WHORL_ERR_NOT_FOUND ? saved : WHORL_OK;

    /* The file's pages are shared between programs, and the system can drop them. */
    whorl_index *mapped;
    if (wh_part_load(gallery, stamp, &mapped) == WHORL_INDEX_CURRENT) {
        whorl_index_free(*index);
        *index = mapped;
    }
    return WHORL_OK;
}

static whorl_status sweep_shard(void *user, const char *name, whorl_error *error)
{
    const whorl_gallery *gallery = user;
    wh_shard shard;
    if (!wh_shard_parse(name, &shard))
        return WHORL_OK;
    sqlite3_stmt *parts =
        wh_query(gallery->database, "SELECT DISTINCT part / ? FROM index_parts WHERE doomed",
                 wh_integer(shard.size));
    while (wh_next_row(gallery->database, parts)) {
        const wh_path path = wh_part_path(gallery, shard, sqlite3_column_int64(parts, 0));
        WH_TRY(wh_folder_erase(wh_shard_path(gallery, shard).text, wh_file_name(path.text), error));
    }
    return WHORL_OK;
}

whorl_status wh_parts_sweep(whorl_gallery *gallery, whorl_error *error)
{
    if (!wh_ask_integer(gallery->database, "SELECT 1 FROM index_parts WHERE doomed"))
        return WHORL_OK;
    WH_TRY(wh_folder_list(gallery->folder, sweep_shard, gallery, error));
    wh_run_script(gallery->database, "UPDATE index_parts SET doomed = 0 WHERE doomed");
    return WHORL_OK;
}
