/* The images of a case: keeping their files, and their scale. */
#include "examination/cases.h"

static const double MILLIMETRES_PER_INCH = 25.4;

typedef struct arrival {
    const whorl_case_image *given;
    wh_image_key key;
    int width, height;
} arrival;

static whorl_status note_print(arrival *fresh, const whorl_input *input, whorl_error *error)
{
    const size_t count = whorl_input_count(input), chosen = fresh->given->print;
    if (chosen ? chosen > count : count > 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "holds %zu print%s; choose one of them", count,
                       count > 1 ? "s" : "");
    fresh->key.print = chosen ? chosen : 1;
    const whorl_print *print = whorl_input_print(input, fresh->key.print - 1);
    fresh->width = print->width;
    fresh->height = print->height;
    return print->image ? whorl_image_sha256(print->image, &fresh->key.pixels, error) : WHORL_OK;
}

static whorl_status inspect(arrival *fresh, whorl_error *error)
{
    const whorl_record_source *source = &fresh->given->source;
    if (!source->data || source->size > WH_MAX_SOURCE_SIZE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "an image needs a file of up to %d MB",
                       WHORL_MAX_FILE_MB);
    WH_TRY(wh_digest_of(source->data, source->size, &fresh->key.file, error));
    whorl_input *input;
    whorl_status status =
        whorl_read_bytes(source->data, source->size, &source->read, &input, error);
    if (status == WHORL_OK)
        status = note_print(fresh, input, error);
    whorl_input_free(input);
    return source->name ? wh_error_prefix(error, status, source->name) : status;
}

static whorl_status store(const whorl_gallery *gallery, int64_t case_number, const arrival *fresh,
                          int64_t *number, whorl_error *error)
{
    wh_database *database = gallery->database;
    const whorl_record_source *source = &fresh->given->source;
    const whorl_read_options *read = &source->read;
    int64_t exhibit;
    WH_TRY(wh_open_exhibit(gallery, case_number, fresh->given->exhibit, &exhibit, error));
    *number = wh_ask(database,
                     "SELECT number FROM images WHERE sha256 = ? AND source_print + 1 = ?"
                     " AND +exhibit = ?",
                     wh_digest_value(&fresh->key.file), wh_integer((int64_t)fresh->key.print),
                     wh_integer(exhibit));
    if (*number)
        return WHORL_OK;
    if (read->ppi_y > 0 && read->ppi_y != read->ppi)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a case's image is given one resolution");
    wh_run(database,
           "INSERT INTO images (sha256, source_print, pixels, exhibit, source_name, source_size,"
           " source_format, source_width, source_height, width, height, ppi, received_by,"
           " source_kept, received) VALUES (?, ? - 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1,"
           " " WH_SQL_NOW ")",
           WH_IMAGE_VALUES(&fresh->key), wh_integer(exhibit), wh_text(source->name),
           wh_integer((int64_t)source->size), wh_text(read->format), wh_integer_if_set(read->width),
           wh_integer_if_set(read->height), wh_integer_if_set(fresh->width),
           wh_integer_if_set(fresh->height), wh_real_if_set(read->ppi), wh_text(gallery->actor));
    *number = wh_last_inserted(database);
    WH_TRY(wh_log_case(gallery, "image_add", case_number,
                       json_pack("{sI ss}", "image", (json_int_t)*number, "sha256",
                                 wh_digest_hex(&fresh->key.file).hex),
                       error));
    /* A failed query may have given up the lock that files are written under. */
    return wh_database_healthy(database) ? wh_source_store(gallery, &fresh->key.file, source, error)
                                         : WHORL_ERR_IO;
}

whorl_status whorl_case_image_add(whorl_gallery *gallery, int64_t case_number,
                                  const whorl_case_image *image, int64_t *number,
                                  whorl_error *error)
{
    *number = 0;
    arrival fresh = {.given = image};
    WH_TRY(inspect(&fresh, error));
    WH_TRY(wh_announce_source(gallery, &fresh.key.file, error));
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, store(gallery, case_number, &fresh, number, error), error);
}

whorl_status whorl_case_image_describe(whorl_gallery *gallery, int64_t image, whorl_bytes *json,
                                       whorl_error *error)
{
    wh_database *database = gallery->database;
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    const whorl_status status = wh_reach_image(gallery, image, WH_TO_READ, &(int64_t){0}, error);
    json_t *view = NULL;
    if (status == WHORL_OK) {
        view = wh_row_view(
            database, wh_query(database, "SELECT " WH_IMAGE_SUMMARY " FROM images WHERE number = ?",
                               wh_integer(image)));
        sqlite3_stmt *marks = wh_query(database,
                                       "SELECT " WH_MARK_SUMMARY " FROM" WH_MARKS_IN_CASES
                                       "WHERE marks.image = ? ORDER BY marks.number",
                                       wh_integer(image));
        wh_put(database, view, "marks", wh_rows_view(database, marks));
    }
    return wh_end_view(gallery, status, &view, json, error);
}

static whorl_status calibrate(const whorl_gallery *gallery, int64_t image, double ppi,
                              const json_t *ruler, wh_arena *arena, whorl_error *error)
{
    int64_t case_number;
    WH_TRY(wh_reach_image(gallery, image, WH_TO_CHANGE, &case_number, error));
    wh_run(gallery->database, "UPDATE images SET ppi = ?, ruler = ? WHERE number = ?", wh_real(ppi),
           wh_text(ruler ? wh_json_text(arena, ruler) : NULL), wh_integer(image));
    WH_TRY(wh_arena_status(arena, error));
    return wh_log_case(gallery, "image_calibrate", case_number,
                       json_pack("{sI sf}", "image", (json_int_t)image, "ppi", ppi), error);
}

whorl_status whorl_case_image_calibrate(whorl_gallery *gallery, int64_t image, double ppi,
                                        const whorl_ruler *ruler, whorl_error *error)
{
    if (ruler)
        ppi = round(hypot(ruler->to.x - ruler->from.x, ruler->to.y - ruler->from.y) /
                    ruler->millimetres * MILLIMETRES_PER_INCH);
    if (!(ppi >= WHORL_MIN_PPI && ppi <= WHORL_MAX_PPI))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a resolution of %g ppi is outside %d to %d", ppi,
                       WHORL_MIN_PPI, WHORL_MAX_PPI);
    WH_TRY(wh_begin_change(gallery, error));
    json_t *line = ruler ? json_pack("{s{sf sf} s{sf sf} sf}", "from", "x", ruler->from.x, "y",
                                     ruler->from.y, "to", "x", ruler->to.x, "y", ruler->to.y,
                                     "millimetres", ruler->millimetres)
                         : NULL;
    wh_arena arena = {.failed = ruler && !line};
    const whorl_status status =
        wh_end_change(gallery, calibrate(gallery, image, ppi, line, &arena, error), error);
    wh_arena_clear(&arena);
    json_decref(line);
    return status;
}

static whorl_status erase(const whorl_gallery *gallery, int64_t image, whorl_error *error)
{
    wh_database *database = gallery->database;
    int64_t case_number;
    WH_TRY(wh_reach_image(gallery, image, WH_TO_CHANGE, &case_number, error));
    if (wh_ask(database, "SELECT 1 FROM marks WHERE image = ?", wh_integer(image)))
        return wh_fail(error, WHORL_ERR_CONFLICT, "the image has marks; remove them first");
    wh_run(database, "UPDATE images SET received = NULL WHERE number = ?", wh_integer(image));
    wh_image_prune(database, image);
    return wh_log_case(gallery, "image_remove", case_number,
                       json_pack("{sI}", "image", (json_int_t)image), error);
}

whorl_status whorl_case_image_remove(whorl_gallery *gallery, int64_t image, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, erase(gallery, image, error), error);
}
