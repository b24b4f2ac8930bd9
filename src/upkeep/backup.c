/* Source files never change, so they are copied while writers go on. Writers then wait only for the
 * databases, and for the files that came in the meantime. */
#include <stdio.h>

#include "accounts/accounts.h"
#include "base/writer.h"
#include "gallery/audit/audit.h"
#include "gallery/sources.h"
#include "os/folder.h"
#include "os/staging.h"
#include "upkeep/upkeep.h"

/* Until the end, so that what a killed backup leaves cannot be opened as a gallery. */
#define UNFINISHED_DATABASE WH_DATABASE_FILE ".unfinished"

typedef struct backup {
    wh_upkeep work;
    whorl_gallery copy; /* only its folder is set */
    wh_writer early;    /* the digests of the files copied while writers went on */
} backup;

/* `unread` says why the original is of no use; the result is about the copy. */
static whorl_status copy_source(const backup *run, const wh_digest *digest, whorl_error *unread,
                                whorl_error *error)
{
    unread->status = WHORL_OK;
    if (wh_path_exists(wh_source_path(&run->copy, digest).text))
        return WHORL_OK;
    whorl_bytes bytes;
    if (wh_source_load(run->work.gallery, digest, &bytes, unread) != WHORL_OK)
        return WHORL_OK;
    const whorl_record_source source = {.data = bytes.data, .size = bytes.size};
    const whorl_status status = wh_source_store(&run->copy, digest, &source, error);
    whorl_bytes_free(&bytes);
    return status;
}

/* Before the `final` pass, a file that cannot be read may simply have been removed. */
static whorl_status copy_page(const backup *run, const wh_source_page *page, bool final,
                              whorl_error *error)
{
    whorl_error unread[WH_PAGE_SOURCES], unwritten[WH_PAGE_SOURCES];
#pragma omp parallel for schedule(dynamic) num_threads(run->work.options.threads)
    for (size_t i = 0; i < page->count; i++)
        unwritten[i].status = copy_source(run, &page->digests[i], &unread[i], &unwritten[i]);
    for (size_t i = 0; i < page->count; i++) {
        WH_TRY(wh_error_propagate(&unwritten[i], error));
        if (final && unread[i].status != WHORL_OK)
            wh_upkeep_fault(&run->work, "source",
                            wh_source_path(run->work.gallery, &page->digests[i]).text, &unread[i]);
        else if (final)
            run->work.totals->source_files++;
    }
    return WHORL_OK;
}

static whorl_status copy_early(backup *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    wh_source_page page = {0};
    do {
        wh_database_begin_read(database);
        wh_source_page_next(database, &page);
        WH_TRY(wh_database_end(database, WHORL_OK, error));
        wh_write_bytes(&run->early, page.digests, page.count * sizeof *page.digests);
        WH_TRY(copy_page(run, &page, false, error));
        WH_TRY(wh_source_page_progress(&page, &run->work.options.progress, error));
    } while (page.count);
    return run->early.failed ? wh_fail_memory(error) : WHORL_OK;
}

/* In a transaction, whose moment the backup is of. */
static whorl_status copy_moment(const backup *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    whorl_upkeep_totals *totals = run->work.totals;
    totals->people = (uint64_t)wh_ask_integer(database, "SELECT count(*) FROM people");
    totals->records = (uint64_t)wh_ask_integer(database, "SELECT count(*) FROM records");
    totals->prints = (uint64_t)wh_ask_integer(database, "SELECT count(*) FROM prints");

    wh_source_page page = {0};
    for (wh_source_page_next(database, &page); page.count; wh_source_page_next(database, &page))
        WH_TRY(copy_page(run, &page, true, error));
    const wh_digest *early = (const wh_digest *)run->early.data;
    for (size_t i = 0; i < run->early.size / sizeof *early; i++)
        if (!wh_source_is_kept(database, &early[i]))
            WH_TRY(wh_source_erase(&run->copy, &early[i], error));

    const wh_audit_head noted = wh_audit_noted_head(run->work.gallery);
    if (noted.number)
        WH_TRY(wh_audit_note_head(&run->copy, &noted, error));
    WH_TRY(
        wh_audit_copy(run->work.gallery, wh_gallery_path(&run->copy, WH_AUDIT_FILE).text, error));
    WH_TRY(wh_accounts_copy(run->work.gallery, &run->copy, error));
    return wh_database_copy(database, wh_gallery_path(&run->copy, UNFINISHED_DATABASE).text, error);
}

/* Damage that is copied in silence would in time push out every sound backup. */
static whorl_status check_databases(const backup *run, whorl_error *error)
{
    wh_database *copy;
    WH_TRY(wh_database_open(wh_gallery_path(&run->copy, UNFINISHED_DATABASE).text, false, &copy,
                            error));
    const whorl_status status = wh_check_structure(&run->work, copy, error);
    wh_database_close(copy);
    if (status == WHORL_ERR_DAMAGED)
        wh_upkeep_damage(&run->work, "database",
                         wh_gallery_path(run->work.gallery, WH_DATABASE_FILE).text,
                         "some pages are damaged");
    else
        WH_TRY(status);
    return wh_check_log(&run->work, error);
}

static whorl_status copy_all(backup *run, whorl_error *error)
{
    WH_TRY(copy_early(run, error));
    wh_database *database = run->work.database;
    wh_database *hold = wh_database_hold_writers(database);
    wh_database_begin_read(database);
    const whorl_status status = wh_database_end(database, copy_moment(run, error), error);
    wh_database_close(hold);
    WH_TRY(status);
    WH_TRY(check_databases(run, error));
    return wh_rename(wh_gallery_path(&run->copy, UNFINISHED_DATABASE).text,
                     wh_gallery_path(&run->copy, WH_DATABASE_FILE).text, error);
}

whorl_status whorl_gallery_backup(whorl_gallery *gallery, const char *folder,
                                  const whorl_upkeep_options *options, whorl_upkeep_totals *totals,
                                  whorl_error *error)
{
    backup run = {.work = wh_upkeep_begin(gallery, options, totals)};
    wh_staging staging;
    WH_TRY(wh_staging_begin(folder, gallery->folder, &staging, error));
    snprintf(run.copy.folder, sizeof run.copy.folder, "%s", staging.path);
    const whorl_status status = copy_all(&run, error);
    wh_writer_discard(&run.early);
    return wh_staging_end(&staging, status, error);
}
