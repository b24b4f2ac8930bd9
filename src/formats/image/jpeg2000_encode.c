/* OpenJPEG makes the codestream. It cannot state a resolution, so the boxes are written here. */
#include "formats/image/jpeg2000_encode.h"

#include <openjpeg.h>

#include "base/numeric.h"
#include "formats/image/jpeg2000_validate.h"

enum {
    BOX_HEADER = 8,
    IMAGE_BOX = BOX_HEADER + 14,
    COLOUR_BOX = BOX_HEADER + 7,
    CAPTURE_BOX = BOX_HEADER + 10,
    RESOLUTION_BOX = BOX_HEADER + CAPTURE_BOX,
    GREYSCALE = 17,
    INCH = 254, /* in tenths of a millimetre */
    INCH_EXPONENT = 4,
};

static void begin_box(wh_writer *out, const char *type, uint32_t length)
{
    wh_write_be(out, length, 4);
    wh_write_bytes(out, type, 4);
}

static void write_boxes(wh_writer *out, const whorl_image *image)
{
    static const char opening[] = WH_JP2_SIGNATURE "\r\n\x87\n\0\0\0\x14"
                                                   "ftypjp2 \0\0\0\0jp2 ";
    const bool has_resolution = image->ppi_x > 0;
    wh_write_bytes(out, opening, sizeof opening - 1);
    begin_box(out, "jp2h", BOX_HEADER + IMAGE_BOX + COLOUR_BOX + has_resolution * RESOLUTION_BOX);
    begin_box(out, "ihdr", IMAGE_BOX);
    wh_write_be(out, (uint32_t)image->height, 4);
    wh_write_be(out, (uint32_t)image->width, 4);
    wh_write_bytes(out, "\0\1\7\7\0\0", 6); /* one component of 8 bits, in wavelets */
    begin_box(out, "colr", COLOUR_BOX);
    wh_write_bytes(out, "\1\0\0", 3); /* the space is given by number */
    wh_write_be(out, GREYSCALE, 4);
    if (has_resolution) {
        begin_box(out, "res ", RESOLUTION_BOX);
        begin_box(out, "resc", CAPTURE_BOX);
        wh_write_be(out, (uint32_t)lround(image->ppi_y) << 16 | INCH, 4);
        wh_write_be(out, (uint32_t)lround(image->ppi_x) << 16 | INCH, 4);
        wh_write_be(out, INCH_EXPONENT << 8 | INCH_EXPONENT, 2);
    }
    begin_box(out, "jp2c", 0); /* it runs to the end of the file */
}

static OPJ_SIZE_T give_bytes(void *data, OPJ_SIZE_T size, void *out)
{
    wh_write_bytes(out, data, size);
    return size;
}

static bool compress(opj_codec_t *codec, opj_stream_t *stream, opj_image_t *planes,
                     const whorl_image *image)
{
    planes->x1 = (OPJ_UINT32)image->width;
    planes->y1 = (OPJ_UINT32)image->height;
    for (size_t i = 0; i < wh_image_area(image); i++)
        planes->comps->data[i] = image->pixels[i];
    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    parameters.tcp_numlayers = 1; /* without a rate, so nothing is lost */
    parameters.cp_disto_alloc = 1;
    while (1 << (parameters.numresolution - 1) > wh_min(image->width, image->height))
        parameters.numresolution--;
    return opj_setup_encoder(codec, &parameters, planes) &&
           opj_start_compress(codec, planes, stream) && opj_encode(codec, stream) &&
           opj_end_compress(codec, stream);
}

whorl_status wh_jpeg2000_encode(const whorl_image *image, wh_writer *out, whorl_error *error)
{
    opj_image_cmptparm_t grey = {
        .dx = 1, .dy = 1, .w = (OPJ_UINT32)image->width, .h = (OPJ_UINT32)image->height, .prec = 8};
    opj_image_t *planes = opj_image_create(1, &grey, OPJ_CLRSPC_GRAY);
    opj_codec_t *codec = opj_create_compress(OPJ_CODEC_J2K);
    opj_stream_t *stream = opj_stream_default_create(OPJ_FALSE);
    bool written = planes && codec && stream;
    if (written) {
        write_boxes(out, image);
        opj_stream_set_user_data(stream, out, NULL);
        opj_stream_set_write_function(stream, give_bytes);
        written = compress(codec, stream, planes, image);
    }
    opj_stream_destroy(stream);
    opj_destroy_codec(codec);
    opj_image_destroy(planes);
    return written ? WHORL_OK : wh_fail_memory(error);
}
