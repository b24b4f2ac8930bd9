/* Checking a gallery, in stages that each go on whatever the others found. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gallery/markup.h"
#include "gallery/row_checksum.h"
#include "upkeep/upkeep.h"

enum {
    PAGE_PEOPLE = 256 /* writers get a turn between pages */
};

static const char *text_at(sqlite3_stmt *row, int column)
{
    const char *text = wh_column_text(row, column);
    return text ? text : "";
}

whorl_status wh_check_structure(const wh_upkeep *work, wh_database *database, whorl_error *error)
{
    const wh_path path = wh_gallery_path(work->gallery, WH_DATABASE_FILE);
    wh_database_begin_read(database);
    sqlite3_stmt *rows = wh_query_all(database, "PRAGMA integrity_check");
    while (wh_next_row(database, rows))
        if (strcmp(text_at(rows, 0), "ok") != 0)
            wh_upkeep_damage(work, "database", path.text, "%s", text_at(rows, 0));
    rows = wh_query_all(database, "PRAGMA foreign_key_check");
    while (wh_next_row(database, rows))
        wh_upkeep_damage(work, "database", path.text, "row %s of %s belongs to no row of %s",
                         text_at(rows, 1), text_at(rows, 0), text_at(rows, 2));
    return wh_database_end(database, WHORL_OK, error);
}

static whorl_status check_database(const wh_upkeep *work, whorl_error *error)
{
    wh_database *hold = wh_database_hold_writers(work->database);
    const whorl_status status = wh_check_structure(work, work->database, error);
    wh_database_close(hold);
    return status;
}

static void check_person(const wh_upkeep *work, int64_t person, const char *id)
{
    wh_upkeep_check_person(work, person, id);
    work->totals->people++;
    sqlite3_stmt *records =
        wh_query(work->database,
                 "SELECT number, (SELECT count(*) FROM prints WHERE record = records.number)"
                 " FROM records WHERE person = ?",
                 wh_integer(person));
    const uint64_t before = work->totals->records;
    for (; wh_next_row(work->database, records); work->totals->records++) {
        wh_upkeep_check_record(work, sqlite3_column_int64(records, 0), id);
        work->totals->prints += (uint64_t)sqlite3_column_int64(records, 1);
    }
    if (work->totals->records == before && wh_database_healthy(work->database))
        wh_upkeep_damage(work, "person", id, "every record is gone");
}

/* Moves `after` to the last person that it came to, and sets `last` to the gallery's. */
static whorl_status check_page(const wh_upkeep *work, int64_t *after, int64_t *last,
                               whorl_error *error)
{
    wh_database *database = work->database;
    wh_database_begin_read(database);
    *last = wh_ask_integer(database, "SELECT max(number) FROM people");
    sqlite3_stmt *people =
        wh_query(database, "SELECT number, id FROM people WHERE number > ? ORDER BY number LIMIT ?",
                 wh_integer(*after), wh_integer(PAGE_PEOPLE));
    while (wh_next_row(database, people)) {
        *after = sqlite3_column_int64(people, 0);
        check_person(work, *after, text_at(people, 1));
    }
    return wh_database_end(database, WHORL_OK, error);
}

/* A person whose rows cannot be read at all is passed over. */
static whorl_status check_people(const wh_upkeep *work, whorl_error *error)
{
    for (int64_t after = 0, last = 1; after < last;) {
        const int64_t before = after;
        const whorl_status status = check_page(work, &after, &last, error);
        if (after <= before || (status != WHORL_OK && status != WHORL_ERR_DAMAGED))
            return status;
        if (status != WHORL_OK)
            wh_upkeep_damage(work, "database", work->gallery->folder,
                             "the rows at person number %" PRId64 " cannot be read", after);
        WH_TRY(wh_progress(&work->options.progress, (uint64_t)after, (uint64_t)last, error));
    }
    return WHORL_OK;
}

void wh_upkeep_check_latent(const wh_upkeep *work, int64_t latent)
{
    wh_database *database = work->database;
    char subject[sizeof "latent -9223372036854775808"];
    snprintf(subject, sizeof subject, "latent %" PRId64, latent);
    const int64_t newest =
        wh_ask(database, "SELECT max(revision) FROM markups WHERE latent = ?", wh_integer(latent));
    int64_t revision = 1;
    while (revision <= newest && wh_markup_checksum_ok(database, latent, revision))
        revision++;
    if ((revision <= newest || newest == 0) && wh_database_healthy(database))
        wh_upkeep_damage(work, "latent", subject,
                         "revision %" PRId64 " is gone, or fails its checksum", revision);
}

static whorl_status check_latents(const wh_upkeep *work, whorl_error *error)
{
    int64_t latent = 0;
    do {
        wh_database_begin_read(work->database);
        latent = wh_next_latent(work->database, latent);
        if (latent)
            wh_upkeep_check_latent(work, latent);
        WH_TRY(wh_database_end(work->database, WHORL_OK, error));
    } while (latent);
    return WHORL_OK;
}

static whorl_status (*const STAGES[])(const wh_upkeep *, whorl_error *) = {
    check_database,  check_people,   check_latents, wh_check_sources,
    wh_check_strays, wh_check_index, wh_check_log,
};

whorl_status whorl_gallery_check(whorl_gallery *gallery, const whorl_upkeep_options *options,
                                 whorl_upkeep_totals *totals, whorl_error *error)
{
    const wh_upkeep work = wh_upkeep_begin(gallery, options, totals);
    for (size_t i = 0; i < WH_COUNT(STAGES); i++) {
        whorl_error cause;
        const whorl_status status = STAGES[i](&work, &cause);
        if (status == WHORL_ERR_DAMAGED)
            wh_upkeep_fault(&work, "database", gallery->folder, &cause);
        else if (status != WHORL_OK)
            return wh_error_propagate(&cause, error);
    }
    return WHORL_OK;
}
