/* WSQ's segments, which may come in nearly any order. */
#include "formats/wsq/wsq.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "formats/decode_limits.h"
#include "formats/input.h"
#include "formats/resolution.h"

#define NIST_COMMENT "NIST_COM"
#define PPI_KEY "\nPPI "

enum {
    LENGTH_SIZE = 2,
    PPI_DIGITS = 5,
    MAX_GPU_PIXELS = 1 << 22, /* so that a stream's pinned buffer stays small */
};

typedef struct wsq_decoder {
    wh_reader in;
    wh_wsq_frame frame;
    wh_wsq_table tables[WH_WSQ_TABLES];
    bool has_table[WH_WSQ_TABLES], has_quantiser;
    wh_wsq_cursor cursor;
    int blocks, ppi;
    wh_size_limit limit;
    whorl_image *image;
    wh_gpu_stream *stream; /* whose pinned buffer holds the coefficients; or NULL */
} wsq_decoder;

static whorl_status fail_damaged(const char *cause, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged WSQ: %s", cause);
}

/* A count of decimal places, then the digits as an integer. */
static float read_scaled(wh_reader *in, size_t width)
{
    const double places = wh_read_be(in, 1);
    return (float)(wh_read_be(in, width) / pow(10, places));
}

static whorl_status read_frame(wsq_decoder *decoder, wh_reader *body, whorl_error *error)
{
    if (decoder->image)
        return fail_damaged("it has two frame headers", error);
    wh_read_bytes(body, 2); /* black and white levels, which encoders fill in at will */
    const uint32_t height = wh_read_be(body, 2);
    const uint32_t width = wh_read_be(body, 2);
    decoder->frame.shift = read_scaled(body, 2);
    decoder->frame.scale = read_scaled(body, 2);
    WH_TRY(wh_image_new(width, height, &decoder->image, error));
    WH_TRY(wh_check_compression_ratio(decoder->image, decoder->in.size, error));
    wh_wsq_lay_out((int)width, (int)height, &decoder->frame.layout);
    return WHORL_OK;
}

static whorl_status read_filters(wh_wsq_filters *filters, wh_reader *body, whorl_error *error)
{
    const int low = (int)wh_read_be(body, 1);
    const int high = (int)wh_read_be(body, 1);
    if (!low || !high || low > WH_WSQ_MAX_TAPS || high > WH_WSQ_MAX_TAPS || low % 2 != high % 2)
        return fail_damaged("its filters have impossible lengths", error);
    *filters = (wh_wsq_filters){.lengths = {low, high}};
    for (int half = 0; half < 2; half++) {
        for (int i = 0; i < (filters->lengths[half] + 1) / 2; i++) {
            const float sign = wh_read_be(body, 1) ? -1 : 1;
            filters->taps[half][i] = sign * read_scaled(body, 4);
        }
    }
    return WHORL_OK;
}

static whorl_status read_quantiser(wsq_decoder *decoder, wh_reader *body, whorl_error *error)
{
    if (decoder->frame.coefficients)
        return fail_damaged("its quantiser changes between blocks", error);
    wh_wsq_quantiser *quantiser = &decoder->frame.quantiser;
    quantiser->centre = read_scaled(body, 2);
    for (int band = 0; band < WH_WSQ_BANDS; band++) {
        quantiser->bin[band] = read_scaled(body, 2);
        quantiser->zero_bin[band] = read_scaled(body, 2);
    }
    decoder->has_quantiser = true;
    return WHORL_OK;
}

static whorl_status read_tables(wsq_decoder *decoder, wh_reader *body, whorl_error *error)
{
    while (wh_reader_left(body)) {
        const uint32_t number = wh_read_be(body, 1);
        wh_wsq_table table = {0};
        size_t total = 0;
        for (int i = 0; i < WH_WSQ_LONGEST_CODE; i++) {
            table.counts[i] = (uint8_t)wh_read_be(body, 1);
            total += table.counts[i];
        }
        const uint8_t *symbols = wh_read_bytes(body, total);
        if (number >= WH_WSQ_TABLES || total > WH_WSQ_SYMBOLS || !symbols)
            return fail_damaged("a Huffman table is invalid", error);
        memcpy(table.symbols, symbols, total);
        decoder->tables[number] = table;
        decoder->has_table[number] = true;
    }
    return WHORL_OK;
}

static whorl_status allocate_coefficients(wsq_decoder *decoder, whorl_error *error)
{
    const size_t area = wh_image_area(decoder->image);
    if (area > MAX_GPU_PIXELS)
        decoder->stream = NULL;
    if (decoder->stream) {
        WH_TRY(wh_gpu_stream_reserve(decoder->stream, 0, area * sizeof(float), error));
        decoder->frame.coefficients =
            memset(decoder->stream->pinned.bytes, 0, area * sizeof(float));
    } else {
        decoder->frame.coefficients = calloc(area, sizeof(float));
    }
    return decoder->frame.coefficients ? WHORL_OK : wh_fail_memory(error);
}

static whorl_status read_block(wsq_decoder *decoder, wh_reader *body, whorl_error *error)
{
    const uint32_t number = wh_read_be(body, 1);
    if (!decoder->image || !decoder->has_quantiser || number >= WH_WSQ_TABLES ||
        !decoder->has_table[number])
        return fail_damaged("a block lacks its frame header or a table", error);
    wh_wsq_frame *frame = &decoder->frame;
    if (++decoder->blocks > WH_WSQ_BANDS)
        return fail_damaged("it has more blocks than subbands", error);
    wh_state_resolution(decoder->image, decoder->ppi, decoder->ppi, WH_INCH);
    WH_TRY(wh_size_limit_check(decoder->limit, decoder->image, error));
    if (!frame->coefficients)
        WH_TRY(allocate_coefficients(decoder, error));
    const char *fault =
        wh_wsq_decode_block(&decoder->in, &decoder->tables[number], frame, &decoder->cursor);
    return fault ? fail_damaged(fault, error) : WHORL_OK;
}

static bool take_text(wh_reader *in, const char *text)
{
    wh_reader ahead = *in;
    const uint8_t *bytes = wh_read_bytes(&ahead, strlen(text));
    if (!bytes || memcmp(bytes, text, strlen(text)) != 0)
        return false;
    *in = ahead;
    return true;
}

/* The format has no field for resolution, but NIST's comment has a line for it. */
static void read_comment(wsq_decoder *decoder, wh_reader *body)
{
    if (!take_text(body, NIST_COMMENT))
        return;
    while (wh_reader_left(body) && !take_text(body, PPI_KEY))
        wh_read_bytes(body, 1);
    decoder->ppi = 0;
    for (int i = 0; i < PPI_DIGITS && wh_reader_left(body); i++) {
        const int digit = (int)wh_read_be(body, 1);
        if (!isdigit(digit))
            return;
        decoder->ppi = 10 * decoder->ppi + digit - '0';
    }
}

static whorl_status read_segment(wsq_decoder *decoder, uint32_t marker, wh_reader *body,
                                 whorl_error *error)
{
    switch (marker) {
    case WH_WSQ_FRAME:
        return read_frame(decoder, body, error);
    case WH_WSQ_BLOCK:
        return read_block(decoder, body, error);
    case WH_WSQ_FILTERS:
        return read_filters(&decoder->frame.filters, body, error);
    case WH_WSQ_QUANTISER:
        return read_quantiser(decoder, body, error);
    case WH_WSQ_HUFFMAN:
        return read_tables(decoder, body, error);
    case WH_WSQ_RESTART:
        if (wh_read_be(body, 2))
            return wh_fail(error, WHORL_ERR_FORMAT, "WSQ with restart markers is not supported");
        return WHORL_OK;
    case WH_WSQ_COMMENT:
        read_comment(decoder, body);
        return WHORL_OK;
    default:
        return fail_damaged("a segment is of no known kind", error);
    }
}

static whorl_status decode(wsq_decoder *decoder, whorl_error *error)
{
    wh_reader *in = &decoder->in;
    wh_read_be(in, 2); /* the start marker */
    for (uint32_t marker; (marker = wh_read_be(in, 2)) != WH_WSQ_END;) {
        wh_reader body = wh_read_part(in, (size_t)wh_read_be(in, LENGTH_SIZE) - LENGTH_SIZE);
        if (in->overrun)
            return fail_damaged("the file is cut short", error);
        WH_TRY(read_segment(decoder, marker, &body, error));
        if (body.overrun)
            return fail_damaged("a segment is too short", error);
    }
    if (decoder->cursor.band != WH_WSQ_SENT_BANDS)
        return fail_damaged("it holds less data than its size calls for", error);
    if (!decoder->frame.filters.lengths[0])
        return fail_damaged("it lacks its filters", error);
    wh_state_resolution(decoder->image, decoder->ppi, decoder->ppi, WH_INCH);
    if (decoder->stream)
        return wh_wsq_synthesise_cuda(decoder->stream, &decoder->frame, decoder->image, error);
    return wh_wsq_synthesise(&decoder->frame, decoder->image, error);
}

typedef struct reading {
    wh_span file;
    whorl_input *input;
} reading;

static whorl_status read_on(void *user, wh_gpu_stream *stream, whorl_error *error)
{
    const reading *job = user;
    wsq_decoder decoder = {.in = wh_reader_on(job->file.data, job->file.size),
                           .limit = wh_input_size_limit(job->input),
                           .stream = stream};
    const whorl_status status = decode(&decoder, error);
    if (!decoder.stream)
        free(decoder.frame.coefficients);
    return wh_input_add_image(job->input, decoder.image, status, error);
}

static whorl_status read_wsq(wh_span file, whorl_input *input, whorl_error *error)
{
    wh_input_count_plain_grey(input);
    return wh_gpu_run(wh_input_gpu(input), read_on, &(reading){file, input}, error);
}

static bool is_wsq(wh_span file)
{
    return WH_STARTS_WITH(file, "\xFF\xA0\xFF");
}

const wh_format wh_format_wsq = {
    .name = "wsq",
    .recognises = is_wsq,
    .read = read_wsq,
    .write_image = wh_wsq_encode,
    .embeddable = true,
};
