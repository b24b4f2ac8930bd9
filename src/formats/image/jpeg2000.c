/* JPEG 2000, as a JP2 file or a bare codestream, through OpenJPEG. */
#include <openjpeg.h>
#include <stdio.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "formats/image/jpeg2000_encode.h"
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

static whorl_status take_pixels(const opj_image_t *planes, bool keeps_original, whorl_image *image,
                                whorl_error *error)
{
    if (!is_usable(planes))
        return wh_jpeg2000_damaged("a component is empty or invalid", error);
    const bool inked = planes->color_space == OPJ_CLRSPC_CMYK && planes->numcomps == 4;
    const int count = components_used(planes, inked);
    const int channels = inked ? 3 : count;
    const bool deep = planes->comps[0].prec > 8;
    const uint32_t white = deep ? UINT16_MAX : WH_WHITE;
    if (deep || keeps_original)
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
        status = take_pixels(decoder.planes, wh_input_keeps_originals(input), image, error);
    opj_image_destroy(decoder.planes);
    return wh_input_add_image(input, image, status, error);
}

static bool is_jpeg2000(wh_span file)
{
    return WH_STARTS_WITH(file, WH_JP2_SIGNATURE) || WH_STARTS_WITH(file, WH_J2K_SIGNATURE);
}

const wh_format wh_format_jpeg2000 = {
    .name = "jp2",
    .recognises = is_jpeg2000,
    .read = read_jpeg2000,
    .write_image = wh_jpeg2000_encode,
    .embeddable = true,
};
