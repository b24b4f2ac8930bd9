#include "casework/marks.h"

#include <stdio.h>
#include <stdlib.h>

#include "casework/casework.h"
#include "casework/reviews.h"
#include "gallery/schema.h"

whorl_status whorl_image_sha256(const whorl_image *image, whorl_sha256 *digest, whorl_error *error)
{
    const int width = whorl_image_width(image), height = whorl_image_height(image);
    WH_TRY(whorl_sha256_of(whorl_image_pixels(image), (size_t)width * height, digest, error));
    char summary[sizeof digest->hex + sizeof "16000x16000:"];
    const int length = snprintf(summary, sizeof summary, "%dx%d:%s", width, height, digest->hex);
    return whorl_sha256_of(summary, (size_t)length, digest, error);
}

static whorl_status read_key(const whorl_mark_query *query, wh_image_key *key, whorl_error *error)
{
    if (!query->probe)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a mark is found by its file's SHA-256");
    if (query->probe_print > WHORL_MAX_PRINTS_PER_FILE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a file holds at most %d prints",
                       WHORL_MAX_PRINTS_PER_FILE);
    whorl_sha256 file;
    WH_TRY(wh_probe_digest(query->probe, &file, error));
    wh_digest_parse(file.hex, &key->file);
    key->print = query->probe_print ? query->probe_print : 1;
    return query->image ? wh_probe_digest(query->image, &key->pixels, error) : WHORL_OK;
}

static whorl_status read_marks(const whorl_gallery *gallery, whorl_marks *marks, whorl_error *error)
{
    wh_arena *arena = &marks->arena;
    sqlite3_stmt *rows =
        wh_query(gallery->database,
                 "SELECT count(*) OVER (), marks.number, extent, id, exhibits.name, marks.name"
                 " FROM images JOIN marks ON image = images.number"
                 " LEFT JOIN exhibits ON exhibit = exhibits.number"
                 " LEFT JOIN cases ON case_number = cases.number"
                 " WHERE " WH_IS_IMAGE " ORDER BY marks.number",
                 WH_IMAGE_VALUES(&marks->image));
    while (wh_next_row(gallery->database, rows)) {
        if (!marks->items)
            marks->items =
                wh_arena_take(arena, (size_t)sqlite3_column_int64(rows, 0) * sizeof(whorl_mark));
        const int64_t number = sqlite3_column_int64(rows, 1);
        const whorl_extent *extent = wh_column_extent(arena, rows, 2);
        if (!marks->items || arena->failed)
            return wh_fail_memory(error);
        if (!extent)
            return wh_fail(error, WHORL_ERR_DAMAGED, "%s: mark %" PRId64 " is damaged",
                           gallery->folder, number);
        marks->items[marks->count++] = (whorl_mark){.number = number,
                                                    .extent = *extent,
                                                    .case_id = wh_text_or_null(arena, rows, 3),
                                                    .exhibit = wh_text_or_null(arena, rows, 4),
                                                    .name = wh_text_or_null(arena, rows, 5)};
    }
    return wh_arena_status(arena, error);
}

const whorl_mark *wh_marks_numbered(const whorl_marks *marks, int64_t number)
{
    for (size_t i = 0; i < marks->count; i++)
        if (marks->items[i].number == number)
            return &marks->items[i];
    return NULL;
}

/* NULL unless there is exactly one at the place. */
static const whorl_mark *sole_mark(const whorl_marks *marks, bool exactly)
{
    const whorl_mark *found = NULL;
    for (size_t i = 0; i < marks->count; i++) {
        const whorl_mark *each = &marks->items[i];
        if (each->overlap != WHORL_OVERLAP_SAME ||
            (exactly && !wh_extents_equal(&each->extent, marks->extent)))
            continue;
        if (found)
            return NULL;
        found = each;
    }
    return found;
}

whorl_status wh_marks_find(const whorl_gallery *gallery, const whorl_mark_query *query,
                           whorl_marks *marks, whorl_error *error)
{
    WH_TRY(read_key(query, &marks->image, error));
    if (query->extent)
        WH_TRY(wh_check_extent(query->extent, error));
    WH_TRY(read_marks(gallery, marks, error));
    const whorl_mark *meant = wh_marks_numbered(marks, query->mark);
    marks->extent = !query->extent && meant ? &meant->extent : query->extent;
    if (!marks->extent)
        return WHORL_OK;
    for (size_t i = 0; i < marks->count; i++)
        marks->items[i].overlap = wh_extent_overlap(&marks->items[i].extent, marks->extent);
    marks->match = meant && meant->overlap == WHORL_OVERLAP_SAME ? meant : sole_mark(marks, false);
    if (!marks->match)
        marks->match = sole_mark(marks, true);
    return WHORL_OK;
}

whorl_status wh_marks_around(const whorl_gallery *gallery, int64_t latent, whorl_marks *marks,
                             whorl_error *error)
{
    sqlite3_stmt *row = wh_query(gallery->database,
                                 "SELECT lower(hex(sha256)), pixels, source_print + 1 FROM marks"
                                 " JOIN images ON image = images.number"
                                 " WHERE marks.number = ? AND name IS NOT NULL",
                                 wh_integer(latent));
    if (!wh_next_row(gallery->database, row))
        return wh_fail_no_latent(gallery, latent, error);
    const whorl_sha256 file = wh_column_sha256(row, 0), pixels = wh_column_sha256(row, 1);
    const whorl_mark_query place = {.probe = &file,
                                    .probe_print = (size_t)sqlite3_column_int64(row, 2),
                                    .image = *pixels.hex ? &pixels : NULL,
                                    .mark = latent};
    return wh_marks_find(gallery, &place, marks, error);
}

void wh_image_note_pixels(wh_database *database, const wh_image_key *key)
{
    wh_run(database,
           "UPDATE images SET pixels = ?3"
           " WHERE sha256 = ?1 AND source_print + 1 = ?2 AND ?3 IS NOT NULL AND pixels IS NOT ?3",
           WH_IMAGE_VALUES(key));
}

/* The row of an image that belongs to no exhibit, and whose file is not kept. */
static int64_t loose_image(wh_database *database, const wh_image_key *key)
{
    const int64_t known = wh_ask(database,
                                 "SELECT number FROM images"
                                 " WHERE sha256 = ? AND source_print + 1 = ? AND +exhibit IS NULL",
                                 wh_digest_value(&key->file), wh_integer((int64_t)key->print));
    if (known)
        return known;
    wh_run(database, "INSERT INTO images (sha256, source_print, pixels) VALUES (?, ? - 1, ?)",
           WH_IMAGE_VALUES(key));
    return wh_last_inserted(database);
}

whorl_status wh_marks_claim(const whorl_gallery *gallery, whorl_marks *marks, int64_t *number,
                            whorl_error *error)
{
    wh_database *database = gallery->database;
    wh_image_note_pixels(database, &marks->image);
    if (marks->match) {
        *number = marks->match->number;
        return WHORL_OK;
    }
    for (size_t i = 0; i < marks->count; i++)
        if (marks->items[i].overlap == WHORL_OVERLAP_SAME)
            return wh_fail(error, WHORL_ERR_CONFLICT,
                           "mark %" PRId64 " and another lie there; say which is meant",
                           marks->items[i].number);
    wh_run(database, "INSERT INTO marks (image, extent) VALUES (?, ?)",
           wh_integer(loose_image(database, &marks->image)),
           wh_text(wh_extent_format(&marks->arena, marks->extent)));
    *number = wh_last_inserted(database);
    return wh_arena_status(&marks->arena, error);
}

int64_t wh_marks_name(const whorl_gallery *gallery, whorl_marks *marks, int64_t image,
                      const char *name)
{
    wh_database *database = gallery->database;
    int64_t number = marks->match && !marks->match->name ? marks->match->number : 0;
    if (!number) {
        wh_run(database, "INSERT INTO marks (image, extent) VALUES (?, ?)", wh_integer(image),
               wh_text(wh_extent_format(&marks->arena, marks->extent)));
        number = wh_last_inserted(database);
    }
    const int64_t former_image = wh_image_of(database, number);
    wh_run(database, "UPDATE marks SET image = ?, name = ?, marked_by = ? WHERE number = ?",
           wh_integer(image), wh_text(name), wh_text(gallery->actor), wh_integer(number));
    wh_image_prune(database, former_image);
    wh_queue_reviews(database, number);
    return number;
}

int64_t wh_image_of(wh_database *database, int64_t mark)
{
    return wh_ask(database, "SELECT image FROM marks WHERE number = ?", wh_integer(mark));
}

/* Each statement gives the row above the one that it deleted. */
void wh_image_prune(wh_database *database, int64_t image)
{
    static const char *const LEVELS[] = {
        "DELETE FROM images WHERE number = ?1 AND received IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM marks WHERE image = ?1) RETURNING exhibit",
        "DELETE FROM exhibits WHERE number = ?1 AND description IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM images WHERE exhibit = ?1) RETURNING case_number",
        "DELETE FROM cases WHERE number = ?1 AND title IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM exhibits WHERE case_number = ?1)",
    };
    int64_t row = image;
    for (size_t i = 0; i < WH_COUNT(LEVELS) && row; i++)
        row = wh_ask(database, LEVELS[i], wh_integer(row));
}

whorl_status whorl_marks_find(whorl_gallery *gallery, const whorl_mark_query *query,
                              whorl_marks **marks, whorl_error *error)
{
    *marks = NULL;
    WH_TRY(wh_schema_present(gallery, error));
    whorl_marks *found = calloc(1, sizeof *found);
    if (!found)
        return wh_fail_memory(error);
    wh_database_begin_read(gallery->database);
    whorl_status status = wh_marks_find(gallery, query, found, error);
    for (whorl_mark *each = found->items; each && each < found->items + found->count; each++)
        if (wh_is_mark_withheld(gallery, each->number))
            each->case_id = each->exhibit = each->name = NULL;
    status = wh_database_end(gallery->database, status, error);
    if (status == WHORL_OK)
        *marks = found;
    else
        whorl_marks_free(found);
    return status;
}

void whorl_marks_free(whorl_marks *marks)
{
    if (marks)
        wh_arena_clear(&marks->arena);
    free(marks);
}

size_t whorl_marks_count(const whorl_marks *marks)
{
    return marks->count;
}

const whorl_mark *whorl_marks_at(const whorl_marks *marks, size_t number)
{
    return number < marks->count ? &marks->items[number] : NULL;
}

const whorl_mark *whorl_marks_match(const whorl_marks *marks)
{
    return marks->match;
}
