/* Keeping latents and their source files. */
#include <stdlib.h>

#include "gallery/admission.h"
#include "gallery/cases.h"
#include "gallery/seal.h"

/* A latent in the forms that are stored. */
typedef struct arrival {
    const whorl_latent *latent;
    wh_digest digest;
    whorl_bytes encoded;
    char *annotations;
} arrival;

/* A markup that could not be searched would hold up every other latent. */
static whorl_status check_markup(const whorl_markup *markup, whorl_error *error)
{
    const whorl_positions *sources = &markup->steering.sources;
    if (!markup->features || sources->count > WHORL_MAX_POSITIONS ||
        markup->positions.count > WHORL_MAX_POSITIONS)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a markup needs a template, and has at most %d positions",
                       WHORL_MAX_POSITIONS);
    for (size_t i = 0; i < sources->count; i++)
        WH_TRY(wh_check_finger(sources->items[i], 0, error));
    whorl_query query;
    WH_TRY(whorl_query_create(markup->features, &markup->steering, &query, error));
    whorl_query_free(&query);
    return WHORL_OK;
}

static whorl_status prepare(arrival *fresh, whorl_error *error)
{
    const whorl_latent *latent = fresh->latent;
    WH_TRY(wh_check_name("the case", latent->case_id, error));
    WH_TRY(wh_check_name("the exhibit", latent->exhibit, error));
    WH_TRY(wh_check_name("the latent's name", latent->name, error));
    if (!latent->source.data || latent->source.size > WH_MAX_SOURCE_SIZE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a latent needs a source file of up to %d MB",
                       WHORL_MAX_FILE_MB);
    WH_TRY(check_markup(&latent->markup, error));
    WH_TRY(wh_digest_of(latent->source.data, latent->source.size, &fresh->digest, error));
    WH_TRY(whorl_template_encode(latent->markup.features, &fresh->encoded, error));
    return wh_markup_annotations(&latent->markup, &fresh->annotations, error);
}

static int64_t open_case(wh_database *database, const char *id)
{
    const int64_t number = wh_first_integer(
        database, wh_query(database, "SELECT number FROM cases WHERE id = ?", wh_text(id)));
    if (number)
        return number;
    wh_run(database, "INSERT INTO cases (id) VALUES (?)", wh_text(id));
    return wh_last_inserted(database);
}

static whorl_status find_or_insert(wh_database *database, const arrival *fresh, int64_t *number,
                                   whorl_error *error)
{
    const whorl_latent *latent = fresh->latent;
    const wh_value within = wh_integer(open_case(database, latent->case_id));
    const wh_value place = wh_integer((int64_t)latent->source_print);
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT number, sha256 = ? AND source_print = ? FROM latents"
                                 " WHERE case_number = ? AND exhibit = ? AND name = ?",
                                 wh_digest_value(&fresh->digest), place, within,
                                 wh_text(latent->exhibit), wh_text(latent->name));
    if (wh_next_row(database, row)) {
        *number = sqlite3_column_int64(row, 0);
        if (sqlite3_column_int(row, 1))
            return WHORL_OK;
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "'%s' on this exhibit is latent %" PRId64
                       ", from a different file; give this one another name",
                       latent->name, *number);
    }
    wh_run(database,
           "INSERT INTO latents (case_number, exhibit, name, sha256, source_name, source_size,"
           " source_print, source_kept) VALUES (?, ?, ?, ?, ?, ?, ?, 1)",
           within, wh_text(latent->exhibit), wh_text(latent->name), wh_digest_value(&fresh->digest),
           wh_text(latent->source.name), wh_integer((int64_t)latent->source.size), place);
    *number = wh_last_inserted(database);
    return WHORL_OK;
}

static void revise(const whorl_gallery *gallery, const arrival *fresh, whorl_kept_latent *kept)
{
    wh_database *database = gallery->database;
    const wh_value number = wh_integer(kept->number), notes = wh_text(fresh->annotations);
    const wh_value features = wh_blob(fresh->encoded.data, fresh->encoded.size);
    sqlite3_stmt *newest = wh_query(database,
                                    "SELECT revision, annotations = ? AND template = ?"
                                    " FROM markups WHERE latent = ? ORDER BY revision DESC",
                                    notes, features, number);
    const bool any = wh_next_row(database, newest);
    kept->changed = !any || !sqlite3_column_int(newest, 1);
    kept->revision = (any ? sqlite3_column_int(newest, 0) : 0) + kept->changed;
    if (!kept->changed)
        return;

    const whorl_template_info about = whorl_template_describe(fresh->latent->markup.features);
    wh_run(database,
           "INSERT INTO markups (latent, revision, author, origin, extractor_version,"
           " annotations, template) VALUES (?, ?, ?, ?, ?, ?, ?)",
           number, wh_integer(kept->revision), wh_text(gallery->actor), wh_integer(about.origin),
           wh_integer(about.extractor_version), notes, features);
    wh_markup_seal(database, kept->number, kept->revision);
    const whorl_read_options *read = &fresh->latent->source.read;
    wh_run(database,
           "UPDATE latents SET searched_to = 0, source_ppi = ?, source_ppi_y = ?,"
           " source_format = ?, source_width = ?, source_height = ? WHERE number = ?",
           wh_real_if_set(read->ppi), wh_real_if_set(read->ppi_y), wh_text(read->format),
           wh_integer_if_set(read->width), wh_integer_if_set(read->height), number);
}

static whorl_status store(const whorl_gallery *gallery, const arrival *fresh,
                          whorl_kept_latent *kept, whorl_error *error)
{
    WH_TRY(find_or_insert(gallery->database, fresh, &kept->number, error));
    revise(gallery, fresh, kept);
    const whorl_sha256 file = wh_digest_spell(&fresh->digest);
    const wh_event event = {.kind = kept->revision == 1 ? "latent_add" : "latent_revise",
                            .latent = kept->number,
                            .probe = file.hex};
    if (kept->changed)
        WH_TRY(wh_audit_note_details(gallery, event, json_pack("{si}", "revision", kept->revision),
                                     error));
    /* A failed query may have given up the lock that files are written under. */
    if (!wh_database_healthy(gallery->database))
        return WHORL_ERR_IO;
    return wh_source_store(gallery, &fresh->digest, &fresh->latent->source, error);
}

/* The file is noted before it is written, so that the next sweep finds that of a killed run. */
static whorl_status admit(whorl_gallery *gallery, arrival *fresh, whorl_kept_latent *kept,
                          whorl_error *error)
{
    WH_TRY(prepare(fresh, error));
    wh_database_begin_write(gallery->database);
    wh_run(gallery->database, "INSERT OR IGNORE INTO loose_sources VALUES (?)",
           wh_digest_value(&fresh->digest));
    WH_TRY(wh_database_end(gallery->database, WHORL_OK, error));
    wh_database_begin_write(gallery->database);
    return wh_end_change(gallery, store(gallery, fresh, kept, error), error);
}

whorl_status whorl_latent_add(whorl_gallery *gallery, const whorl_latent *latent,
                              whorl_kept_latent *kept, whorl_error *error)
{
    *kept = (whorl_kept_latent){0};
    arrival fresh = {.latent = latent};
    const whorl_status status = admit(gallery, &fresh, kept, error);
    whorl_bytes_free(&fresh.encoded);
    free(fresh.annotations);
    return status;
}

whorl_status whorl_latent_file(whorl_gallery *gallery, int64_t latent, whorl_bytes *bytes,
                               whorl_error *error)
{
    *bytes = (whorl_bytes){0};
    wh_database *database = gallery->database;
    wh_database_begin_read(database);
    sqlite3_stmt *row =
        wh_query(database, "SELECT sha256 FROM latents WHERE number = ?", wh_integer(latent));
    const bool found = wh_next_row(database, row);
    wh_digest digest = {0};
    if (found)
        wh_column_bytes(row, 0, &digest, sizeof digest);
    WH_TRY(wh_database_end(database, found ? WHORL_OK : wh_fail_no_latent(gallery, latent, error),
                           error));
    return wh_source_load(gallery, &digest, bytes, error);
}

static whorl_status delete_latent(const whorl_gallery *gallery, int64_t latent, whorl_error *error)
{
    wh_database *database = gallery->database;
    const int64_t within = wh_first_integer(
        database,
        wh_query(database, "SELECT case_number FROM latents WHERE number = ?", wh_integer(latent)));
    if (!within)
        return wh_fail_no_latent(gallery, latent, error);
    wh_run(database, "DELETE FROM latents WHERE number = ?", wh_integer(latent));
    wh_run(database,
           "DELETE FROM cases WHERE number = ?1"
           " AND NOT EXISTS (SELECT 1 FROM latents WHERE case_number = ?1)",
           wh_integer(within));
    wh_audit_note(gallery, &(wh_event){.kind = "latent_remove", .latent = latent});
    return WHORL_OK;
}

whorl_status whorl_latent_remove(whorl_gallery *gallery, int64_t latent, whorl_error *error)
{
    wh_database_begin_write(gallery->database);
    return wh_end_change(gallery, delete_latent(gallery, latent, error), error);
}
