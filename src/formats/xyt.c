/* NBIS .xyt: a line of "x y angle [quality]" for each minutia, at 500 ppi. Its y grows upward, and
 * its angles point the opposite way from Whorl's. */
#include <stdlib.h>
#include <strings.h>

#include "base/numeric.h"
#include "formats/input.h"
#include "formats/row.h"
#include "formats/text.h"
#include "template/angle.h"
#include "template/template.h"

enum column {
    X,
    Y,
    ANGLE,
    QUALITY,
    COLUMNS,
};

enum {
    ABSENT = -1,
    MAX_HEADINGS = 4,
    MAX_PLACE = WH_MAX_COORDINATE * (WHORL_MAX_PPI / WHORL_PPI),
};

static const struct {
    const char *headings[MAX_HEADINGS];
    int low, high;
} RULES[COLUMNS] = {
    [X] = {{"x"}, -MAX_PLACE, MAX_PLACE},
    [Y] = {{"y"}, -MAX_PLACE, MAX_PLACE},
    [ANGLE] = {{"angle", "theta", "t", "direction"}, -360, 360},
    [QUALITY] = {{"quality", "q"}, 0, WH_MAX_QUALITY},
};

typedef struct xyt_table {
    int field_of[COLUMNS];
    int field_count; /* 0 until a header or the first minutia settles it */
    size_t line;
    size_t count;
    whorl_minutia *minutiae;
} xyt_table;

static int numbers_in(const wh_row *row)
{
    int count = 0;
    for (int i = 0; i < row->count; i++)
        count += !isnan(row->numbers[i]);
    return count;
}

/* A title or header, as opposed to a minutia with a slip in it. */
static bool is_heading(const wh_row *row)
{
    return isnan(row->numbers[0]) && numbers_in(row) < 2;
}

static int find_column(const wh_row *row, enum column column)
{
    for (int i = 0; i < row->count; i++)
        for (int k = 0; k < MAX_HEADINGS && RULES[column].headings[k]; k++)
            if (strcasecmp(row->fields[i], RULES[column].headings[k]) == 0)
                return i;
    return ABSENT;
}

/* A header that names the columns may put them in any order, among others. */
static void take_heading(xyt_table *table, const wh_row *row)
{
    for (enum column column = X; column < QUALITY; column++)
        if (find_column(row, column) == ABSENT)
            return;
    for (enum column column = X; column < COLUMNS; column++)
        table->field_of[column] = find_column(row, column);
    table->field_count = row->count;
}

static whorl_status check_shape(xyt_table *table, const wh_row *row, whorl_error *error)
{
    if (table->field_count == 0 && (row->count == COLUMNS || row->count == COLUMNS - 1))
        table->field_count = row->count;
    if (table->field_count == 0)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "line %zu: expected x, y, angle and perhaps quality, but found %d columns",
                       table->line, row->count);
    if (row->count != table->field_count)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "line %zu: expected %d columns as in the lines above, but found %d",
                       table->line, table->field_count, row->count);
    if (table->count == WHORL_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_LIMIT, "more than the limit of %d minutiae",
                       WHORL_MAX_MINUTIAE);
    return WHORL_OK;
}

static whorl_status take_minutia(xyt_table *table, const wh_row *row, whorl_error *error)
{
    WH_TRY(check_shape(table, row, error));
    double values[COLUMNS] = {0};
    for (enum column column = X; column < COLUMNS; column++) {
        const int field = table->field_of[column];
        if (field != ABSENT && field < row->count)
            values[column] = row->numbers[field];
        if (!(values[column] >= RULES[column].low && values[column] <= RULES[column].high))
            return wh_fail(error, WHORL_ERR_DAMAGED,
                           "line %zu: %s must be a number from %d to %d%s", table->line,
                           RULES[column].headings[0], RULES[column].low, RULES[column].high,
                           isnan(values[column]) ? ", written like 12 or 12.5" : "");
    }
    table->minutiae[table->count++] = (whorl_minutia){
        .x = values[X],
        .y = values[Y],
        .angle = fmod(values[ANGLE] + 360 + 180, 360),
        .quality = (int)lround(values[QUALITY]),
    };
    return WHORL_OK;
}

static whorl_status parse(char *text, xyt_table *table, whorl_error *error)
{
    for (char *line; (line = wh_text_line(&text));) {
        const wh_row row = wh_row_split(line);
        table->line++;
        if (row.count > 0 && table->count == 0 && is_heading(&row))
            take_heading(table, &row);
        else if (row.count > 0)
            WH_TRY(take_minutia(table, &row, error));
    }
    return table->count ? WHORL_OK : wh_fail(error, WHORL_ERR_DAMAGED, "it lists no minutiae");
}

/* The file gives no size, so the page is the one with the minutiae in its middle. */
static whorl_print place_on_page(whorl_minutia *minutiae, size_t count)
{
    whorl_minutia low = minutiae[0];
    whorl_minutia high = minutiae[0];
    for (size_t i = 1; i < count; i++) {
        low = (whorl_minutia){.x = fmin(low.x, minutiae[i].x), .y = fmin(low.y, minutiae[i].y)};
        high = (whorl_minutia){.x = fmax(high.x, minutiae[i].x), .y = fmax(high.y, minutiae[i].y)};
    }
    const double shift_x = fmax(-low.x, 0);
    const double shift_y = fmax(-low.y, 0);
    const int height = (int)ceil(low.y + high.y + 2 * shift_y);
    for (size_t i = 0; i < count; i++) {
        minutiae[i].x += shift_x;
        minutiae[i].y = height - (minutiae[i].y + shift_y);
    }
    return (whorl_print){
        .minutiae = minutiae,
        .minutia_count = count,
        .width = (int)ceil(low.x + high.x + 2 * shift_x),
        .height = height,
        .ppi_x = WHORL_PPI,
        .ppi_y = WHORL_PPI,
        .impression = WHORL_IMPRESSION_UNKNOWN,
    };
}

/* Programs that ignore resolution write the image's own pixels, which shows when the minutiae would
 * not fit on it at 500 ppi. */
static whorl_print place_on_image(whorl_minutia *minutiae, size_t count, const whorl_image *image)
{
    whorl_point scale = {image->ppi_x / WHORL_PPI, image->ppi_y / WHORL_PPI};
    for (size_t i = 0; i < count; i++)
        if ((minutiae[i].x - 1) * scale.x > image->width ||
            (minutiae[i].y - 1) * scale.y > image->height)
            scale = (whorl_point){fmin(scale.x, 1), fmin(scale.y, 1)};
    for (size_t i = 0; i < count; i++) {
        minutiae[i].x *= scale.x;
        minutiae[i].y = image->height - minutiae[i].y * scale.y;
    }
    return (whorl_print){
        .minutiae = minutiae,
        .minutia_count = count,
        .width = image->width,
        .height = image->height,
        .ppi_x = image->ppi_x,
        .ppi_y = image->ppi_y,
        .impression = WHORL_IMPRESSION_UNKNOWN,
    };
}

static whorl_status read_xyt(wh_span file, whorl_input *input, whorl_error *error)
{
    char *text;
    WH_TRY(wh_text_decode(file, &text, error));
    xyt_table table = {
        .field_of = {X, Y, ANGLE, QUALITY},
        .minutiae = malloc(wh_min_size(file.size, WHORL_MAX_MINUTIAE) * sizeof(whorl_minutia)),
    };
    const whorl_status status = table.minutiae ? parse(text, &table, error) : wh_fail_memory(error);
    free(text);
    const whorl_image *image = wh_input_marked_on(input);
    if (status == WHORL_OK)
        return wh_input_add(input,
                            image ? place_on_image(table.minutiae, table.count, image)
                                  : place_on_page(table.minutiae, table.count),
                            error);
    free(table.minutiae);
    return status;
}

static whorl_status write_xyt(const whorl_print *print, wh_writer *out, whorl_error *error)
{
    (void)error;
    double height = print->height;
    bool has_quality = false;
    for (size_t i = 0; i < print->minutia_count; i++) {
        height = fmax(height, print->minutiae[i].y);
        has_quality |= print->minutiae[i].quality != 0;
    }
    const double scale_x = WHORL_PPI / print->ppi_x;
    const double scale_y = WHORL_PPI / print->ppi_y;
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *minutia = &print->minutiae[i];
        const long angle = lround(wh_stretch_direction(minutia->angle, scale_x, scale_y));
        wh_write_text(out, "%ld %ld %ld", lround(minutia->x * scale_x),
                      lround((height - minutia->y) * scale_y), (angle + 360 + 180) % 360);
        if (has_quality)
            wh_write_text(out, " %d", minutia->quality);
        wh_write_text(out, "\n");
    }
    return WHORL_OK;
}

/* There is no signature: any text with a line of three numbers near its start is tried. */
static bool is_xyt(wh_span file)
{
    char preview[WH_PREVIEW_SIZE];
    wh_text_preview(file, preview);
    char *rest = preview;
    for (char *line; (line = wh_text_line(&rest));) {
        const wh_row row = wh_row_split(line);
        if (numbers_in(&row) >= COLUMNS - 1)
            return true;
    }
    return false;
}

const wh_format wh_format_xyt = {
    .name = "xyt",
    .recognises = is_xyt,
    .read = read_xyt,
    .write_minutiae = write_xyt,
};
