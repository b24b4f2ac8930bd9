/* Keeping a mark as a latent, and revising it. */
#include <stdlib.h>

#include "casework/decisions.h"
#include "gallery/row_checksum.h"
#include "gallery/validate.h"

/* A latent in the forms that are stored. */
typedef struct stored_latent {
    const whorl_latent *latent;
    wh_digest digest;
    whorl_bytes encoded;
    char *annotations;
    whorl_sha256 file, pixels;
    whorl_point box[WHORL_BOX_CORNERS];
    whorl_extent extent;
    whorl_marks marks; /* of its image */
} stored_latent;

whorl_status wh_check_markup(const whorl_markup *markup, whorl_error *error)
{
    const whorl_positions *sources = &markup->steering.sources;
    if (!markup->features || sources->count > WHORL_MAX_POSITIONS ||
        markup->positions.count > WHORL_MAX_POSITIONS)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a markup needs a template, and has at most %d positions",
                       WHORL_MAX_POSITIONS);
    if ((unsigned)markup->channel > WHORL_CHANNEL_BLUE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no channel %d", (int)markup->channel);
    for (size_t i = 0; i < sources->count; i++)
        WH_TRY(wh_check_finger(sources->items[i], 0, error));
    whorl_query query;
    WH_TRY(whorl_query_create(markup->features, &markup->steering, &query, error));
    whorl_query_free(&query);
    return WHORL_OK;
}

static whorl_status encode_markup(stored_latent *fresh, whorl_error *error)
{
    const whorl_markup *markup = &fresh->latent->markup;
    WH_TRY(whorl_template_encode(markup->features, &fresh->encoded, error));
    return wh_markup_annotations(markup, &fresh->annotations, error);
}

static whorl_status prepare(stored_latent *fresh, whorl_error *error)
{
    const whorl_latent *latent = fresh->latent;
    WH_TRY(wh_check_name("the case", latent->case_id, error));
    WH_TRY(wh_check_name("the exhibit", latent->exhibit, error));
    WH_TRY(wh_check_name("the latent's name", latent->name, error));
    if (!latent->source.data || latent->source.size > WH_MAX_SOURCE_SIZE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a latent needs a source file of up to %d MB",
                       WHORL_MAX_FILE_MB);
    WH_TRY(wh_check_markup(&latent->markup, error));
    WH_TRY(wh_digest_of(latent->source.data, latent->source.size, &fresh->digest, error));
    fresh->file = wh_digest_hex(&fresh->digest);
    if (latent->image)
        WH_TRY(whorl_image_sha256(latent->image, &fresh->pixels, error));
    const whorl_print print = whorl_markup_print(&latent->markup);
    fresh->extent = whorl_extent_of(&print, latent->markup.features, fresh->box);
    return encode_markup(fresh, error);
}

/* The row that `find` gives or, failing that, the one that `insert` makes of the same values. */
static int64_t find_or_insert(wh_database *database, const char *find, const char *insert,
                              const wh_value *values, size_t count)
{
    const int64_t number =
        wh_first_integer(database, wh_query_values(database, find, values, count));
    if (number)
        return number;
    wh_run_values(database, insert, values, count);
    return wh_last_inserted(database);
}

static int64_t open_case(const whorl_gallery *gallery, const char *id)
{
    wh_database *database = gallery->database;
    const int64_t known = wh_ask(database, "SELECT number FROM cases WHERE id = ?", wh_text(id));
    return known ? known
                 : wh_ask(database, "INSERT INTO cases (id, owner) VALUES (?, ?) RETURNING number",
                          wh_text(id), wh_text(gallery->actor));
}

static int64_t open_exhibit(wh_database *database, int64_t within, const whorl_latent *latent)
{
    const wh_value values[] = {wh_integer(within), wh_text(latent->exhibit)};
    return find_or_insert(
        database, "SELECT number FROM exhibits WHERE case_number = ? AND name = ?",
        "INSERT INTO exhibits (case_number, name) VALUES (?, ?)", values, WH_COUNT(values));
}

/* The marks of one file on an exhibit share a row, if they read the file alike. */
static int64_t open_image(wh_database *database, const stored_latent *fresh, int64_t exhibit,
                          const char *file_name)
{
    const whorl_record_source *source = &fresh->latent->source;
    const wh_value values[] = {
        wh_integer(exhibit),
        wh_digest_value(&fresh->digest),
        wh_integer((int64_t)fresh->latent->source_print),
        wh_text(file_name),
        wh_integer((int64_t)source->size),
        wh_text(source->read.format),
        wh_integer_if_set(source->read.width),
        wh_integer_if_set(source->read.height),
    };
#define IMAGE_COLUMNS                                                                              \
    "exhibit, sha256, source_print, source_name, source_size, source_format, source_width,"        \
    " source_height"
    return find_or_insert(database,
                          "SELECT number FROM images INDEXED BY images_by_file WHERE"
                          " (" IMAGE_COLUMNS ") IS (?, ?, ?, ?, ?, ?, ?, ?)",
                          "INSERT INTO images (" IMAGE_COLUMNS ", source_kept)"
                          " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1)",
                          values, WH_COUNT(values));
}

static whorl_status fail_name_taken(const stored_latent *fresh, int64_t latent, const char *why,
                                    whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_CONFLICT,
                   "'%s' on this exhibit is latent %" PRId64 "%s; give this one another name",
                   fresh->latent->name, latent, why);
}

/* What the names stand for already. */
typedef struct namesake {
    int64_t latent; /* or 0 */
    const char *file_name;
} namesake;

static whorl_status find_namesake(wh_database *database, stored_latent *fresh, int64_t exhibit,
                                  namesake *found, whorl_error *error)
{
    const whorl_latent *latent = fresh->latent;
    *found = (namesake){.file_name = latent->source.name};
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT marks.number, source_name, added IS NULL FROM marks"
                                 " CROSS JOIN images ON image = images.number"
                                 " WHERE name = ? AND exhibit = ?",
                                 wh_text(latent->name), wh_integer(exhibit));
    if (!wh_next_row(database, row))
        return latent->revises > 0
                   ? wh_fail(error, WHORL_ERR_NOT_FOUND,
                             "there is no latent '%s' on this exhibit to revise", latent->name)
                   : WHORL_OK;
    *found = (namesake){sqlite3_column_int64(row, 0), wh_text_or_null(&fresh->marks.arena, row, 1)};
    if (sqlite3_column_int(row, 2))
        return fail_name_taken(fresh, found->latent, ", which is not registered yet", error);
    if (wh_ask(database,
               "SELECT sha256 = ? AND source_print = ? FROM latents"
               " WHERE number = ?",
               wh_digest_value(&fresh->digest), wh_integer((int64_t)latent->source_print),
               wh_integer(found->latent)))
        return WHORL_OK;
    return fail_name_taken(fresh, found->latent, ", from a different file", error);
}

/* Sets the revision that the markup is, or will be. */
static void number_revision(wh_database *database, const stored_latent *fresh,
                            whorl_kept_latent *kept)
{
    sqlite3_stmt *newest =
        wh_query(database,
                 "SELECT revision, annotations = ? AND template = ?"
                 " FROM markups WHERE latent = ? ORDER BY revision DESC",
                 wh_text(fresh->annotations), wh_blob(fresh->encoded.data, fresh->encoded.size),
                 wh_integer(kept->number));
    const bool any = wh_next_row(database, newest);
    kept->changed = !any || !sqlite3_column_int(newest, 1);
    kept->revision = (any ? sqlite3_column_int(newest, 0) : 0) + kept->changed;
}

static whorl_status check_not_stale(const whorl_gallery *gallery, const stored_latent *fresh,
                                    const whorl_kept_latent *kept, whorl_error *error)
{
    const int64_t revises = fresh->latent->revises;
    if (revises == WHORL_NO_REVISION)
        return fail_name_taken(fresh, kept->number, "", error);
    const int newest = kept->revision - 1;
    sqlite3_stmt *row =
        wh_query(gallery->database,
                 "SELECT author = ?, author, saved FROM markups"
                 " WHERE latent = ? AND revision = ? AND author IS NOT NULL",
                 wh_text(gallery->actor), wh_integer(kept->number), wh_integer(newest));
    if (!wh_next_row(gallery->database, row) ||
        (revises ? revises == newest : sqlite3_column_int(row, 0)))
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_CONFLICT,
                   "latent %" PRId64 " is at revision %d, which %s saved at %s; start from it,"
                   " and give it as the revision",
                   kept->number, newest, sqlite3_column_text(row, 1), sqlite3_column_text(row, 2));
}

static bool has_conclusions(wh_database *database, int64_t latent)
{
    return wh_ask(database,
                  "SELECT solved IS NOT NULL"
                  " OR EXISTS (SELECT 1 FROM decisions WHERE mark = ?1)"
                  " OR EXISTS (SELECT 1 FROM analyses WHERE mark = ?1 AND frozen IS NOT NULL)"
                  " OR EXISTS (SELECT 1 FROM hits WHERE latent = ?1 AND verdict)"
                  " FROM marks WHERE number = ?1",
                  wh_integer(latent));
}

/* Until something is concluded of it, a mark may be narrowed or widened, though never so that it
 * leaves an earlier revision behind. The next search finds again the hits that are still its own.
 */
static whorl_status follow_extent(const whorl_gallery *gallery, stored_latent *fresh,
                                  const whorl_kept_latent *kept, whorl_error *error)
{
    wh_database *database = gallery->database;
    wh_arena *arena = &fresh->marks.arena;
    const whorl_mark *mark = wh_marks_numbered(&fresh->marks, kept->number);
    if (!mark || mark->overlap == WHORL_OVERLAP_SAME)
        return WHORL_OK;
    bool stays = !has_conclusions(database, kept->number);
    for (int revision = 1; stays && revision < kept->revision; revision++) {
        const whorl_extent *earlier;
        WH_TRY(wh_revision_extent(gallery, kept->number, revision, arena, &earlier, error));
        stays = wh_extent_overlap(earlier, &fresh->extent) != WHORL_OVERLAP_NONE;
    }
    if (!stays)
        return fail_name_taken(fresh, kept->number, ", which has another region", error);
    wh_run(database, "UPDATE marks SET extent = ? WHERE number = ?",
           wh_text(wh_extent_format(arena, &fresh->extent)), wh_integer(kept->number));
    wh_run(database, "DELETE FROM hits WHERE latent = ?", wh_integer(kept->number));
    return WHORL_OK;
}

static whorl_status add_revision(const whorl_gallery *gallery, const stored_latent *fresh,
                                 const whorl_kept_latent *kept, whorl_error *error)
{
    wh_database *database = gallery->database;
    const wh_value number = wh_integer(kept->number);
    wh_run(database,
           "UPDATE marks SET added = coalesce(added, " WH_SQL_NOW "), searched_to = 0"
           " WHERE number = ?",
           number);
    const whorl_template_info about = whorl_template_describe(fresh->latent->markup.features);
    wh_run(database,
           "INSERT INTO markups (latent, revision, author, origin, extractor_version,"
           " annotations, template) VALUES (?, ?, ?, ?, ?, ?, ?)",
           number, wh_integer(kept->revision), wh_text(gallery->actor), wh_integer(about.origin),
           wh_integer(about.extractor_version), wh_text(fresh->annotations),
           wh_blob(fresh->encoded.data, fresh->encoded.size));
    wh_markup_set_checksum(database, kept->number, kept->revision);
    const wh_event event = {.kind = kept->revision == 1 ? "latent_add" : "latent_revise",
                            .latent = kept->number,
                            .probe = fresh->file.hex};
    WH_TRY(wh_audit_note_details(gallery, event, json_pack("{si}", "revision", kept->revision),
                                 error));
    return kept->revision == 1 ? wh_solve_if_identified(gallery, kept->number, error) : WHORL_OK;
}

static whorl_status revise(const whorl_gallery *gallery, const stored_latent *fresh, int64_t image,
                           const whorl_kept_latent *kept, whorl_error *error)
{
    wh_database *database = gallery->database;
    const whorl_read_options *read = &fresh->latent->source.read;
    const int64_t former_image = wh_image_of(database, kept->number);
    wh_run(database,
           "UPDATE marks SET image = ?, source_ppi = ?, source_ppi_y = ? WHERE number = ?",
           wh_integer(image), wh_real_if_set(read->ppi), wh_real_if_set(read->ppi_y),
           wh_integer(kept->number));
    wh_image_prune(database, former_image);
    return add_revision(gallery, fresh, kept, error);
}

static whorl_status register_mark(const whorl_gallery *gallery, int64_t mark, stored_latent *fresh,
                                  whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(wh_check_markup(&fresh->latent->markup, error));
    WH_TRY(encode_markup(fresh, error));
    sqlite3_stmt *row = wh_query(database, "SELECT lower(hex(sha256)) FROM images WHERE number = ?",
                                 wh_integer(wh_image_of(database, mark)));
    if (!wh_next_row(database, row))
        return wh_fail_no_latent(gallery, mark, error);
    fresh->file = wh_column_sha256(row, 0);
    whorl_kept_latent kept = {.number = mark};
    number_revision(database, fresh, &kept);
    if (kept.changed)
        return add_revision(gallery, fresh, &kept, error);
    if (wh_ask(database,
               "UPDATE marks SET searched_to = 0 WHERE number = ? AND searched_to IS NULL"
               " RETURNING 1",
               wh_integer(mark)))
        wh_audit_note(gallery, &(wh_event){.kind = "latent_resume", .latent = mark});
    return WHORL_OK;
}

whorl_status wh_register_mark(const whorl_gallery *gallery, int64_t mark,
                              const whorl_markup *markup, whorl_error *error)
{
    stored_latent fresh = {.latent = &(whorl_latent){.markup = *markup}};
    const whorl_status status = register_mark(gallery, mark, &fresh, error);
    whorl_bytes_free(&fresh.encoded);
    free(fresh.annotations);
    return status;
}

static whorl_status store(const whorl_gallery *gallery, stored_latent *fresh,
                          whorl_kept_latent *kept, whorl_error *error)
{
    wh_database *database = gallery->database;
    const whorl_mark_query place = {.probe = &fresh->file,
                                    .probe_print = fresh->latent->source_print + 1,
                                    .image = fresh->latent->image ? &fresh->pixels : NULL,
                                    .extent = &fresh->extent};
    WH_TRY(wh_marks_find(gallery, &place, &fresh->marks, error));
    const int64_t within = open_case(gallery, fresh->latent->case_id);
    WH_TRY(wh_check_case_shown(gallery, within, error));
    WH_TRY(wh_check_case_open(gallery, within, error));
    const int64_t exhibit = open_exhibit(database, within, fresh->latent);
    namesake known;
    WH_TRY(find_namesake(database, fresh, exhibit, &known, error));
    kept->number = known.latent;
    number_revision(database, fresh, kept);
    if (kept->changed) {
        const int64_t image = open_image(database, fresh, exhibit, known.file_name);
        if (known.latent) {
            WH_TRY(follow_extent(gallery, fresh, kept, error));
            WH_TRY(check_not_stale(gallery, fresh, kept, error));
        } else {
            kept->number = wh_marks_name(gallery, &fresh->marks, image, fresh->latent->name);
        }
        WH_TRY(revise(gallery, fresh, image, kept, error));
    }
    wh_image_note_pixels(database, &fresh->marks.image);
    WH_TRY(wh_arena_status(&fresh->marks.arena, error));
    /* A failed query may have given up the lock that files are written under. */
    if (!wh_database_healthy(gallery->database))
        return WHORL_ERR_IO;
    return wh_source_store(gallery, &fresh->digest, &fresh->latent->source, error);
}

static whorl_status admit(whorl_gallery *gallery, stored_latent *fresh, whorl_kept_latent *kept,
                          whorl_error *error)
{
    WH_TRY(prepare(fresh, error));
    WH_TRY(wh_announce_source(gallery, &fresh->digest, error));
    wh_database_begin_write(gallery->database);
    return wh_end_change(gallery, store(gallery, fresh, kept, error), error);
}

whorl_status whorl_latent_add(whorl_gallery *gallery, const whorl_latent *latent,
                              whorl_kept_latent *kept, whorl_error *error)
{
    *kept = (whorl_kept_latent){0};
    stored_latent fresh = {.latent = latent};
    const whorl_status status = admit(gallery, &fresh, kept, error);
    whorl_bytes_free(&fresh.encoded);
    free(fresh.annotations);
    wh_arena_clear(&fresh.marks.arena);
    return status;
}
