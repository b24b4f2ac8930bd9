/* From a WSQ block's Huffman codes to wavelet coefficients. */
#include <stdlib.h>

#include "formats/wsq/wsq.h"

enum {
    QUICK_BITS = 10, /* codes up to this long are found in one step */
    WINDOW_BITS = 64,
    LONGEST_ITEM = 32, /* a code and the number after it */
    MOST_PADDING = 8,
    ESCAPE = 0xFF,
};

typedef struct code {
    uint8_t symbol;
    uint8_t length; /* 0 if there is no such code */
} code;

typedef struct code_book {
    const wh_wsq_table *table;
    code quick[1 << QUICK_BITS];
} code_book;

typedef struct bit_reader {
    wh_reader bytes;
    uint64_t window; /* the next bit is the highest */
    int count;       /* below 0 after reading past the end */
} bit_reader;

/* Takes the bytes before the next marker. Among them, FF is always followed by 00. */
static wh_reader take_coded_data(wh_reader *in)
{
    wh_reader ahead = *in;
    size_t size = 0;
    while (wh_reader_left(&ahead)) {
        const bool escaped = wh_read_be(&ahead, 1) == ESCAPE;
        if (escaped && wh_read_be(&ahead, 1) != 0)
            break;
        size = ahead.position - in->position;
    }
    return wh_read_part(in, size);
}

static inline void refill(bit_reader *bits)
{
    while (bits->count <= WINDOW_BITS - 8 && wh_reader_left(&bits->bytes)) {
        const uint64_t byte = wh_read_be(&bits->bytes, 1);
        if (byte == ESCAPE)
            wh_read_bytes(&bits->bytes, 1);
        bits->count += 8;
        bits->window |= byte << (WINDOW_BITS - bits->count);
    }
}

static inline int peek(uint64_t window, int count)
{
    return (int)(window >> (WINDOW_BITS - count));
}

static inline int take(bit_reader *bits, int count)
{
    const int value = peek(bits->window, count);
    bits->window <<= count;
    bits->count -= count;
    return value;
}

/* Codes are canonical: they count up from 0, and double on growing by a bit. */
static code find_code(const wh_wsq_table *table, uint64_t window, int longest)
{
    int first = 0;
    int shorter = 0;
    for (int length = 1; length <= longest; length++) {
        const int count = table->counts[length - 1];
        const int rank = peek(window, length) - first;
        if (rank < count)
            return (code){table->symbols[shorter + rank], (uint8_t)length};
        shorter += count;
        first = 2 * (first + count);
    }
    return (code){0};
}

static bool only_padding_is_left(const bit_reader *bits)
{
    return bits->count == 0 || (bits->count <= MOST_PADDING && !peek(~bits->window, bits->count));
}

static bool is_between_blocks(const wh_wsq_frame *frame, wh_wsq_cursor cursor)
{
    int previous = cursor.band - 1;
    while (previous >= 0 && frame->quantiser.bin[previous] == 0)
        previous--;
    return cursor.offset == 0 &&
           ((previous < WH_WSQ_SECOND_BLOCK && cursor.band >= WH_WSQ_SECOND_BLOCK) ||
            (previous < WH_WSQ_THIRD_BLOCK && cursor.band >= WH_WSQ_THIRD_BLOCK) ||
            cursor.band == WH_WSQ_SENT_BANDS);
}

/* Moves on from subbands that are full or not sent. Returns the size of the one reached. */
static size_t settle(const wh_wsq_frame *frame, wh_wsq_cursor *cursor)
{
    for (; cursor->band < WH_WSQ_SENT_BANDS; cursor->band++) {
        const bool sent = frame->quantiser.bin[cursor->band] != 0;
        const size_t size = sent ? wh_wsq_area(frame->layout.bands[cursor->band]) : 0;
        if (cursor->offset < size)
            return size;
        cursor->offset -= size;
    }
    return 0;
}

/* Returns how many coefficients the symbol stands for. They are zeros unless it sets `value`. */
static inline size_t expand(bit_reader *bits, int symbol, int *value)
{
    if (symbol <= WH_WSQ_LONGEST_RUN)
        return (size_t)symbol;
    if (symbol >= WH_WSQ_FIRST_VALUE)
        *value = symbol - WH_WSQ_ZERO;
    else if (symbol >= WH_WSQ_RUN_8)
        return (size_t)take(bits, symbol == WH_WSQ_RUN_8 ? 8 : 16);
    else if (symbol >= WH_WSQ_PLUS_16)
        *value = take(bits, 16) * (symbol == WH_WSQ_PLUS_16 ? 1 : -1);
    else
        *value = take(bits, 8) * (symbol == WH_WSQ_PLUS_8 ? 1 : -1);
    return 1;
}

static inline float dequantise(const wh_wsq_quantiser *quantiser, int band, int value)
{
    const float size = ((float)abs(value) - quantiser->centre) * quantiser->bin[band] +
                       quantiser->zero_bin[band] / 2;
    return size * (float)((value > 0) - (value < 0));
}

static const char *decode(bit_reader bits, const code_book *book, const wh_wsq_frame *frame,
                          wh_wsq_cursor *cursor)
{
    for (size_t band_size = settle(frame, cursor);;) {
        if (bits.count < LONGEST_ITEM)
            refill(&bits);
        /* Some encoders use the code of all ones, so padding can pass for a symbol. */
        const bool padding = only_padding_is_left(&bits);
        if (padding && is_between_blocks(frame, *cursor))
            return NULL;
        code next = book->quick[peek(bits.window, QUICK_BITS)];
        if (!next.length)
            next = find_code(book->table, bits.window, WH_WSQ_LONGEST_CODE);
        if (!next.length || next.length > bits.count)
            return padding ? NULL : "a block holds an invalid code";
        take(&bits, next.length);

        int value = 0;
        const size_t count = expand(&bits, next.symbol, &value);
        if (bits.count < 0)
            return "a block ends within a number";
        if (value && band_size)
            frame->coefficients[frame->layout.bands[cursor->band].start + cursor->offset] =
                dequantise(&frame->quantiser, cursor->band, value);
        cursor->offset += count;
        if (cursor->offset >= band_size)
            band_size = settle(frame, cursor);
        if (!band_size && cursor->offset)
            return "it holds more data than its size calls for";
    }
}

const char *wh_wsq_decode_block(wh_reader *in, const wh_wsq_table *table, const wh_wsq_frame *frame,
                                wh_wsq_cursor *cursor)
{
    const bit_reader bits = {.bytes = take_coded_data(in)};
    if (wh_reader_left(in) < 2)
        return "the file is cut short";
    code_book book = {.table = table};
    for (uint64_t start = 0; start < 1 << QUICK_BITS; start++)
        book.quick[start] = find_code(table, start << (WINDOW_BITS - QUICK_BITS), QUICK_BITS);
    return decode(bits, &book, frame, cursor);
}
