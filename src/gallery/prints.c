/* Fetching one print's template or image. */
#include <inttypes.h>
#include <stdio.h>

#include "extract/card/cut.h"
#include "gallery/slap_outline.h"
#include "gallery/sources.h"
#include "image/image.h"

static whorl_status fail_no_image(const whorl_gallery *gallery, int64_t print, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no image was kept of print %" PRId64,
                   gallery->folder, print);
}

whorl_status wh_gallery_decode(const whorl_gallery *gallery, int64_t number, wh_span stored,
                               whorl_template **result, whorl_error *error)
{
    whorl_error cause;
    if (whorl_template_decode(stored.data, stored.size, result, &cause) == WHORL_OK)
        return WHORL_OK;
    const whorl_status status = cause.status == WHORL_ERR_FORMAT ? WHORL_ERR_DAMAGED : cause.status;
    return wh_fail(error, status, "%s: print %" PRId64 ": %s", gallery->folder, number,
                   cause.message);
}

static whorl_status read_template(const whorl_gallery *gallery, int64_t print,
                                  whorl_template **result, whorl_error *error)
{
    sqlite3_stmt *row = wh_query(gallery->database, "SELECT template FROM prints WHERE number = ?",
                                 wh_integer(print));
    if (!wh_next_row(gallery->database, row))
        return wh_fail_unknown_print(gallery, print, error);
    return wh_gallery_decode(gallery, print, wh_column_span(row, 0), result, error);
}

whorl_status whorl_gallery_template(whorl_gallery *gallery, int64_t print, whorl_template **result,
                                    whorl_error *error)
{
    *result = NULL;
    wh_database_begin_read(gallery->database);
    const whorl_status status =
        wh_database_end(gallery->database, read_template(gallery, print, result, error), error);
    if (status != WHORL_OK) {
        whorl_template_free(*result);
        *result = NULL;
    }
    return status;
}

whorl_status wh_provenance_find(const whorl_gallery *gallery, int64_t print, wh_provenance *source,
                                whorl_error *error)
{
    sqlite3_stmt *row = wh_query(gallery->database,
                                 "SELECT source_kept, sha256, source_ppi, source_ppi_y,"
                                 " coalesce(source_format, ''), source_width, source_height,"
                                 " source_print, outline"
                                 " FROM prints JOIN records ON record = records.number"
                                 " WHERE prints.number = ?",
                                 wh_integer(print));
    if (!wh_next_row(gallery->database, row))
        return wh_fail_unknown_print(gallery, print, error);
    if (!sqlite3_column_int(row, 0))
        return fail_no_image(gallery, print, error);
    source->digest = wh_column_digest(row, 1);
    snprintf(source->format, sizeof source->format, "%s", sqlite3_column_text(row, 4));
    source->read = (whorl_read_options){.ppi = sqlite3_column_double(row, 2),
                                        .ppi_y = sqlite3_column_double(row, 3),
                                        .format = *source->format ? source->format : NULL,
                                        .width = sqlite3_column_int(row, 5),
                                        .height = sqlite3_column_int(row, 6)};
    source->place.print = (size_t)sqlite3_column_int64(row, 7);
    source->place.outline = wh_slap_outline_parse(wh_column_text(row, 8), &source->place.cut);
    return WHORL_OK;
}

whorl_status wh_provenance_read(const whorl_gallery *gallery, const wh_provenance *source,
                                whorl_input **input, whorl_error *error)
{
    whorl_bytes bytes;
    WH_TRY(wh_source_load(gallery, &source->digest, &bytes, error));
    const whorl_status status =
        whorl_read_bytes(bytes.data, bytes.size, &source->read, input, error);
    whorl_bytes_free(&bytes);
    return wh_error_prefix(error, status, gallery->folder);
}

static whorl_status find_source(whorl_gallery *gallery, int64_t print, wh_provenance *source,
                                whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    return wh_database_end(gallery->database, wh_provenance_find(gallery, print, source, error),
                           error);
}

static whorl_status explain_missing(whorl_gallery *gallery, int64_t print, whorl_error *error)
{
    wh_provenance source = {0};
    WH_TRY(find_source(gallery, print, &source, error)); /* it may have been erased meanwhile */
    return wh_fail(error, WHORL_ERR_DAMAGED, "%s: the file of print %" PRId64 " is missing",
                   gallery->folder, print);
}

whorl_status whorl_gallery_source(whorl_gallery *gallery, int64_t print, whorl_input **input,
                                  whorl_source_place *place, whorl_error *error)
{
    *input = NULL;
    wh_provenance source = {0};
    WH_TRY(find_source(gallery, print, &source, error));
    *place = source.place;
    const whorl_status status = wh_provenance_read(gallery, &source, input, error);
    return status == WHORL_ERR_NOT_FOUND ? explain_missing(gallery, print, error) : status;
}

whorl_status whorl_gallery_image(whorl_gallery *gallery, int64_t print, whorl_image **image,
                                 whorl_error *error)
{
    *image = NULL;
    whorl_input *input;
    whorl_source_place place;
    WH_TRY(whorl_gallery_source(gallery, print, &input, &place, error));
    const whorl_print *found = whorl_input_print(input, place.print);
    const whorl_image *original = found ? found->image : NULL;
    const whorl_status status = original ? wh_image_of_place(original, &place, image, error)
                                         : fail_no_image(gallery, print, error);
    whorl_input_free(input);
    return status;
}

static whorl_box box_around(const whorl_outline *outline)
{
    if (outline->corner_count == 0)
        return (whorl_box){0};
    whorl_point least = outline->corners[0], most = least;
    for (size_t i = 1; i < outline->corner_count; i++) {
        const whorl_point corner = outline->corners[i];
        least = (whorl_point){fmin(least.x, corner.x), fmin(least.y, corner.y)};
        most = (whorl_point){fmax(most.x, corner.x), fmax(most.y, corner.y)};
    }
    const int x = (int)least.x, y = (int)least.y;
    return (whorl_box){x, y, (int)ceil(most.x) - x, (int)ceil(most.y) - y};
}

whorl_status whorl_gallery_picture(whorl_gallery *gallery, int64_t print, whorl_picture **picture,
                                   whorl_box *finger, whorl_error *error)
{
    *picture = NULL;
    wh_provenance source = {0};
    WH_TRY(find_source(gallery, print, &source, error));
    *finger = box_around(&source.place.outline);
    whorl_bytes bytes;
    whorl_status status = wh_source_load(gallery, &source.digest, &bytes, error);
    WH_TRY(status == WHORL_ERR_NOT_FOUND ? explain_missing(gallery, print, error) : status);
    status = whorl_picture_decode(bytes.data, bytes.size, &source.read, source.place.print + 1,
                                  picture, error);
    whorl_bytes_free(&bytes);
    return status == WHORL_ERR_FORMAT ? fail_no_image(gallery, print, error)
                                      : wh_error_prefix(error, status, gallery->folder);
}
