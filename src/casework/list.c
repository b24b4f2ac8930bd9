/* Reading latents, their revisions and their hits. A page is copied out and then visited, so no
 * lock is held meanwhile. */
#include "casework/decisions.h"
#include "gallery/schema.h"

enum {
    PAGE_ROWS = 64
};

#define DISPUTED WH_IN_DISPUTE("latents.number")
#define IDENTIFIED WH_IDENTIFIED("latents.number")

static sqlite3_stmt *query_latents(wh_database *database, const whorl_latent_listing *listing,
                                   int64_t after)
{
    return wh_query(
        database,
        "SELECT latents.number, cases.id, exhibit, name, added, solved, people.id, revision,"
        " author, (SELECT count(*) FROM hits WHERE latent = latents.number AND NOT verdict"
        " AND solved IS NULL), solved IS NULL AND searched_to < (SELECT max(number) FROM prints),"
        " source_name, lower(hex(sha256)), source_print, source_ppi, source_ppi_y, source_format,"
        " source_width, source_height, CASE WHEN " DISPUTED " THEN 2"
        " ELSE latents.person IN (" IDENTIFIED ") END, searched_to IS NULL"
        " FROM latents CROSS JOIN cases ON case_number = cases.number"
        " CROSS JOIN markups ON latent = latents.number"
        " AND revision = (SELECT max(revision) FROM markups WHERE latent = latents.number)"
        " LEFT JOIN people ON person = people.number"
        " WHERE latents.number > ?1 AND latents.number <= ?2 AND (?3 IS NULL OR cases.id = ?3)"
        " ORDER BY latents.number",
        wh_integer(after), wh_integer(listing->number ? listing->number : INT64_MAX),
        wh_text(listing->case_id));
}

static whorl_stored_latent copy_latent(wh_arena *arena, sqlite3_stmt *row)
{
    return (whorl_stored_latent){
        .number = sqlite3_column_int64(row, 0),
        .case_id = wh_text_or_null(arena, row, 1),
        .exhibit = wh_text_or_null(arena, row, 2),
        .name = wh_text_or_null(arena, row, 3),
        .added = wh_text_or_null(arena, row, 4),
        .solved = wh_text_or_null(arena, row, 5),
        .id = wh_text_or_null(arena, row, 6),
        .revision = sqlite3_column_int(row, 7),
        .author = wh_text_or_null(arena, row, 8),
        .waiting_hits = (uint64_t)sqlite3_column_int64(row, 9),
        .behind = sqlite3_column_int(row, 10),
        .parked = sqlite3_column_int(row, 20),
        .source_name = wh_text_or_null(arena, row, 11),
        .source_sha256 = wh_text_or_null(arena, row, 12),
        .source_print = (size_t)sqlite3_column_int64(row, 13),
        .read = {.ppi = sqlite3_column_double(row, 14),
                 .ppi_y = sqlite3_column_double(row, 15),
                 .format = wh_text_or_null(arena, row, 16),
                 .width = sqlite3_column_int(row, 17),
                 .height = sqlite3_column_int(row, 18)},
        .standing = (whorl_standing)sqlite3_column_int(row, 19),
    };
}

whorl_status whorl_latent_list(whorl_gallery *gallery, const whorl_latent_listing *listing,
                               whorl_error *error)
{
    WH_TRY(wh_schema_present(gallery, error));
    whorl_status status = WHORL_OK;
    int64_t after = listing->number > 0 ? listing->number - 1 : listing->after;
    for (bool more = true; more;) {
        wh_arena arena = {0};
        whorl_stored_latent page[PAGE_ROWS];
        size_t count = 0;
        wh_database_begin_read(gallery->database);
        sqlite3_stmt *rows = query_latents(gallery->database, listing, after);
        while (count < PAGE_ROWS && wh_next_row(gallery->database, rows)) {
            after = sqlite3_column_int64(rows, 0);
            if (!wh_is_mark_withheld(gallery, after))
                page[count++] = copy_latent(&arena, rows);
        }
        status = wh_database_end(gallery->database, wh_arena_status(&arena, error), error);
        more = status == WHORL_OK && count > 0;
        for (size_t i = 0; i < count && more; i++)
            more = listing->visit(listing->user, &page[i]);
        wh_arena_clear(&arena);
    }
    return status;
}

whorl_status whorl_latent_revisions(whorl_gallery *gallery, int64_t latent,
                                    bool (*visit)(void *user, const whorl_revision *revision),
                                    void *user, whorl_error *error)
{
    wh_database *database = gallery->database;
    whorl_status status = WHORL_OK;
    whorl_revision each = {0};
    for (bool more = true; more;) {
        wh_arena arena = {0};
        wh_database_begin_read(database);
        sqlite3_stmt *row = wh_query(database,
                                     "SELECT revision, saved, author FROM markups"
                                     " WHERE latent = ? AND revision > ? ORDER BY revision",
                                     wh_integer(latent), wh_integer(each.revision));
        more = wh_next_row(database, row) && !wh_is_mark_withheld(gallery, latent);
        if (more)
            each = (whorl_revision){sqlite3_column_int(row, 0), wh_text_or_null(&arena, row, 1),
                                    wh_text_or_null(&arena, row, 2)};
        status = each.revision ? wh_arena_status(&arena, error)
                               : wh_fail_no_latent(gallery, latent, error);
        status = wh_database_end(database, status, error);
        more = more && status == WHORL_OK && visit(user, &each);
        wh_arena_clear(&arena);
    }
    return status;
}

whorl_status whorl_latent_markup(whorl_gallery *gallery, int64_t latent, int revision,
                                 whorl_markup **markup, whorl_error *error)
{
    *markup = NULL;
    wh_database_begin_read(gallery->database);
    whorl_status status = wh_check_mark_shown(gallery, latent, error);
    if (status == WHORL_OK)
        status = wh_markup_load(gallery, latent, revision, markup, error);
    status = wh_database_end(gallery->database, status, error);
    if (status != WHORL_OK) {
        whorl_markup_free(*markup);
        *markup = NULL;
    }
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
    const bool found = wh_next_row(database, row) && !wh_is_mark_withheld(gallery, latent);
    const wh_digest digest = found ? wh_column_digest(row, 0) : (wh_digest){0};
    WH_TRY(wh_database_end(database, found ? WHORL_OK : wh_fail_no_latent(gallery, latent, error),
                           error));
    return wh_source_load(gallery, &digest, bytes, error);
}

static sqlite3_stmt *query_hits(wh_database *database, const whorl_hit_listing *listing,
                                int64_t after)
{
    return wh_query(
        database,
        "SELECT hits.number, latent, cases.id, exhibit, name, people.id,"
        " (SELECT number FROM prints WHERE number = hits.print), hits.position, revision, score,"
        " fmr, fpir, found, verdict, " WH_HIT_OPINION ", conclusion, standing"
        " FROM hits CROSS JOIN latents ON latent = latents.number"
        " CROSS JOIN cases ON case_number = cases.number"
        " CROSS JOIN people ON hits.person = people.number" WH_JOIN_HIT_DECISION
        " WHERE hits.number > ?1 AND hits.number <= ?4 AND (?2 OR (NOT verdict AND solved IS NULL))"
        " AND (?3 IS NULL OR cases.id = ?3) ORDER BY hits.number",
        wh_integer(after), wh_integer(listing->all), wh_text(listing->case_id),
        wh_integer(listing->number ? listing->number : INT64_MAX));
}

static whorl_hit copy_hit(wh_arena *arena, sqlite3_stmt *row)
{
    const int verdict = sqlite3_column_int(row, 13);
    return (whorl_hit){
        .number = sqlite3_column_int64(row, 0),
        .latent = sqlite3_column_int64(row, 1),
        .case_id = wh_text_or_null(arena, row, 2),
        .exhibit = wh_text_or_null(arena, row, 3),
        .name = wh_text_or_null(arena, row, 4),
        .id = wh_text_or_null(arena, row, 5),
        .print = sqlite3_column_int64(row, 6),
        .position = sqlite3_column_int(row, 7),
        .revision = sqlite3_column_int(row, 8),
        .score = sqlite3_column_double(row, 9),
        .fmr = sqlite3_column_double(row, 10),
        .fpir = sqlite3_column_double(row, 11),
        .found = wh_text_or_null(arena, row, 12),
        .verdict = (unsigned)verdict <= WHORL_VERDICT_CONFIRMED ? verdict : WHORL_VERDICT_WAITING,
        .decided = wh_text_or_null(arena, row, 14),
        .examiner = wh_text_or_null(arena, row, 15),
        .note = wh_text_or_null(arena, row, 16),
        .conclusion = (uint16_t)sqlite3_column_int(row, 17),
        .standing = (uint16_t)sqlite3_column_int(row, 18),
    };
}

/* `after` moves on to the page's last hit, or to -1 if the list has ended. */
static whorl_status visit_hits(const whorl_gallery *gallery, const whorl_hit_listing *listing,
                               int64_t *after, wh_arena *arena, whorl_error *error)
{
    wh_database *database = gallery->database;
    whorl_hit page[PAGE_ROWS], *end = page;
    wh_database_begin_read(database);
    sqlite3_stmt *rows = query_hits(database, listing, *after);
    while (end < page + PAGE_ROWS && wh_next_row(database, rows))
        if (!wh_is_mark_withheld(gallery, sqlite3_column_int64(rows, 1)))
            *end++ = copy_hit(arena, rows);
    WH_TRY(wh_database_end(database, wh_arena_status(arena, error), error));
    *after = -1;
    for (const whorl_hit *hit = page; hit < end; hit++)
        if (!listing->visit(listing->user, hit))
            return WHORL_OK;
    if (end > page)
        *after = end[-1].number;
    return WHORL_OK;
}

whorl_status whorl_hit_list(whorl_gallery *gallery, const whorl_hit_listing *listing,
                            whorl_error *error)
{
    WH_TRY(wh_schema_present(gallery, error));
    wh_arena arena = {0};
    whorl_status status = WHORL_OK;
    for (int64_t after = listing->number > 0 ? listing->number - 1 : listing->after;
         after >= 0 && status == WHORL_OK; wh_arena_clear(&arena))
        status = visit_hits(gallery, listing, &after, &arena, error);
    return status;
}
