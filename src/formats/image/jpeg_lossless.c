/* Lossless JPEG (ITU-T T.81, annex H), which libjpeg-turbo reads only from version 3. */
#include <stdlib.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "formats/input.h"
#include "formats/resolution.h"
#include "image/original.h"

enum marker {
    FIRST_FRAME = 0xC0,
    LOSSLESS_FRAME = 0xC3,
    HUFFMAN = 0xC4,
    LAST_FRAME = 0xCF,
    FIRST_RESTART = 0xD0,
    END = 0xD9,
    SCAN = 0xDA,
    RESTART_INTERVAL = 0xDD,
    JFIF = 0xE0,
    ESCAPE = 0xFF,
};

enum {
    COLOURS = 3,
    TABLES = 4,
    LONGEST_CODE = 16,
    MAX_BITS = 16,
    PREDICTORS = 7,
    RESTART_MARKERS = 8,
    FULL_SAMPLING = 0x11,
};

/* Its symbols say how many bits of a difference follow. */
typedef struct huffman_table {
    const uint8_t *counts; /* of the codes of each length from 1 */
    const uint8_t *symbols;
} huffman_table;

typedef struct jpeg_decoder {
    wh_reader in;
    uint32_t byte; /* of coded data, with `bits_left` unread */
    int bits_left;
    bool garbled;

    huffman_table tables[TABLES];
    int restart_interval;
    whorl_point ppi;
    int precision, channels;
    uint32_t ids[COLOURS];
    bool scanned[COLOURS];
    uint16_t *samples; /* interleaved */
    whorl_image *image;
} jpeg_decoder;

typedef struct scan {
    int count, channels[COLOURS];
    huffman_table tables[COLOURS];
    int predictor, shift;
} scan;

static whorl_status fail_damaged(const jpeg_decoder *decoder, const char *cause, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged lossless JPEG: %s",
                   decoder->in.overrun ? "the file is cut short" : cause);
}

/* 0 if there is none here. */
static uint32_t read_marker(wh_reader *in)
{
    uint32_t code = wh_read_be(in, 1);
    if (code != ESCAPE)
        return 0;
    while (code == ESCAPE)
        code = wh_read_be(in, 1);
    return code;
}

static wh_reader read_body(wh_reader *in)
{
    const size_t length = wh_read_be(in, 2);
    return wh_read_part(in, length < 2 ? 0 : length - 2);
}

static int read_bit(jpeg_decoder *decoder)
{
    if (decoder->bits_left == 0) {
        decoder->byte = wh_read_be(&decoder->in, 1);
        decoder->garbled |= decoder->byte == ESCAPE && wh_read_be(&decoder->in, 1) != 0;
        decoder->bits_left = 8;
    }
    return (int)(decoder->byte >> --decoder->bits_left & 1);
}

static int read_symbol(jpeg_decoder *decoder, huffman_table table)
{
    /* `code` counts from the first code of its length. */
    for (int length = 0, code = 0; length < LONGEST_CODE; length++) {
        code = 2 * code + read_bit(decoder);
        if (code < table.counts[length])
            return table.symbols[code];
        code -= table.counts[length];
        table.symbols += table.counts[length];
    }
    return MAX_BITS + 1;
}

static int read_difference(jpeg_decoder *decoder, huffman_table table)
{
    const int size = read_symbol(decoder, table);
    decoder->garbled |= size > MAX_BITS;
    if (size == 0 || size >= MAX_BITS)
        return size ? 1 << (MAX_BITS - 1) : 0;
    int value = 0;
    for (int i = 0; i < size; i++)
        value = 2 * value + read_bit(decoder);
    return value >> (size - 1) ? value : value - (1 << size) + 1;
}

static int predict(int predictor, int left, int above, int corner)
{
    const int predictions[PREDICTORS] = {
        left,
        above,
        corner,
        left + above - corner,
        left + ((above - corner) >> 1),
        above + ((left - corner) >> 1),
        (left + above) / 2,
    };
    return predictions[predictor - 1];
}

/* A row that starts the scan, or follows a restart marker, has none above it. */
static void read_row(jpeg_decoder *decoder, const scan *coded, int y, bool is_first)
{
    const ptrdiff_t step = decoder->channels, stride = step * decoder->image->width;
    const int shift = coded->shift, levels = 1 << (decoder->precision - shift);
    for (int x = 0; x < decoder->image->width; x++) {
        for (int i = 0; i < coded->count; i++) {
            uint16_t *at = decoder->samples + y * stride + x * step + coded->channels[i];
            int value = levels / 2;
            if (x > 0 && !is_first)
                value = predict(coded->predictor, at[-step] >> shift, at[-stride] >> shift,
                                at[-stride - step] >> shift);
            else if (x > 0 || !is_first)
                value = at[is_first ? -step : -stride] >> shift;
            value += read_difference(decoder, coded->tables[i]);
            *at = (uint16_t)((value & (levels - 1)) << shift);
        }
    }
}

static bool read_scan_header(jpeg_decoder *decoder, wh_reader body, scan *coded)
{
    coded->count = (int)wh_read_be(&body, 1);
    if (coded->count < 1 || coded->count > decoder->channels)
        return false;
    for (int i = 0; i < coded->count; i++) {
        const uint32_t id = wh_read_be(&body, 1);
        int channel = 0;
        while (channel < decoder->channels &&
               (decoder->ids[channel] != id || decoder->scanned[channel]))
            channel++;
        coded->channels[i] = channel;
        coded->tables[i] = decoder->tables[(wh_read_be(&body, 1) >> 4) % TABLES];
        if (channel == decoder->channels || !coded->tables[i].counts)
            return false;
        decoder->scanned[channel] = true;
    }
    coded->predictor = (int)wh_read_be(&body, 1);
    coded->shift = (int)(wh_read_be(&body, 2) & 0xF);
    return !body.overrun && coded->predictor >= 1 && coded->predictor <= PREDICTORS &&
           coded->shift < decoder->precision;
}

static whorl_status read_scan(jpeg_decoder *decoder, wh_reader body, whorl_error *error)
{
    scan coded;
    if (!decoder->samples || !read_scan_header(decoder, body, &coded) ||
        decoder->restart_interval % decoder->image->width)
        return fail_damaged(decoder, "a scan does not fit its frame or tables", error);
    const int rows = decoder->restart_interval ? decoder->restart_interval / decoder->image->width
                                               : decoder->image->height;
    for (int y = 0; y < decoder->image->height; y++) {
        if (y % rows == 0)
            decoder->bits_left = 0;
        if (y % rows == 0 && y > 0)
            decoder->garbled |=
                (int)read_marker(&decoder->in) != FIRST_RESTART + (y / rows - 1) % RESTART_MARKERS;
        read_row(decoder, &coded, y, y % rows == 0);
        if (decoder->garbled || decoder->in.overrun)
            return fail_damaged(decoder, "its coded data is garbled", error);
    }
    return WHORL_OK;
}

static whorl_status read_frame(jpeg_decoder *decoder, wh_reader body, wh_size_limit limit,
                               whorl_error *error)
{
    decoder->precision = (int)wh_read_be(&body, 1);
    const uint32_t height = wh_read_be(&body, 2), width = wh_read_be(&body, 2);
    decoder->channels = (int)wh_read_be(&body, 1);
    bool supported = decoder->channels == 1 || decoder->channels == COLOURS;
    for (int i = 0; supported && i < decoder->channels; i++) {
        decoder->ids[i] = wh_read_be(&body, 1);
        supported = wh_read_be(&body, 2) >> 8 == FULL_SAMPLING || decoder->channels == 1;
    }
    if (body.overrun || decoder->image || decoder->precision < 2 || decoder->precision > MAX_BITS)
        return fail_damaged(decoder, "its frame header is wrong", error);
    if (!supported)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "lossless JPEG is read only as grey, or as RGB that is not subsampled");
    WH_TRY(wh_image_new(width, height, &decoder->image, error));
    decoder->image->ppi_x = decoder->ppi.x;
    decoder->image->ppi_y = decoder->ppi.y;
    WH_TRY(wh_size_limit_check(limit, decoder->image, error));
    const size_t count = wh_image_area(decoder->image) * (size_t)decoder->channels;
    if (count / 8 > wh_reader_left(&decoder->in)) /* a sample takes a bit at least */
        return fail_damaged(decoder, "the file is cut short", error);
    decoder->samples = calloc(count, sizeof *decoder->samples);
    return decoder->samples ? WHORL_OK : wh_fail_memory(error);
}

/* NBIS gives its tables the class of AC tables, so the class is ignored. */
static whorl_status read_tables(jpeg_decoder *decoder, wh_reader body, whorl_error *error)
{
    while (wh_reader_left(&body)) {
        huffman_table *table = &decoder->tables[wh_read_be(&body, 1) % TABLES];
        table->counts = wh_read_bytes(&body, LONGEST_CODE);
        size_t count = 0;
        for (int i = 0; table->counts && i < LONGEST_CODE; i++)
            count += table->counts[i];
        table->symbols = wh_read_bytes(&body, count);
    }
    return body.overrun ? fail_damaged(decoder, "a Huffman table is cut short", error) : WHORL_OK;
}

static void read_density(jpeg_decoder *decoder, wh_reader body)
{
    if (!WH_STARTS_WITH(body, "JFIF\0"))
        return;
    wh_read_bytes(&body, sizeof "JFIF" + 2); /* and its version */
    const double unit = wh_tiff_unit(wh_read_be(&body, 1) + 1);
    decoder->ppi.x = wh_ppi_meant(wh_read_be(&body, 2), unit);
    decoder->ppi.y = wh_ppi_meant(wh_read_be(&body, 2), unit);
}

static whorl_status read_segments(jpeg_decoder *decoder, wh_size_limit limit, whorl_error *error)
{
    read_marker(&decoder->in);
    for (uint32_t marker; (marker = read_marker(&decoder->in)) != END;) {
        wh_reader body = read_body(&decoder->in);
        if (marker == 0 || decoder->in.overrun)
            return fail_damaged(decoder, "a marker is missing", error);
        if (marker == LOSSLESS_FRAME)
            WH_TRY(read_frame(decoder, body, limit, error));
        else if (marker == HUFFMAN)
            WH_TRY(read_tables(decoder, body, error));
        else if (marker == SCAN)
            WH_TRY(read_scan(decoder, body, error));
        else if (marker == RESTART_INTERVAL)
            decoder->restart_interval = (int)wh_read_be(&body, 2);
        else if (marker == JFIF)
            read_density(decoder, body);
    }
    bool whole = decoder->samples;
    for (int i = 0; i < decoder->channels; i++)
        whole &= decoder->scanned[i];
    return whole ? WHORL_OK : fail_damaged(decoder, "a scan is missing", error);
}

static whorl_status store(const jpeg_decoder *decoder, bool keeps_original, whorl_error *error)
{
    whorl_image *image = decoder->image;
    const uint32_t white = (1U << decoder->precision) - 1;
    const bool deep = white > WH_WHITE;
    if (deep || keeps_original)
        WH_TRY(wh_image_keep(image, decoder->channels > 1, deep ? WHORL_DEPTH_16 : WHORL_DEPTH_8,
                             error));
    for (size_t at = 0, next = 0; at < wh_image_area(image); at++) {
        uint8_t pixel[COLOURS] = {0};
        for (int i = 0; i < decoder->channels; i++, next++) {
            if (deep)
                wh_image_put_scaled(image, next, decoder->samples[next], white);
            else
                pixel[i] = (uint8_t)((decoder->samples[next] * WH_WHITE + white / 2) / white);
        }
        if (!deep)
            wh_image_put(image, at, pixel, decoder->channels);
    }
    return WHORL_OK;
}

static whorl_status read_lossless(wh_span file, whorl_input *input, whorl_error *error)
{
    jpeg_decoder decoder = {.in = wh_reader_on(file.data, file.size)};
    whorl_status status = read_segments(&decoder, wh_input_size_limit(input), error);
    if (status == WHORL_OK)
        status = store(&decoder, wh_input_keeps_originals(input), error);
    free(decoder.samples);
    return wh_input_add_image(input, decoder.image, status, error);
}

static bool is_lossless(wh_span file)
{
    if (!WH_STARTS_WITH(file, "\xFF\xD8"))
        return false;
    wh_reader in = wh_reader_on(file.data, file.size);
    read_marker(&in);
    for (uint32_t marker; (marker = read_marker(&in)); read_body(&in))
        if (marker >= FIRST_FRAME && marker <= LAST_FRAME && marker != HUFFMAN)
            return marker == LOSSLESS_FRAME;
    return false;
}

const wh_format wh_format_jpeg_lossless = {
    .name = "jpegl",
    .aliases = {"jpl"},
    .recognises = is_lossless,
    .read = read_lossless,
    .embeddable = true,
};
