/* Reading a case's image again. */
#include <stdio.h>

#include "examination/cases.h"
#include "picture/picture.h"

void wh_image_source(wh_database *database, int64_t image, int64_t mark, whorl_image_source *source)
{
    sqlite3_stmt *row =
        wh_query(database,
                 "SELECT lower(hex(sha256)), source_print + 1, source_format, source_width,"
                 " source_height, coalesce(ppi, source_ppi, " WH_IMAGE_PPI "),"
                 " iif(ppi IS NULL, source_ppi_y, NULL) FROM images"
                 " LEFT JOIN marks ON marks.number = ? WHERE images.number = ?",
                 wh_integer(mark), wh_integer(image));
    *source = (whorl_image_source){0};
    if (!wh_next_row(database, row))
        return;
    const char *format = wh_column_text(row, 2);
    *source = (whorl_image_source){.sha256 = wh_column_sha256(row, 0),
                                   .print = (size_t)sqlite3_column_int64(row, 1),
                                   .read = {.format = format ? source->format : NULL,
                                            .width = sqlite3_column_int(row, 3),
                                            .height = sqlite3_column_int(row, 4),
                                            .ppi = sqlite3_column_double(row, 5),
                                            .ppi_y = sqlite3_column_double(row, 6)}};
    snprintf(source->format, sizeof source->format, "%s", format ? format : "");
}

/* `blind` says that the actor is shown nothing else of its case. */
static whorl_status load(whorl_gallery *gallery, int64_t image, whorl_image_source *source,
                         whorl_bytes *file, bool *blind, whorl_error *error)
{
    WH_TRY(wh_begin_view(gallery, error));
    int64_t case_number;
    const whorl_status status = wh_reach_image(gallery, image, WH_AS_REVIEWER, &case_number, error);
    *blind = wh_check_case_shown(gallery, case_number, NULL) != WHORL_OK;
    wh_image_source(gallery->database, status == WHORL_OK ? image : 0, 0, source);
    WH_TRY(wh_database_end(gallery->database, status, error));
    wh_digest digest = {0};
    wh_digest_parse(source->sha256.hex, &digest);
    return file ? wh_source_load(gallery, &digest, file, error) : WHORL_OK;
}

static whorl_status write_pixels(const whorl_bytes *file, const whorl_image_source *source,
                                 whorl_bytes *copy, whorl_error *error)
{
    whorl_picture *picture;
    WH_TRY(whorl_picture_decode(file->data, file->size, &source->read, source->print, &picture,
                                error));
    const whorl_picture_info info = whorl_picture_describe(picture);
    whorl_raster samples = picture->samples;
    samples.ppi_x = info.scale_known ? info.ppi_x : 0;
    samples.ppi_y = info.scale_known ? info.ppi_y : 0;
    const whorl_status status = whorl_raster_to_bytes(&samples, "png", copy, error);
    whorl_picture_free(picture);
    return status;
}

static whorl_status write_minutiae(const whorl_print *print, whorl_bytes *copy, whorl_error *error)
{
    const whorl_print kept = {.minutiae = print->minutiae,
                              .minutia_count = print->minutia_count,
                              .width = print->width,
                              .height = print->height,
                              .ppi_x = print->ppi_x,
                              .ppi_y = print->ppi_y,
                              .impression = WHORL_IMPRESSION_UNKNOWN};
    return whorl_prints_to_bytes(&kept, 1, NULL, "json", NULL, copy, error);
}

/* A file can hold the first examiner's markup, names, and the case's other images. */
static whorl_status write_evidence(const whorl_bytes *file, const whorl_image_source *source,
                                   whorl_bytes *copy, whorl_error *error)
{
    whorl_input *input;
    WH_TRY(whorl_read_bytes(file->data, file->size, &source->read, &input, error));
    const whorl_print *print = whorl_input_print(input, source->print - 1);
    const whorl_status status = print && !print->image ? write_minutiae(print, copy, error)
                                                       : write_pixels(file, source, copy, error);
    whorl_input_free(input);
    return status;
}

whorl_status whorl_case_image_file(whorl_gallery *gallery, int64_t image,
                                   whorl_image_source *source, whorl_bytes *file,
                                   whorl_error *error)
{
    if (file)
        *file = (whorl_bytes){0};
    bool blind;
    WH_TRY(load(gallery, image, source, file, &blind, error));
    if (!file || !blind)
        return WHORL_OK;
    whorl_bytes original = *file;
    *file = (whorl_bytes){0};
    const whorl_status status = write_evidence(&original, source, file, error);
    whorl_bytes_free(&original);
    *source = (whorl_image_source){.sha256 = source->sha256,
                                   .print = 1,
                                   .read = {.ppi = source->read.ppi, .ppi_y = source->read.ppi_y}};
    return status;
}

whorl_status whorl_case_image_picture(whorl_gallery *gallery, int64_t image,
                                      whorl_picture **picture, whorl_error *error)
{
    *picture = NULL;
    whorl_image_source source;
    whorl_bytes file;
    WH_TRY(load(gallery, image, &source, &file, &(bool){false}, error));
    source.read.ppi = source.read.ppi_y = 0;
    const whorl_status status =
        whorl_picture_decode(file.data, file.size, &source.read, source.print, picture, error);
    whorl_bytes_free(&file);
    return status;
}
