/* JPEG, through libjpeg, which reports failure by a long jump. */
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

#include "formats/image/exif.h"
#include "formats/input.h"
#include "formats/resolution.h"
#include "image/original.h"
#include "image/raster.h"

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    MAX_SCANS = 500, /* each costs a pass over the image; encoders write about ten */
    QUALITY = 95,
    UNIT_INCH = 1,
    UNIT_CENTIMETRE = 2,
};

typedef struct failure_trap {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    whorl_error *error;
    whorl_status status;
    const uint8_t *start; /* of the file being read */
} failure_trap;

typedef struct jpeg_decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_progress_mgr progress;
    failure_trap trap;
    whorl_input *input;
    whorl_image *image;
} jpeg_decoder;

typedef struct jpeg_encoder {
    struct jpeg_compress_struct jpeg;
    failure_trap trap;
    unsigned char *data;
    unsigned long size;
} jpeg_encoder;

static whorl_status explain(j_common_ptr jpeg, whorl_error *error)
{
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    switch (jpeg->err->msg_code) {
    case JERR_OUT_OF_MEMORY:
        return wh_fail_memory(error);
    case JERR_IMAGE_TOO_BIG:
        return wh_fail(error, WHORL_ERR_LIMIT, "the image is past the limit of %d a side",
                       WHORL_IMAGE_MAX_SIDE);
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
        return wh_fail(
            error, WHORL_ERR_FORMAT,
            "12-bit and hierarchical JPEG are not supported; save the image as PNG or TIFF");
    case JWRN_JPEG_EOF:
        return wh_fail(error, WHORL_ERR_DAMAGED, "damaged JPEG: the file is cut short");
    default:
        return wh_fail(error, WHORL_ERR_DAMAGED, "damaged JPEG: %s", cause);
    }
}

static void on_error(j_common_ptr jpeg)
{
    failure_trap *trap = (failure_trap *)jpeg->err;
    trap->status = explain(jpeg, trap->error);
    longjmp(trap->escape, 1);
}

/* Whether the bytes passed over before a marker are all alike. A garbled scan can end
 * early too, but leaves coded data. */
static bool passed_padding(j_decompress_ptr jpeg)
{
    const uint8_t *start = ((const failure_trap *)jpeg->err)->start;
    const uint8_t *end = jpeg->src->next_input_byte;
    const int count = jpeg->err->msg_parm.i[0];
    return count > 0 && count <= end - start &&
           memcmp(end - count, end - count + 1, (size_t)count - 1) == 0;
}

/* Where data is missing or garbled, libjpeg only warns, and makes pixels up. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    const bool in_header = jpeg->is_decompressor && !((j_decompress_ptr)jpeg)->input_scan_number;
    const bool harmless =
        code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
        (code == JWRN_EXTRANEOUS_DATA && (in_header || passed_padding((j_decompress_ptr)jpeg)));
    if (level < 0 && !harmless)
        on_error(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    if (((j_decompress_ptr)jpeg)->input_scan_number <= MAX_SCANS)
        return;
    failure_trap *trap = (failure_trap *)jpeg->err;
    trap->status = wh_fail(trap->error, WHORL_ERR_LIMIT, "more than %d JPEG scans", MAX_SCANS);
    longjmp(trap->escape, 1);
}

static struct jpeg_error_mgr *set_trap(failure_trap *trap, whorl_error *error)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = on_error;
    trap->manager.emit_message = on_message;
    trap->error = error;
    return &trap->manager;
}

/* Adobe's files hold the light that each ink leaves, and others the ink itself. */
static void flatten_inks(const uint8_t *inks, bool adobe, int width, uint8_t *row)
{
    const unsigned flip = adobe ? 0 : WH_WHITE;
    for (int x = 0; x < width; x++, inks += 4)
        row[x] = wh_shard(wh_grey(inks[0] ^ flip, inks[1] ^ flip, inks[2] ^ flip), inks[3] ^ flip);
}

static void mix_inks(const uint8_t *inks, bool adobe, int width, uint8_t *row)
{
    const unsigned flip = adobe ? 0 : WH_WHITE;
    for (int x = 0; x < width; x++, inks += 4)
        for (int channel = 0; channel < 3; channel++)
            *row++ = wh_shard(inks[channel] ^ flip, inks[3] ^ flip);
}

static void read_rows(j_decompress_ptr jpeg, whorl_raster image)
{
    const bool colour = image.channels > 1;
    const bool inked = jpeg->num_components == 4;
    jpeg->out_color_space = inked ? JCS_CMYK : colour ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY inks =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    for (int y = 0; y < image.height; y++) {
        uint8_t *row = wh_raster_row(&image, y);
        jpeg_read_scanlines(jpeg, inked ? inks : &row, 1);
        if (inked)
            (colour ? mix_inks : flatten_inks)(*inks, jpeg->saw_Adobe_marker, image.width, row);
    }
}

/* Returns the orientation tag, or 0. */
static unsigned read_metadata(j_decompress_ptr jpeg, whorl_image *image)
{
    const double metric = jpeg->density_unit == UNIT_CENTIMETRE ? WH_CENTIMETRE : WH_NO_UNIT;
    wh_state_resolution(image, jpeg->X_density, jpeg->Y_density,
                        jpeg->density_unit == UNIT_INCH ? WH_INCH : metric);
    const size_t mark = sizeof WH_EXIF_MARK - 1;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        const wh_span block = {marker->data, marker->data_length};
        if (WH_STARTS_WITH(block, WH_EXIF_MARK))
            return wh_exif_read((wh_span){marker->data + mark, block.size - mark}, image);
    }
    return 0;
}

static whorl_status decode(jpeg_decoder *decoder, wh_span file, whorl_error *error)
{
    j_decompress_ptr jpeg = &decoder->jpeg;
    jpeg->err = set_trap(&decoder->trap, error);
    if (setjmp(decoder->trap.escape))
        return decoder->trap.status;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &decoder->progress;
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    WH_TRY(wh_image_new(jpeg->image_width, jpeg->image_height, &decoder->image, error));
    const unsigned orientation = read_metadata(jpeg, decoder->image);
    WH_TRY(wh_size_limit_check(wh_input_size_limit(decoder->input), decoder->image, error));
    if (jpeg->num_components == 1)
        wh_input_count_plain_grey(decoder->input);
    if (wh_input_keeps_originals(decoder->input))
        WH_TRY(wh_image_keep(decoder->image, jpeg->num_components > 1, WHORL_DEPTH_8, error));
    read_rows(jpeg, wh_image_samples(decoder->image));
    jpeg_finish_decompress(jpeg);
    return wh_input_orient(decoder->input, &decoder->image, orientation, error);
}

static whorl_status read_jpeg(wh_span file, whorl_input *input, whorl_error *error)
{
    jpeg_decoder decoder = {
        .progress.progress_monitor = limit_scans, .trap.start = file.data, .input = input};
    const whorl_status status = decode(&decoder, file, error);
    jpeg_destroy_decompress(&decoder.jpeg);
    return wh_input_add_image(input, decoder.image, status, error);
}

static whorl_status encode(jpeg_encoder *encoder, const whorl_raster *image, whorl_error *error)
{
    j_compress_ptr jpeg = &encoder->jpeg;
    jpeg->err = set_trap(&encoder->trap, error);
    if (setjmp(encoder->trap.escape)) {
        if (jpeg->dest) /* brings `data` up to date, so that it can be freed */
            jpeg->dest->term_destination(jpeg);
        return encoder->trap.status;
    }
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, &encoder->data, &encoder->size);
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = image->channels;
    jpeg->in_color_space = image->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->comp_info->h_samp_factor = jpeg->comp_info->v_samp_factor = 1; /* colour in full */
    if (image->ppi_x > 0) {
        jpeg->density_unit = UNIT_INCH;
        jpeg->X_density = (UINT16)lround(image->ppi_x);
        jpeg->Y_density = (UINT16)lround(image->ppi_y);
    }
    jpeg_start_compress(jpeg, TRUE);
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = wh_raster_row(image, y);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return WHORL_OK;
}

static whorl_status write_jpeg(const whorl_raster *image, wh_writer *out, whorl_error *error)
{
    jpeg_encoder encoder = {0};
    const whorl_status status = encode(&encoder, image, error);
    if (status == WHORL_OK)
        wh_write_bytes(out, encoder.data, encoder.size);
    jpeg_destroy_compress(&encoder.jpeg);
    free(encoder.data);
    return status;
}

static bool is_jpeg(wh_span file)
{
    return WH_STARTS_WITH(file, "\xFF\xD8\xFF") && !wh_format_jpeg_lossless.recognises(file);
}

const wh_format wh_format_jpeg = {
    .name = "jpeg",
    .aliases = {"jpg"},
    .recognises = is_jpeg,
    .read = read_jpeg,
    .write_raster = write_jpeg,
    .embeddable = true,
};
