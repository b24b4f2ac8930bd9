#include "formats/image/listing.h"

#include "base/numeric.h"
#include "base/reader.h"
#include "os/text/decimal.h"

enum {
    POINTS_PER_INCH = 72,
    MAX_WORDS = 20,
    /* In a row of pdfimages, whose columns in between vary in number. */
    WIDTH_WORD = 3,
    PPI_WORD_FROM_END = 4,
};

typedef struct line {
    wh_reader words[MAX_WORDS];
    int count;
} line;

static line read_line(wh_reader *in)
{
    line found = {0};
    for (wh_reader rest = wh_read_until(in, '\n');
         wh_reader_left(&rest) && found.count < MAX_WORDS;) {
        found.words[found.count] = wh_read_until(&rest, ' ');
        found.count += found.words[found.count].size > 0;
    }
    return found;
}

static bool says(wh_reader word, const char *text)
{
    return word.size == strlen(text) && memcmp(word.data, text, word.size) == 0;
}

/* 0 for anything but a positive number. */
static double number_of(wh_reader word)
{
    const double number = word.size ? wh_decimal_read((const char *)word.data, word.size) : 0;
    return number > 0 && number < INT32_MAX ? number : 0;
}

static whorl_point pair_of(wh_reader x, wh_reader y)
{
    return (whorl_point){number_of(x), number_of(y)};
}

/* "image: 332x495 (id=1), primary" */
void wh_read_heif_info(const whorl_bytes *text, wh_listing *listing)
{
    wh_reader in = wh_reader_on(text->data, text->size);
    while (wh_reader_left(&in) && listing->count < WH_COUNT(listing->pages)) {
        line each = read_line(&in);
        const wh_reader width = wh_read_until(&each.words[1], 'x');
        if (says(each.words[0], "image:"))
            listing->pages[listing->count++].pixels =
                pair_of(width, wh_read_until(&each.words[1], 'x'));
    }
}

/* "Page 1 size: 612 x 792 pts", and then "Page 1 rot: 90" */
void wh_read_pdfinfo(const whorl_bytes *text, wh_listing *listing)
{
    for (wh_reader in = wh_reader_on(text->data, text->size); wh_reader_left(&in);) {
        const line each = read_line(&in);
        const size_t number = (size_t)number_of(each.words[1]);
        if (!says(each.words[0], "Page") || number < 1 || number > WH_COUNT(listing->pages))
            continue;
        whorl_point *inches = &listing->pages[number - 1].inches;
        if (says(each.words[2], "size:")) {
            const whorl_point points = pair_of(each.words[3], each.words[5]);
            *inches = (whorl_point){points.x / POINTS_PER_INCH, points.y / POINTS_PER_INCH};
            listing->count = number;
        } else if (says(each.words[2], "rot:") && (int)number_of(each.words[3]) % 180) {
            *inches = (whorl_point){inches->y, inches->x};
        }
    }
}

/* "1 0 image 332 495 gray 1 8 jpeg no 5 0 500 500 32.3K 20%" */
void wh_read_pdfimages(const whorl_bytes *text, wh_listing *listing)
{
    for (wh_reader in = wh_reader_on(text->data, text->size); wh_reader_left(&in);) {
        const line each = read_line(&in);
        const size_t number = (size_t)number_of(each.words[0]);
        if (number < 1 || number > listing->count || each.count < PPI_WORD_FROM_END)
            continue;
        const wh_reader *size = each.words + WIDTH_WORD;
        const wh_reader *density = each.words + each.count - PPI_WORD_FROM_END;
        const whorl_point pixels = pair_of(size[0], size[1]), ppi = pair_of(density[0], density[1]);
        wh_listed_page *page = &listing->pages[number - 1];
        if (pixels.x * pixels.y > page->pixels.x * page->pixels.y && ppi.x > 0 && ppi.y > 0)
            *page = (wh_listed_page){page->inches, pixels, ppi};
    }
}
