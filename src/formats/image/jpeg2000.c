/* JPEG 2000, as a JP2 file or a bare codestream, through OpenJPEG. It is written losslessly. */
#include <openjpeg.h>
#include <stdio.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "formats/image/jpeg2000_validate.h"
#include "formats/input.h"
#include "image/original.h"

enum {
    STREAM_BUFFER = 1 << 16,
    COMPLAINT_SIZE = 120,
    MAX_PRECISION = 31,
};

typedef struct jpeg2000_decoder {
    wh_reader in;
    opj_codec_t *codec;
    opj_stream_t *stream;
    opj_image_t *planes;
    char complaint[COMPLAINT_SIZE];
} jpeg2000_decoder;

static OPJ_SIZE_T take_bytes(void *data, OPJ_SIZE_T size, void *in)
{
    const size_t count = wh_min_size(size, wh_reader_left(in));
    if (count == 0)
        return (OPJ_SIZE_T)-1;
    memcpy(data, wh_read_bytes(in, count), count);
    return count;
}

static OPJ_OFF_T skip_bytes(OPJ_OFF_T count, void *in)
{
    return wh_read_bytes(in, (size_t)count) ? count : -1;
}

static OPJ_BOOL seek(OPJ_OFF_T position, void *user)
{
    wh_reader *in = user;
    wh_reader_seek(in, (size_t)position);
    return in->position == (size_t)position;
}

/* Keeps the first, up to where it might quote the file. */
static void on_error(const char *message, void *user)
{
    char *complaint = user;
    int length = 0;
    while (message[length] >= ' ' && message[length] <= '~')
        length++;
    if (!complaint[0])
        snprintf(complaint, COMPLAINT_SIZE, "%.*s", length, message);
}

static whorl_status decode_planes(jpeg2000_decoder *decoder, bool boxed, whorl_error *error)
{
    opj_codec_t *codec = decoder->codec =
        opj_create_decompress(boxed ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K);
    opj_stream_t *stream = decoder->stream = opj_stream_create(STREAM_BUFFER, OPJ_TRUE);
    if (!codec || !stream)
        return wh_fail_memory(error);
    opj_set_error_handler(codec, on_error, decoder->complaint);
    opj_stream_set_user_data(stream, &decoder->in, NULL);
    opj_stream_set_user_data_length(stream, decoder->in.size);
    opj_stream_set_read_function(stream, take_bytes);
    opj_stream_set_skip_function(stream, skip_bytes);
    opj_stream_set_seek_function(stream, seek);
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    if (opj_setup_decoder(codec, &parameters) && opj_read_header(stream, codec, &decoder->planes) &&
        opj_decode(codec, stream, decoder->planes))
        return WHORL_OK;
    if (strstr(decoder->complaint, "memory") || strstr(decoder->complaint, "system limits"))
        return wh_fail_memory(error);
    return wh_jpeg2000_damaged(decoder->complaint[0] ? decoder->complaint : "it cannot be decoded",
                               error);
}

static bool is_usable(const opj_image_t *planes)
{
    bool usable = planes->numcomps >= 1 && planes->numcomps <= WH_JPEG2000_MAX_COMPONENTS;
    for (size_t i = 0; usable && i < planes->numcomps; i++) {
        const opj_image_comp_t *plane = &planes->comps[i];
        usable = plane->data && plane->w && plane->h && plane->dx && plane->dy &&
                 plane->prec >= 1 && plane->prec <= MAX_PRECISION;
    }
    return usable;
}

/* From 0 to `white`. A component may have fewer samples than the image has pixels. */
static uint16_t sample_at(const opj_image_comp_t *plane, uint32_t x, uint32_t y, int64_t white)
{
    const size_t row = wh_min_size(y / plane->dy, plane->h - 1);
    const size_t column = wh_min_size(x / plane->dx, plane->w - 1);
    const int64_t most = ((int64_t)1 << plane->prec) - 1;
    const int64_t value = plane->data[row * plane->w + column] + (plane->sgnd ? most / 2 + 1 : 0);
    if (value <= 0 || value >= most)
        return value <= 0 ? 0 : (uint16_t)white;
    return (uint16_t)(most == white ? value : (value * white + most / 2) / most);
}

/* A bare codestream does not name its colour space, but only chroma is ever subsampled. */
static bool starts_with_luma(const opj_image_t *planes)
{
    return planes->color_space == OPJ_CLRSPC_SYCC || planes->color_space == OPJ_CLRSPC_EYCC ||
           (planes->numcomps == 3 && planes->comps[1].dx > planes->comps[0].dx);
}

/* A second or fourth component is alpha only if the file says so. */
static int components_used(const opj_image_t *planes, bool inked)
{
    const int count = starts_with_luma(planes) ? 1 : (int)planes->numcomps;
    return count % 2 || inked || planes->comps[count - 1].alpha ? count : count - 1;
}

static whorl_status take_pixels(const opj_image_t *planes, whorl_input *input, whorl_image *image,
                                whorl_error *error)
{
    if (!is_usable(planes))
        return wh_jpeg2000_damaged("a component is empty or invalid", error);
    const bool inked = planes->color_space == OPJ_CLRSPC_CMYK && planes->numcomps == 4;
    const int count = components_used(planes, inked);
    const int channels = inked ? 3 : count;
    const bool deep = planes->comps[0].prec > 8;
    const uint32_t white = deep ? UINT16_MAX : WH_WHITE;
    if (!deep && count < 3)
        wh_input_count_plain_grey(input);
    if (deep || wh_input_keeps_originals(input))
        WH_TRY(wh_image_keep(image, count >= 3, deep ? WHORL_DEPTH_16 : WHORL_DEPTH_8, error));
    size_t at = 0;
    for (uint32_t y = 0; y < (uint32_t)image->height; y++) {
        for (uint32_t x = 0; x < (uint32_t)image->width; x++, at++) {
            uint16_t pixel[WH_JPEG2000_MAX_COMPONENTS] = {0};
            for (int i = 0; i < count; i++)
                pixel[i] = sample_at(&planes->comps[i], x, y, white);
            for (int i = 0; inked && i < channels; i++)
                pixel[i] = (uint16_t)((white - pixel[i]) * (white - pixel[3]) / white);
            if (deep)
                wh_image_put_deep(image, at, pixel, channels);
            else
                wh_image_put(image, at, (uint8_t[]){pixel[0], pixel[1], pixel[2], pixel[3]},
                             channels);
        }
    }
    return WHORL_OK;
}

static whorl_status read_jpeg2000(wh_span file, whorl_input *input, whorl_error *error)
{
    jpeg2000_decoder decoder = {.in = wh_reader_on(file.data, file.size)};
    whorl_image *image;
    whorl_status status = wh_jpeg2000_validate(file, &image, error);
    if (status == WHORL_OK)
        status = wh_size_limit_check(wh_input_size_limit(input), image, error);
    if (status == WHORL_OK)
        status = decode_planes(&decoder, WH_STARTS_WITH(file, WH_JP2_SIGNATURE), error);
    opj_stream_destroy(decoder.stream);
    opj_destroy_codec(decoder.codec);
    if (status == WHORL_OK)
        status = take_pixels(decoder.planes, input, image, error);
    opj_image_destroy(decoder.planes);
    return wh_input_add_image(input, image, status, error);
}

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

static whorl_status write_jpeg2000(const whorl_image *image, wh_writer *out, whorl_error *error)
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

static bool is_jpeg2000(wh_span file)
{
    return WH_STARTS_WITH(file, WH_JP2_SIGNATURE) || WH_STARTS_WITH(file, WH_J2K_SIGNATURE);
}

const wh_format wh_format_jpeg2000 = {
    .name = "jp2",
    .recognises = is_jpeg2000,
    .read = read_jpeg2000,
    .write_image = write_jpeg2000,
    .embeddable = true,
};
