#include "formats/text/matrix.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>

#include "base/numeric.h"
#include "formats/text/row.h"
#include "formats/text/text.h"
#include "image/raster.h"
#include "os/text/decimal.h"

#define OPENING "[{("
#define CLOSING "]})"

enum {
    SHOWN_SIZE = 24,    /* of a cell that is quoted in a message */
    WRAPPING_DEPTH = 2, /* inside [[ a row may run over several lines */
};

/* Where each is last seen, or 0. */
typedef struct decimal_marks {
    size_t point, comma;
    size_t sure_comma; /* one that cannot mark thousands */
} decimal_marks;

typedef struct row {
    size_t line;
    char separator; /* 0 until it has parted two cells */
    size_t indent;  /* empty cells before the first */
    int cells;
    int words; /* cells that are not meant as numbers */
    bool has_letters;
    bool has_hole;  /* an empty cell between others */
    int bad_column; /* of the first cell that is no finite number, from 1 */
    char bad_cell[SHOWN_SIZE + 1];
} row;

typedef struct parser {
    wh_matrix *matrix;
    size_t line;
    size_t depth;    /* of brackets */
    bool row_closed; /* a bracket has ended a row, so semicolons do not */
    decimal_marks marks;
    row current, first;
    row title, doubtful; /* the last title, and the last that is mostly numbers */
} parser;

static void take_bad_cell(row *found, const char *cell)
{
    bool has_letters = false;
    for (const char *at = cell; *at; at++)
        has_letters |= isalpha((uint8_t)*at) || (uint8_t)*at > INT8_MAX;
    const size_t length = has_letters ? strlen(cell) : strcspn(cell, " \t,'");
    found->words +=
        isnan(wh_fraction_read(cell, length)) && !wh_is_missing_value(cell) && *cell != '#';
    found->has_letters |= has_letters;
    if (found->bad_column)
        return;
    found->bad_column = found->cells;
    for (size_t i = 0; i < SHOWN_SIZE && cell[i]; i++)
        found->bad_cell[i] = cell[i] >= ' ' && cell[i] <= '~' ? cell[i] : '?';
}

static void take_cell(parser *in, const char *cell)
{
    cell += cell[0] == '\'' && cell[1];
    const size_t length = strlen(cell);
    const double value = wh_fraction_read(cell, length - (cell[length - 1] == '\''));
    in->current.cells++;
    if (!(fabs(value) <= FLT_MAX)) {
        take_bad_cell(&in->current, cell);
        return;
    }
    const float single = (float)value;
    if (in->matrix->doubles)
        wh_write_bytes(&in->matrix->values, &value, sizeof value);
    else
        wh_write_bytes(&in->matrix->values, &single, sizeof single);
    const char *mark = strpbrk(cell, ".,");
    if (mark)
        *(*mark == '.' ? &in->marks.point : &in->marks.comma) = in->line;
    if (mark && *mark == ',' && !wh_comma_may_group(cell, mark))
        in->marks.sure_comma = in->line;
}

static void take_cells(parser *in, char *text)
{
    row *found = &in->current;
    wh_csv csv = wh_row_fields(text);
    size_t empty = 0;
    for (int taken = 0; !csv.row_ended && found->cells <= WHORL_IMAGE_MAX_SIDE;) {
        const char *cell = wh_csv_field(&csv);
        if (!*cell) {
            empty++;
            continue;
        }
        if (!found->cells)
            *found = (row){.line = in->line, .indent = empty};
        if (taken++) {
            found->separator = csv.separator;
            found->has_hole |= empty > 0;
        }
        empty = 0;
        take_cell(in, cell);
    }
}

static whorl_status fail_cell(const row *bad, const char *advice, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_FORMAT, "line %zu, column %d: '%s' is not a finite number%s",
                   bad->line, bad->bad_column, bad->bad_cell, advice);
}

static whorl_status fail_mixed(const char *one, size_t one_line, const char *other,
                               size_t other_line, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "the numbers are ambiguous: line %zu has %s and line %zu has %s; keep to one",
                   one_line, one, other_line, other);
}

static whorl_status take_title(parser *in, const row *title, whorl_error *error)
{
    const bool is_arithmetic =
        !title->has_letters && (title->words < title->cells || *title->bad_cell == '(');
    if (in->depth > 0 || is_arithmetic)
        return fail_cell(title, "", error);
    in->title = *title;
    if (2 * title->words <= title->cells)
        in->doubtful = *title;
    in->matrix->values.size = 0;
    in->marks = (decimal_marks){0};
    return WHORL_OK;
}

/* A title that could as well be a mistyped row is not guessed at. */
static whorl_status check_title(const row *title, int width, whorl_error *error)
{
    const bool labelled_row = title->words == 1 && title->cells == width + 1 && width > 2;
    if (title->cells == width || labelled_row)
        return fail_cell(title, "; if this line is a title, start it with #", error);
    return WHORL_OK;
}

static const char *separator_name(const row *found)
{
    if (found->separator == ' ')
        return "blanks between numbers";
    return found->separator == ',' ? "commas between numbers" : "semicolons between numbers";
}

static whorl_status check_row(const row *found, const row *first, const wh_matrix *matrix,
                              whorl_error *error)
{
    if (found->bad_column)
        return fail_cell(found, "", error);
    if (found->cells > wh_min(matrix->max_side, WHORL_IMAGE_MAX_SIDE) ||
        matrix->height == matrix->max_side)
        return wh_fail(error, WHORL_ERR_LIMIT, "line %zu: more %s than the limit of %d",
                       found->line, matrix->height < matrix->max_side ? "columns" : "rows",
                       matrix->max_side);
    if (found->has_hole || found->indent != first->indent)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "line %zu: a cell is empty; fill it, or remove any row and column labels",
                       found->indent < first->indent ? first->line : found->line);
    if (found->cells != first->cells)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "the rows are ragged: line %zu has %d numbers, and line %zu has %d",
                       first->line, first->cells, found->line, found->cells);
    if (found->separator && first->separator && found->separator != first->separator)
        return fail_mixed(separator_name(first), first->line, separator_name(found), found->line,
                          error);
    return matrix->values.failed ? wh_fail_memory(error) : WHORL_OK;
}

static whorl_status end_row(parser *in, whorl_error *error)
{
    const row found = in->current;
    in->current = (row){0};
    wh_matrix *matrix = in->matrix;
    if (!found.cells)
        return WHORL_OK;
    if (matrix->height == 0 && found.words)
        return take_title(in, &found, error);
    if (matrix->height == 0) {
        WH_TRY(check_title(&in->doubtful, found.cells, error));
        in->first = found;
        matrix->width = found.cells;
    }
    WH_TRY(check_row(&found, &in->first, matrix, error));
    matrix->height++;
    return WHORL_OK;
}

/* Passes over what stands before the brackets in "k = [", "k[3][3] = {" and "array([", unless it
 * may hold a factor. */
static char *past_name(char *line)
{
    for (char *sign = line; *(sign += strcspn(sign, "=:(*/")) && !strchr("*/", *sign); sign++)
        if (strspn(sign + 1 + strspn(sign + 1, " "), "[{"))
            return sign + 1;
    return line;
}

/* Drops comments and any closing semicolon, and makes bars blanks. */
static void tidy(char *line)
{
    char *comment = strspn(line, "%`") ? line : strstr(line, "//");
    if (comment)
        *comment = '\0';
    wh_row_tidy(line);
    for (char *bar = line; (bar = strchr(bar, '|'));)
        *bar = ' ';
    for (char *end = line + strlen(line); end > line && strchr("; \t", end[-1]);)
        *--end = '\0';
}

/* The length of "(5)", which is an accountant's -5 or a row of one; 0 for anything else. */
static size_t bracketed_number(const char *text)
{
    const size_t inside = *text == '(' ? strspn(text + 1, "0123456789.,") : 0;
    const char *comma = memchr(text, ',', inside + 1);
    const bool is_list = comma && memchr(comma + 1, ',', (size_t)(text + inside - comma));
    return inside && text[1 + inside] == ')' && !is_list ? inside + 2 : 0;
}

/* The next bracket, or semicolon if that ends a row; or else the end of the line. */
static char *next_mark(char *text, bool semicolons)
{
    for (;;) {
        text += strcspn(text, semicolons ? OPENING CLOSING ";" : OPENING CLOSING);
        const size_t cell = bracketed_number(text);
        if (!cell)
            return text;
        text += cell;
    }
}

/* As in "1 2 1; 2 4 2; 1 2 1". */
static bool has_three_before_semicolon(const char *line)
{
    char third;
    return sscanf(line, " %*[^;, \t]%*[, \t]%*[^;, \t]%*[, \t]%c", &third) == 1 && third != ';';
}

static whorl_status take_line(parser *in, char *line, bool last, whorl_error *error)
{
    tidy(line);
    if (in->matrix->height == 0 && !in->current.cells)
        line = past_name(line);
    const bool whole_matrix = last && in->matrix->height == 0 && has_three_before_semicolon(line);
    for (char mark = ';'; mark && in->title.line != in->line;) {
        char *end = next_mark(line, (whole_matrix || in->depth == 1) && !in->row_closed);
        mark = *end;
        *end = '\0';
        take_cells(in, line);
        line = end + 1;
        const bool opens = mark && strchr(OPENING, mark), closes = mark && strchr(CLOSING, mark);
        in->depth = in->depth + opens - (closes && in->depth > 0);
        if (mark ? !opens : in->depth < WRAPPING_DEPTH)
            WH_TRY(end_row(in, error));
        in->row_closed |= closes && in->matrix->height > 0;
    }
    return WHORL_OK;
}

static whorl_status take_lines(parser *in, char *text, whorl_error *error)
{
    for (char *end = text + strlen(text); end > text && isspace((uint8_t)end[-1]);)
        *--end = '\0';
    for (char *line; (line = wh_text_line(&text));) {
        in->line++;
        WH_TRY(take_line(in, line, !*text, error));
    }
    WH_TRY(end_row(in, error));
    if (in->depth)
        return wh_fail(error, WHORL_ERR_DAMAGED, "a bracket is never closed");
    if (in->matrix->height == 0 && in->title.cells)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "no line holds only numbers; line %zu, for one, has '%s'", in->title.line,
                       in->title.bad_cell);
    if (in->matrix->height == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "it holds no numbers");
    const decimal_marks *marks = &in->marks;
    if (marks->comma && marks->point)
        return fail_mixed("a comma inside a number", marks->comma, "a decimal point", marks->point,
                          error);
    if (marks->comma && !marks->sure_comma)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "line %zu: a number such as 1,234 is ambiguous; write 1.234 or 1234",
                       marks->comma);
    return WHORL_OK;
}

whorl_status wh_matrix_decode(wh_span file, wh_matrix *matrix, whorl_error *error)
{
    whorl_bytes text;
    WH_TRY(wh_text_unchecked(file, &text, error));
    const whorl_status status = take_lines(&(parser){.matrix = matrix}, (char *)text.data, error);
    whorl_bytes_free(&text);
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
