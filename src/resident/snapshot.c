#include "resident/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "base/writer.h"
#include "os/folder.h"

enum {
    /* Writers wait for this many parts at first. Each round takes one more, so it must end. */
    FEW_PARTS = 4
};

/* In a transaction. The caller frees the stamps. */
static whorl_status read_stamps(wh_database *database, wh_part_stamp **stamps, size_t *count,
                                whorl_error *error)
{
    sqlite3_stmt *rows = wh_part_query(database, wh_shard_of(NULL), 0, INT64_MAX);
    wh_writer list = {0};
    for (wh_part_stamp next = {0}; wh_part_next(database, rows, &next);)
        wh_write_bytes(&list, &next, sizeof next);
    whorl_bytes bytes;
    WH_TRY(wh_writer_finish(&list, &bytes, error));
    *stamps = (void *)bytes.data;
    *count = bytes.size / sizeof **stamps;
    return wh_database_healthy(database) ? WHORL_OK : WHORL_ERR_IO;
}

static wh_file_id identify_file(const whorl_gallery *gallery)
{
    const wh_path path = wh_gallery_path(gallery, WH_DATABASE_FILE);
    return wh_file_identify(path.text);
}

/* The stamps are read first: a part that changes meanwhile is then compared, at worst in vain. */
static whorl_status load(wh_snapshot *snapshot, const char *path, const whorl_progress *progress,
                         whorl_error *error)
{
    WH_TRY(whorl_gallery_open(path, WHORL_GALLERY_READ, &snapshot->gallery, error));
    snapshot->file = identify_file(snapshot->gallery);
    wh_database *database = snapshot->gallery->database;
    wh_database_begin_read(database);
    WH_TRY(wh_database_end(
        database, read_stamps(database, &snapshot->stamps, &snapshot->stamp_count, error), error));
    whorl_index *index;
    WH_TRY(whorl_gallery_index(snapshot->gallery, snapshot->threads, progress, &index, error));
    snapshot->prints = wh_index_delta_of(index);
    return WHORL_OK;
}

whorl_status wh_snapshot_load(const char *path, int threads, const whorl_progress *progress,
                              wh_snapshot **snapshot, whorl_error *error)
{
    *snapshot = calloc(1, sizeof **snapshot);
    if (!*snapshot)
        return wh_fail_memory(error);
    (*snapshot)->threads = threads;
    const whorl_status status = load(*snapshot, path, progress, error);
    if (status != WHORL_OK) {
        wh_snapshot_free(*snapshot);
        *snapshot = NULL;
    }
    return status;
}

void wh_snapshot_free(wh_snapshot *snapshot)
{
    if (!snapshot)
        return;
    wh_index_delta_release(&snapshot->prints);
    whorl_gallery_close(snapshot->gallery);
    free(snapshot->stamps);
    free(snapshot);
}

typedef struct follow_state {
    size_t most_changes, most_parts;
    wh_following outcome;
    bool behind; /* the round left parts for the next */
} follow_state;

/* A gallery only ever gains parts, at the end. */
static bool continues(const wh_snapshot *snapshot, const wh_part_stamp *stamps, size_t count)
{
    for (size_t i = 0; i < snapshot->stamp_count; i++)
        if (i == count || stamps[i].part != snapshot->stamps[i].part)
            return false;
    return true;
}

static whorl_status update_parts(wh_snapshot *snapshot, const wh_part_stamp *stamps, size_t count,
                                 follow_state *work, whorl_error *error)
{
    wh_part_stamp *known = realloc(snapshot->stamps, (count + 1) * sizeof *known);
    if (!known)
        return wh_fail_memory(error);
    snapshot->stamps = known;
    for (size_t i = 0, updated = 0; i < count; i++) {
        if (i < snapshot->stamp_count && memcmp(&known[i], &stamps[i], sizeof *known) == 0)
            continue;
        const bool outgrown = wh_index_delta_changes(&snapshot->prints) > work->most_changes;
        work->outcome = outgrown ? WH_OUTGROWN : WH_UPDATED;
        work->behind = !outgrown && updated++ == work->most_parts;
        if (outgrown || work->behind)
            break;
        WH_TRY(wh_index_delta_update(&snapshot->prints, snapshot->gallery, stamps[i].part,
                                     snapshot->threads, error));
        known[i] = stamps[i];
        snapshot->stamp_count += i == snapshot->stamp_count;
    }
    return WHORL_OK;
}

/* In a transaction. */
static whorl_status follow_round(wh_snapshot *snapshot, follow_state *work, whorl_error *error)
{
    wh_database *database = snapshot->gallery->database;
    const int64_t version = wh_ask_integer(database, "PRAGMA data_version");
    work->behind = false;
    if (snapshot->followed && version == snapshot->data_version)
        return WHORL_OK;

    wh_part_stamp *stamps = NULL;
    size_t count;
    whorl_status status = read_stamps(database, &stamps, &count, error);
    if (status == WHORL_OK && continues(snapshot, stamps, count))
        status = update_parts(snapshot, stamps, count, work, error);
    else
        work->outcome = WH_FOREIGN;
    free(stamps);
    snapshot->data_version = version;
    snapshot->followed = status == WHORL_OK && !work->behind &&
                         (work->outcome == WH_UNCHANGED || work->outcome == WH_UPDATED);
    return status;
}

whorl_status wh_snapshot_follow(wh_snapshot *snapshot, size_t most_changes, wh_following *outcome,
                                whorl_error *error)
{
    const wh_file_id file = identify_file(snapshot->gallery);
    *outcome = WH_FOREIGN;
    if (file.device != snapshot->file.device || file.number != snapshot->file.number)
        return WHORL_OK;

    wh_database *database = snapshot->gallery->database;
    follow_state work = {most_changes, FEW_PARTS, WH_UNCHANGED, true};
    for (; work.behind; work.most_parts++) {
        wh_database_begin_read(database);
        WH_TRY(wh_database_end(database, follow_round(snapshot, &work, error), error));
    }
    /* The next commit would discard the pages just read, so they need not stay in memory. */
    if (work.outcome == WH_UPDATED)
        wh_database_shrink(database);
    *outcome = work.outcome;
    return WHORL_OK;
}
