#include "formats/text/matrix.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>

#include "base/chars.h"
#include "base/decimal.h"
#include "base/numeric.h"
#include "formats/text/matrix_style.h"
#include "formats/text/text.h"
#include "image/raster.h"

enum {
    SHOWN_SIZE = 24,    /* of a cell that is quoted in a message */
    WRAPPING_DEPTH = 2, /* inside [[ a row may run over several lines */
};

typedef struct scanner {
    const char *next;
    wh_matrix_style style;
    size_t line;
    int depth; /* of brackets */
} scanner;

typedef struct row {
    size_t line;
    int indent; /* empty cells before the first */
    int cells;
    int words; /* cells that are no number, nor a name for a missing one */
    bool has_letters;
    bool has_hole;  /* an empty cell between others */
    int bad_column; /* of the first cell that is no finite number, from 1 */
    char bad_cell[SHOWN_SIZE + 1];
} row;

static bool stands_for_a_number(const char *cell, size_t length)
{
    static const char *const NAMES[] = {"nan", "inf", "infinity", "na", "n/a", "null", "none"};
    const size_t sign = *cell == '-' || *cell == '+';
    for (size_t i = 0; i < WH_COUNT(NAMES); i++)
        if (strlen(NAMES[i]) == length - sign &&
            wh_same_start_caseless(cell + sign, NAMES[i], length - sign))
            return true;
    return *cell == '#';
}

/* The length of "(5)", which is an accountant's -5 or a row of one; 0 for anything else. */
static size_t bracketed_number(const char *text)
{
    const size_t inside = *text == '(' ? strspn(text + 1, "0123456789.,") : 0;
    const char *comma = memchr(text, ',', inside + 1);
    const bool is_list = comma && memchr(comma + 1, ',', (size_t)(text + inside - comma));
    return inside && text[1 + inside] == ')' && !is_list ? inside + 2 : 0;
}

static bool starts_cell(const scanner *in, wh_mark mark)
{
    if (mark == WH_MARK_COMMA)
        return in->style.decimal_commas && !wh_mark_of(in->next[1]);
    return !mark || (mark == WH_MARK_OPEN && bracketed_number(in->next));
}

static void take_cell(scanner *in, bool quoted, row *found, wh_matrix *matrix)
{
    const char *cell = in->next;
    in->next += bracketed_number(cell);
    while (!wh_mark_of(*in->next) || (*in->next == ',' && (quoted || in->style.decimal_commas)))
        in->next++;
    const size_t length = (size_t)(in->next - cell);
    const double value = wh_decimal_read(cell, length);
    found->cells++;
    if (fabs(value) <= FLT_MAX) {
        const float single = (float)value;
        if (matrix->doubles)
            wh_write_bytes(&matrix->values, &value, sizeof value);
        else
            wh_write_bytes(&matrix->values, &single, sizeof single);
        return;
    }
    found->words += isnan(value) && !stands_for_a_number(cell, length);
    for (size_t i = 0; i < length; i++)
        found->has_letters |= isalpha((uint8_t)cell[i]) || (uint8_t)cell[i] > INT8_MAX;
    if (found->bad_column)
        return;
    found->bad_column = found->cells;
    for (size_t i = 0; i < wh_min_size(length, SHOWN_SIZE); i++)
        found->bad_cell[i] = cell[i] >= ' ' && cell[i] <= '~' ? cell[i] : '?';
}

/* Passes over one mark, and says whether it ends a row. */
static bool take_mark(scanner *in, wh_mark mark)
{
    in->next++;
    in->line += mark == WH_MARK_END;
    in->depth = wh_clamp(in->depth + (mark == WH_MARK_OPEN) - (mark == WH_MARK_CLOSE), 0, INT8_MAX);
    return mark == WH_MARK_CLOSE || (mark == WH_MARK_END && in->depth < WRAPPING_DEPTH) ||
           (mark == WH_MARK_SEMICOLON && !in->style.semicolon_columns);
}

/* The next row that has any cells; one without at the end of the text. */
static row take_row(scanner *in, wh_matrix *matrix)
{
    row found = {0};
    int separators = 0;
    bool quoted = false;
    while (*in->next && found.cells <= WHORL_IMAGE_MAX_SIDE) {
        const wh_mark mark = wh_mark_of(*in->next);
        if (starts_cell(in, mark)) {
            if (!found.cells)
                found = (row){.line = in->line, .indent = separators};
            found.has_hole |= found.cells && separators > 1;
            take_cell(in, quoted, &found, matrix);
            separators = 0;
            continue;
        }
        quoted = mark != WH_MARK_END && quoted != (mark == WH_MARK_QUOTE);
        separators +=
            (mark == WH_MARK_COMMA || mark == WH_MARK_SEMICOLON) && separators < INT16_MAX;
        const bool ends = take_mark(in, mark);
        if (ends && found.cells)
            break;
        if (ends || (mark == WH_MARK_OPEN && !found.cells))
            separators = 0;
    }
    return found;
}

static whorl_status fail_cell(const row *bad, const char *advice, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_FORMAT, "line %zu, column %d: '%s' is not a finite number%s",
                   bad->line, bad->bad_column, bad->bad_cell, advice);
}

/* Passes over titles. One that could as well be a mistyped row is not guessed at. */
static whorl_status take_first_row(scanner *in, wh_matrix *matrix, row *first, whorl_error *error)
{
    row title = {0};
    row doubtful = {0};
    while ((*first = take_row(in, matrix)).words) {
        title = *first;
        matrix->values.size = 0;
        if (2 * title.words <= title.cells)
            doubtful = title;
        const bool is_arithmetic =
            !title.has_letters && (title.words < title.cells || *title.bad_cell == '(');
        if (in->depth > 0 || is_arithmetic)
            return fail_cell(&title, "", error);
        if (in->next[-1] != '\n')
            in->next += strcspn(in->next, "\n");
    }
    if (!first->cells && title.cells)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "no line holds only numbers; line %zu, for one, has '%s'", title.line,
                       title.bad_cell);
    if (!first->cells)
        return wh_fail(error, WHORL_ERR_FORMAT, "it holds no numbers");
    const bool labelled_row =
        doubtful.words == 1 && doubtful.cells == first->cells + 1 && first->cells > 2;
    if (doubtful.cells == first->cells || labelled_row)
        return fail_cell(&doubtful, "; if this line is a title, start it with #", error);
    return WHORL_OK;
}

static whorl_status check_row(const row *found, const row *first, const wh_matrix *matrix,
                              whorl_error *error)
{
    if (found->bad_column)
        return fail_cell(found, "", error);
    if (found->cells > matrix->max_side || matrix->height == matrix->max_side)
        return wh_fail(error, WHORL_ERR_LIMIT, "line %zu: more %s than the limit of %d",
                       found->line, found->cells > matrix->max_side ? "columns" : "rows",
                       matrix->max_side);
    if (found->has_hole || found->indent != first->indent)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "line %zu: a cell is empty; fill it, or remove any row and column labels",
                       found->indent < first->indent ? first->line : found->line);
    if (found->cells != first->cells)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "the rows are ragged: line %zu has %d numbers, and line %zu has %d",
                       first->line, first->cells, found->line, found->cells);
    return matrix->values.failed ? wh_fail_memory(error) : WHORL_OK;
}

static whorl_status take_rows(char *text, wh_matrix *matrix, whorl_error *error)
{
    wh_matrix_tidy(text);
    scanner in = {.next = text, .line = 1};
    WH_TRY(wh_matrix_style_of(text, &in.style, error));
    row first;
    WH_TRY(take_first_row(&in, matrix, &first, error));
    matrix->width = first.cells;
    for (row found = first; found.cells; found = take_row(&in, matrix)) {
        WH_TRY(check_row(&found, &first, matrix, error));
        matrix->height++;
    }
    if (in.depth)
        return wh_fail(error, WHORL_ERR_DAMAGED, "a bracket is never closed");
    return WHORL_OK;
}

whorl_status wh_matrix_decode(wh_span file, wh_matrix *matrix, whorl_error *error)
{
    char *text;
    WH_TRY(wh_text_decode(file, &text, error));
    const whorl_status status = take_rows(text, matrix, error);
    free(text);
    return status;
}

void wh_matrix_encode(const whorl_raster *raster, char separator, wh_writer *out)
{
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            char text[WH_DECIMAL_SIZE];
            const float value = wh_sample_get(wh_raster_row(raster, y), raster->depth, (size_t)x);
            const size_t length = wh_decimal_write(value, text);
            text[length] = x + 1 < raster->width ? separator : '\n';
            wh_write_bytes(out, text, length + 1);
        }
    }
}
