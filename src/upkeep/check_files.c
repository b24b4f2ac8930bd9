/* Checking the files beside the database. A writer may add or erase one at any time, so whatever
 * looks wrong is looked at again inside a transaction. */
#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "gallery/index/part.h"
#include "gallery/sources.h"
#include "os/durable.h"
#include "os/folder.h"
#include "upkeep/upkeep.h"

static whorl_status verify_source(const whorl_gallery *gallery, const wh_digest *digest,
                                  whorl_error *error)
{
    whorl_bytes bytes;
    WH_TRY(wh_source_load(gallery, digest, &bytes, error));
    whorl_bytes_free(&bytes);
    return WHORL_OK;
}

static whorl_status look_again(const wh_upkeep *work, const wh_digest *digest, whorl_error *error)
{
    wh_database *database = work->database;
    wh_database_begin_read(database);
    whorl_error cause;
    if (wh_source_is_kept(database, digest) &&
        verify_source(work->gallery, digest, &cause) != WHORL_OK) {
        sqlite3_stmt *owner =
            wh_query(database,
                     "SELECT id FROM records JOIN people ON person = people.number"
                     " WHERE sha256 = ? AND source_kept",
                     wh_digest_value(digest));
        whorl_error named = cause;
        if (wh_next_row(database, owner))
            wh_describe(&named, cause.status, "%s; enrolling the file again for '%s' restores it",
                        cause.message, sqlite3_column_text(owner, 0));
        wh_upkeep_fault(work, "source", wh_source_path(work->gallery, digest).text, &named);
    }
    return wh_database_end(database, WHORL_OK, error);
}

whorl_status wh_check_sources(const wh_upkeep *work, whorl_error *error)
{
    wh_source_page page = {0};
    do {
        wh_database_begin_read(work->database);
        wh_source_page_next(work->database, &page);
        WH_TRY(wh_database_end(work->database, WHORL_OK, error));
        bool sound[WH_PAGE_SOURCES];
#pragma omp parallel for schedule(dynamic) num_threads(work->options.threads)
        for (size_t i = 0; i < page.count; i++)
            sound[i] = verify_source(work->gallery, &page.digests[i], NULL) == WHORL_OK;
        for (size_t i = 0; i < page.count; i++)
            if (!sound[i])
                WH_TRY(look_again(work, &page.digests[i], error));
        work->totals->source_files += page.count;
        WH_TRY(wh_source_page_progress(&page, &work->options.progress, error));
    } while (page.count);
    return WHORL_OK;
}

static bool is_database_file(const char *name, const char *database)
{
    static const char *const ENDINGS[] = {"", "-journal", "-wal", "-shm"};
    const size_t length = strlen(database);
    for (size_t i = 0; i < WH_COUNT(ENDINGS); i++)
        if (strncmp(name, database, length) == 0 && strcmp(name + length, ENDINGS[i]) == 0)
            return true;
    return false;
}

/* In a transaction. A loose source is one that the next change will keep or erase. */
static bool belongs(const wh_upkeep *work, const char *path, const char *below)
{
    if (is_database_file(below, WH_DATABASE_FILE) || is_database_file(below, WH_AUDIT_FILE) ||
        is_database_file(below, WH_ACCOUNTS_FILE) || strcmp(below, WH_HEAD_FILE) == 0)
        return true;

    wh_database *database = work->database;
    const char *name = wh_file_name(path);
    const size_t inside = strlen(work->gallery->folder) + 1;
    wh_digest digest;
    if (wh_digest_parse(name, &digest))
        return strcmp(below, wh_source_path(work->gallery, &digest).text + inside) == 0 &&
               (wh_source_is_kept(database, &digest) ||
                wh_ask(database, "SELECT 1 FROM loose_sources WHERE sha256 = ?",
                       wh_digest_value(&digest)));
    const int64_t part = strtoll(name, NULL, 10);
    wh_shard shard;
    wh_part_stamp stamp;
    return wh_shard_parse(below, &shard) &&
           strcmp(below, wh_part_path(work->gallery, shard, part).text + inside) == 0 &&
           wh_part_next(database, wh_part_query(database, shard, part, part), &stamp);
}

typedef struct stray_scan {
    const wh_upkeep *work;
    whorl_error failure;
} stray_scan;

static bool is_finished(const char *name)
{
    return !wh_is_unfinished_file(name);
}

static void visit_file(void *user, const char *path, const char *below)
{
    stray_scan *scan = user;
    const wh_upkeep *work = scan->work;
    if (!below || scan->failure.status != WHORL_OK)
        return;
    wh_database_begin_read(work->database);
    if (!belongs(work, path, below) && wh_database_healthy(work->database) && wh_path_exists(path))
        wh_upkeep_damage(work, "stray", path,
                         "no part of the gallery, so removals and backups pass it over");
    scan->failure.status = wh_database_end(work->database, WHORL_OK, &scan->failure);
}

whorl_status wh_check_strays(const wh_upkeep *work, whorl_error *error)
{
    stray_scan scan = {.work = work};
    WH_TRY(wh_walk(work->gallery->folder, &(wh_walker){is_finished, visit_file, &scan}, error));
    return wh_error_propagate(&scan.failure, error);
}

static void visit_part(void *work, const char *path, whorl_index_state state)
{
    if (state == WHORL_INDEX_DAMAGED)
        wh_upkeep_damage(work, "index", path, "damaged; the next search rebuilds it");
}

static whorl_status check_shard(void *user, const char *name, whorl_error *error)
{
    const wh_upkeep *work = user;
    wh_shard shard;
    return wh_shard_parse(name, &shard)
               ? wh_parts_visit(work->gallery, shard, visit_part, user, error)
               : WHORL_OK;
}

whorl_status wh_check_index(const wh_upkeep *work, whorl_error *error)
{
    return wh_folder_list(work->gallery->folder, check_shard, (void *)work, error);
}
