#include "formats/minutiae/xyt_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "base/error.h"
#include "base/numeric.h"
#include "formats/text/row.h"
#include "formats/text/text.h"
#include "os/text/decimal.h"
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
    MAX_FIELDS = 16, /* the rest of a line is not looked at */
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

typedef struct xyt_row {
    int count; /* without empty fields at the end */
    const char *fields[MAX_FIELDS];
    double numbers[MAX_FIELDS]; /* NAN where the field is no number, or is the likes of 1,234 */
} xyt_row;

static xyt_row split(char *line)
{
    wh_row_tidy(line);
    wh_csv csv = wh_row_fields(line);
    xyt_row row = {0};
    for (int i = 0; i < MAX_FIELDS && !csv.row_ended; i++) {
        const char *field = row.fields[i] = wh_csv_field(&csv);
        const char *comma = strchr(field, ',');
        row.numbers[i] =
            comma && wh_comma_may_group(field, comma) ? NAN : wh_decimal_read(field, strlen(field));
        if (*field)
            row.count = i + 1;
    }
    return row;
}

static int numbers_in(const xyt_row *row)
{
    int count = 0;
    for (int i = 0; i < row->count; i++)
        count += !isnan(row->numbers[i]);
    return count;
}

/* A title or header, as opposed to a minutia with a slip in it. */
static bool is_heading(const xyt_row *row)
{
    return isnan(row->numbers[0]) && numbers_in(row) < 2;
}

static int find_column(const xyt_row *row, enum column column)
{
    for (int i = 0; i < row->count; i++)
        for (int k = 0; k < MAX_HEADINGS && RULES[column].headings[k]; k++)
            if (wh_same_caseless(row->fields[i], RULES[column].headings[k]))
                return i;
    return ABSENT;
}

/* A header that names the columns may put them in any order, among others. */
static void take_heading(xyt_table *table, const xyt_row *row)
{
    for (enum column column = X; column < QUALITY; column++)
        if (find_column(row, column) == ABSENT)
            return;
    for (enum column column = X; column < COLUMNS; column++)
        table->field_of[column] = find_column(row, column);
    table->field_count = row->count;
}

static whorl_status check_shape(xyt_table *table, const xyt_row *row, whorl_error *error)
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

static whorl_status take_minutia(xyt_table *table, const xyt_row *row, whorl_error *error)
{
    WH_TRY(check_shape(table, row, error));
    double values[COLUMNS] = {0};
    for (enum column column = X; column < COLUMNS; column++) {
        const int field = table->field_of[column];
        if (field != ABSENT && field < row->count)
            values[column] = row->numbers[field];
        if (isnan(values[column]) && strchr(row->fields[field], ','))
            return wh_fail(error, WHORL_ERR_DAMAGED,
                           "line %zu: the comma in %s may mark decimals or thousands; write it "
                           "like 1234 or 1.234",
                           table->line, RULES[column].headings[0]);
        if (!(values[column] >= RULES[column].low && values[column] <= RULES[column].high))
            return wh_fail(error, WHORL_ERR_DAMAGED,
                           "line %zu: %s must be a number from %d to %d%s", table->line,
                           RULES[column].headings[0], RULES[column].low, RULES[column].high,
                           isnan(values[column]) ? ", written like 12 or 12.5" : "");
    }
    table->minutiae[table->count++] = (whorl_minutia){
        .x = values[X],
        .y = values[Y],
        .angle = values[ANGLE],
        .quality = (int)lround(values[QUALITY]),
    };
    return WHORL_OK;
}

static whorl_status parse(char *text, xyt_table *table, whorl_error *error)
{
    for (char *line; (line = wh_text_line(&text));) {
        const xyt_row row = split(line);
        table->line++;
        if (row.count > 0 && table->count == 0 && is_heading(&row))
            take_heading(table, &row);
        else if (row.count > 0)
            WH_TRY(take_minutia(table, &row, error));
    }
    return table->count ? WHORL_OK : wh_fail(error, WHORL_ERR_DAMAGED, "it lists no minutiae");
}

whorl_status wh_read_xyt_table(wh_span file, whorl_minutia **rows, size_t *count,
                               whorl_error *error)
{
    *rows = NULL;
    whorl_bytes text;
    WH_TRY(wh_text_unchecked(file, &text, error));
    xyt_table table = {
        .field_of = {X, Y, ANGLE, QUALITY},
        .minutiae = malloc(wh_min_size(file.size, WHORL_MAX_MINUTIAE) * sizeof(whorl_minutia)),
    };
    const whorl_status status =
        table.minutiae ? parse((char *)text.data, &table, error) : wh_fail_memory(error);
    whorl_bytes_free(&text);
    *count = table.count;
    if (status == WHORL_OK)
        *rows = table.minutiae;
    else
        free(table.minutiae);
    return status;
}

bool wh_is_xyt_table(wh_span file)
{
    char preview[WH_PREVIEW_SIZE];
    wh_text_preview(file, preview);
    char *rest = preview;
    for (char *line; (line = wh_text_line(&rest));) {
        const xyt_row row = split(line);
        if (numbers_in(&row) >= COLUMNS - 1)
            return true;
    }
    return false;
}
