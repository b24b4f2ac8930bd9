/* Writing WSQ: the usual three blocks, of which the last two share a Huffman table. */
#include <stdlib.h>

#include "base/numeric.h"
#include "formats/wsq/wsq.h"

enum {
    BLOCKS = 3,
    MOST_PLACES = 9,
    ENCODER_NUMBER = 2,
};

static const int BLOCK_BANDS[BLOCKS + 1] = {0, WH_WSQ_SECOND_BLOCK, WH_WSQ_THIRD_BLOCK,
                                            WH_WSQ_SENT_BANDS};

/* Counts symbols while `out` is NULL, and writes them afterwards. */
typedef struct coder {
    wh_writer *out;
    size_t frequencies[WH_WSQ_SYMBOLS];
    uint32_t codes[WH_WSQ_SYMBOLS];
    int lengths[WH_WSQ_SYMBOLS];
    uint32_t window;
    int count;
} coder;

static void put_bits(coder *code, uint32_t bits, int count)
{
    code->window = code->window << count | bits;
    for (code->count += count; code->count >= 8; code->count -= 8) {
        const uint8_t byte = (uint8_t)(code->window >> (code->count - 8));
        wh_write_be(code->out, byte, 1);
        if (byte == UINT8_MAX)
            wh_write_be(code->out, 0, 1);
    }
}

static void put_symbol(coder *code, int symbol, int number, int number_bits)
{
    code->frequencies[symbol]++;
    if (!code->out)
        return;
    put_bits(code, code->codes[symbol], code->lengths[symbol]);
    put_bits(code, (uint32_t)number, number_bits);
}

static void put_zeros(coder *code, size_t count)
{
    for (int run; count > 0; count -= (size_t)run) {
        run = (int)wh_min_size(count, UINT16_MAX);
        if (run <= WH_WSQ_LONGEST_RUN)
            put_symbol(code, run, 0, 0);
        else if (run <= UINT8_MAX)
            put_symbol(code, WH_WSQ_RUN_8, run, 8);
        else
            put_symbol(code, WH_WSQ_RUN_16, run, 16);
    }
}

static void put_value(coder *code, int value)
{
    const int symbol = WH_WSQ_ZERO + value;
    if (symbol >= WH_WSQ_FIRST_VALUE && symbol <= WH_WSQ_LAST_VALUE)
        put_symbol(code, symbol, 0, 0);
    else if (abs(value) <= UINT8_MAX)
        put_symbol(code, value > 0 ? WH_WSQ_PLUS_8 : WH_WSQ_MINUS_8, abs(value), 8);
    else
        put_symbol(code, value > 0 ? WH_WSQ_PLUS_16 : WH_WSQ_MINUS_16, abs(value), 16);
}

static void code_block(coder *code, const wh_wsq_frame *frame, int block)
{
    size_t zeros = 0;
    for (int band = BLOCK_BANDS[block]; band < BLOCK_BANDS[block + 1]; band++) {
        const float bin = frame->quantiser.bin[band];
        const float *values = frame->coefficients + frame->layout.bands[band].start;
        for (size_t i = 0; bin != 0 && i < wh_wsq_area(frame->layout.bands[band]); i++) {
            const float excess = fabsf(values[i]) - frame->quantiser.zero_bin[band] / 2;
            if (excess <= 0) {
                zeros++;
                continue;
            }
            const int size = (int)wh_minf(excess / bin + 1, UINT16_MAX);
            put_zeros(code, zeros);
            put_value(code, values[i] > 0 ? size : -size);
            zeros = 0;
        }
    }
    put_zeros(code, zeros);
}

/* Returns the place of the segment's length, for end_segment. */
static size_t begin_segment(wh_writer *out, uint32_t marker)
{
    wh_write_be(out, marker << 16, 4);
    return out->size - 2;
}

static void end_segment(wh_writer *out, size_t start)
{
    if (out->failed)
        return;
    out->data[start] = (uint8_t)((out->size - start) >> 8);
    out->data[start + 1] = (uint8_t)(out->size - start);
}

static void write_scaled(wh_writer *out, double value, size_t width)
{
    const double most = width == 2 ? UINT16_MAX : UINT32_MAX;
    uint32_t places = 0;
    for (; value > 0 && value * 10 <= most && places < MOST_PLACES; places++)
        value *= 10;
    wh_write_be(out, places, 1);
    wh_write_be(out, (uint32_t)llround(value), width);
}

static void write_comment(wh_writer *out, const whorl_image *image)
{
    const size_t start = begin_segment(out, WH_WSQ_COMMENT);
    wh_write_text(out,
                  "NIST_COM 8\nPIX_WIDTH %d\nPIX_HEIGHT %d\nPIX_DEPTH 8\nPPI %ld\nLOSSY 1\n"
                  "COLORSPACE GRAY\nCOMPRESSION WSQ",
                  image->width, image->height, image->ppi_x > 0 ? lround(image->ppi_x) : -1);
    end_segment(out, start);
}

static void write_headers(wh_writer *out, const wh_wsq_frame *frame, const whorl_image *image)
{
    size_t start = begin_segment(out, WH_WSQ_FILTERS);
    for (int half = 0; half < 2; half++)
        wh_write_be(out, (uint32_t)frame->filters.lengths[half], 1);
    for (int half = 0; half < 2; half++) {
        for (int i = 0; i <= frame->filters.lengths[half] / 2; i++) {
            wh_write_be(out, frame->filters.taps[half][i] < 0, 1);
            write_scaled(out, fabsf(frame->filters.taps[half][i]), 4);
        }
    }
    end_segment(out, start);

    start = begin_segment(out, WH_WSQ_QUANTISER);
    write_scaled(out, frame->quantiser.centre, 2);
    for (int band = 0; band < WH_WSQ_BANDS; band++) {
        write_scaled(out, frame->quantiser.bin[band], 2);
        write_scaled(out, frame->quantiser.zero_bin[band], 2);
    }
    end_segment(out, start);

    start = begin_segment(out, WH_WSQ_FRAME);
    wh_write_be(out, UINT8_MAX, 2); /* black, then white */
    wh_write_be(out, (uint32_t)image->height, 2);
    wh_write_be(out, (uint32_t)image->width, 2);
    write_scaled(out, frame->shift, 2);
    write_scaled(out, frame->scale, 2);
    wh_write_be(out, ENCODER_NUMBER, 1);
    wh_write_be(out, 0, 2); /* certified software has a number */
    end_segment(out, start);
}

static void write_table(coder *code, uint32_t number)
{
    wh_wsq_table table;
    wh_wsq_fit_table(code->frequencies, &table);
    size_t count = 0;
    uint32_t next = 0;
    for (int length = 1; length <= WH_WSQ_LONGEST_CODE; length++, next *= 2) {
        for (int i = 0; i < table.counts[length - 1]; i++, count++) {
            code->codes[table.symbols[count]] = next++;
            code->lengths[table.symbols[count]] = length;
        }
    }
    const size_t start = begin_segment(code->out, WH_WSQ_HUFFMAN);
    wh_write_be(code->out, number, 1);
    wh_write_bytes(code->out, table.counts, sizeof table.counts);
    wh_write_bytes(code->out, table.symbols, count);
    end_segment(code->out, start);
}

static void write_blocks(wh_writer *out, const wh_wsq_frame *frame, int first, int end)
{
    const uint32_t table = (uint32_t)first;
    coder code = {0};
    for (int block = first; block < end; block++)
        code_block(&code, frame, block);
    code.out = out;
    write_table(&code, table);
    for (int block = first; block < end; block++) {
        const size_t start = begin_segment(out, WH_WSQ_BLOCK);
        wh_write_be(out, table, 1);
        end_segment(out, start);
        code_block(&code, frame, block);
        while (code.count)
            put_bits(&code, 1, 1);
    }
}

whorl_status wh_wsq_encode(const whorl_image *image, wh_writer *out, whorl_error *error)
{
    if (lround(image->ppi_x) != lround(image->ppi_y))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "WSQ holds one resolution, and the image has %g x %g ppi", image->ppi_x,
                       image->ppi_y);
    wh_wsq_frame frame;
    const whorl_status status = wh_wsq_analyse(image, &frame, error);
    if (status == WHORL_OK) {
        wh_write_be(out, WH_WSQ_START, 2);
        write_comment(out, image);
        write_headers(out, &frame, image);
        write_blocks(out, &frame, 0, 1);
        write_blocks(out, &frame, 1, BLOCKS);
        wh_write_be(out, WH_WSQ_END, 2);
    }
    free(frame.coefficients);
    return status;
}
