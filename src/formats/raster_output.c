/* Writing what filters make. */

#include "base/chars.h"
#include "base/numeric.h"
#include "formats/image/pfm.h"
#include "formats/output.h"
#include "formats/text/matrix.h"
#include "image/image.h"
#include "image/raster.h"
#include "whorl/picture.h"

static whorl_status write_txt(const whorl_raster *raster, wh_writer *out, whorl_error *error)
{
    (void)error;
    wh_matrix_encode(raster, ' ', out);
    return WHORL_OK;
}

static whorl_status write_csv(const whorl_raster *raster, wh_writer *out, whorl_error *error)
{
    (void)error;
    wh_matrix_encode(raster, ',', out);
    return WHORL_OK;
}

static whorl_status write_tsv(const whorl_raster *raster, wh_writer *out, whorl_error *error)
{
    (void)error;
    wh_matrix_encode(raster, '\t', out);
    return WHORL_OK;
}

/* These hold bare numbers, and never a print. */
static const wh_format NUMBER_FORMATS[] = {
    {.name = "pfm", .write_raster = wh_pfm_encode, .deepest = WHORL_DEPTH_FLOAT},
    {.name = "txt", .write_raster = write_txt, .deepest = WHORL_DEPTH_FLOAT},
    {.name = "csv", .write_raster = write_csv, .deepest = WHORL_DEPTH_FLOAT},
    {.name = "tsv", .write_raster = write_tsv, .deepest = WHORL_DEPTH_FLOAT},
};

typedef struct choice {
    const wh_format *format;
    const char *name;
    bool numbers, colour;
} choice;

static whorl_status choose(const char *name_or_path, choice *chosen, whorl_error *error)
{
    const char *dot = strrchr(name_or_path, '.');
    const char *name = dot ? dot + 1 : name_or_path;
    for (size_t i = 0; i < WH_COUNT(NUMBER_FORMATS); i++) {
        const wh_format *format = &NUMBER_FORMATS[i];
        *chosen = (choice){format, name, true, format->write_raster == wh_pfm_encode};
        if (wh_same_caseless(name, format->name))
            return WHORL_OK;
    }
    whorl_error cause;
    if (wh_format_named(name, WH_WRITE_IMAGE, &chosen->format, &cause) != WHORL_OK)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s, pfm, txt, csv, tsv", cause.message);
    chosen->numbers = false;
    chosen->colour = chosen->format->write_raster && !wh_same_caseless(name, "pgm");
    return WHORL_OK;
}

static whorl_status check(const choice *chosen, int channels, whorl_depth depth, whorl_error *error)
{
    if (channels != 1 && channels != 3)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a file holds 1 or 3 channels, not %d", channels);
    if (channels > 1 && !chosen->colour)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "%s cannot hold colour; write png, tiff, ppm or pfm", chosen->name);
    if (depth > chosen->format->deepest)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s cannot hold %s", chosen->name,
                       depth == WHORL_DEPTH_16 ? "16 bits; write png, tiff or pnm"
                                               : "floats; write tiff, pfm, txt or csv");
    return WHORL_OK;
}

whorl_status whorl_raster_format_check(const char *name_or_path, int channels, whorl_depth depth,
                                       whorl_error *error)
{
    choice chosen;
    WH_TRY(choose(name_or_path, &chosen, error));
    return check(&chosen, channels, depth, error);
}

whorl_depth whorl_raster_format_depth(const char *name_or_path, whorl_depth source)
{
    choice chosen;
    if (choose(name_or_path, &chosen, NULL) != WHORL_OK || source > chosen.format->deepest)
        return WHORL_DEPTH_8;
    return chosen.numbers ? WHORL_DEPTH_FLOAT : source;
}

static whorl_status encode(const whorl_raster *raster, const char *name_or_path, wh_writer *out,
                           whorl_error *error)
{
    choice chosen;
    WH_TRY(wh_raster_check(raster, error));
    WH_TRY(choose(name_or_path, &chosen, error));
    WH_TRY(check(&chosen, raster->channels, raster->depth, error));
    WH_TRY(wh_raster_check_finite(raster, error));
    const bool stated = raster->ppi_x != 0 || raster->ppi_y != 0;
    if (stated) {
        WH_TRY(wh_check_ppi(raster->ppi_x, error));
        WH_TRY(wh_check_ppi(raster->ppi_y, error));
    }
    if (chosen.format->write_raster)
        return chosen.format->write_raster(raster, out, error);

    whorl_image *image;
    WH_TRY(whorl_image_create(raster->samples, raster->width, raster->height, raster->stride,
                              stated ? raster->ppi_x : WHORL_PPI, &image, error));
    image->ppi_y = stated ? raster->ppi_y : WHORL_PPI;
    const whorl_status status = chosen.format->write_image(image, out, error);
    whorl_image_free(image);
    return status;
}

whorl_status whorl_write_raster(const whorl_raster *raster, const char *path, const char *format,
                                whorl_error *error)
{
    wh_writer out = {0};
    return wh_save(&out, encode(raster, format ? format : path, &out, error), path, error);
}

whorl_status whorl_raster_to_bytes(const whorl_raster *raster, const char *format,
                                   whorl_bytes *bytes, whorl_error *error)
{
    wh_writer out = {0};
    return wh_hand_over(&out, encode(raster, format, &out, error), bytes, error);
}
