#include "common/cell.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "os/program/process.h"
#include "whorl/text.h"

typedef struct number_text {
    char digits[64];
} number_text;

/* Empty if there is no number. */
static number_text format_number(const column *field, cell value)
{
    number_text text = {""};
    if (field->kind == COLUMN_INTEGER)
        snprintf(text.digits, sizeof text.digits, "%" PRId64, value.integer);
    else if (field->kind == COLUMN_FIXED && isfinite(value.real))
        snprintf(text.digits, sizeof text.digits, "%.*f", field->decimals, value.real);
    else if (isfinite(value.real))
        snprintf(text.digits, sizeof text.digits, "%.3g", value.real);
    /* A small negative number rounds to "-0". */
    if (text.digits[0] == '-' && strtod(text.digits, NULL) == 0)
        memmove(text.digits, text.digits + 1, strlen(text.digits));
    return text;
}

static const char *yes_or_no(cell value)
{
    return value.boolean ? "yes" : "no";
}

char *cell_for_terminal(const column *field, cell value)
{
    if (field->kind == COLUMN_BOOLEAN)
        return text_for_terminal(yes_or_no(value));
    if (field->kind == COLUMN_TEXT)
        return text_for_terminal(value.text && *value.text ? value.text : "-");
    const number_text number = format_number(field, value);
    return text_for_terminal(number.digits[0] ? number.digits : "-");
}

static bool write_csv_text(FILE *stream, const char *text, bool on_terminal)
{
    char *harmless = on_terminal ? text_for_terminal(text) : NULL;
    const char *shown = on_terminal ? harmless : text;
    whorl_bytes field;
    const bool made = shown && whorl_csv_field(shown, &field, NULL) == WHORL_OK;
    if (made) {
        fputs((const char *)field.data, stream);
        whorl_bytes_free(&field);
    }
    free(harmless);
    return made;
}

bool cells_write_csv(FILE *stream, const column *columns, size_t count, const cell *cells)
{
    const bool on_terminal = wh_is_terminal(stream);
    for (size_t i = 0; i < count; i++) {
        if (columns[i].kind == COLUMN_JSON)
            continue;
        if (i > 0)
            fputc(',', stream);
        if (!cells)
            fputs(columns[i].name, stream);
        else if (columns[i].kind == COLUMN_BOOLEAN)
            fputs(yes_or_no(cells[i]), stream);
        else if (columns[i].kind != COLUMN_TEXT)
            fputs(format_number(&columns[i], cells[i]).digits, stream);
        else if (cells[i].text && !write_csv_text(stream, cells[i].text, on_terminal))
            return false;
    }
    fputc('\n', stream);
    return true;
}

/* Rounded as in the other formats, so that all three agree. A typed reader refuses 12.0 where it
 * expects a whole number. */
static json_t *real_to_json(const column *field, cell value)
{
    if (!isfinite(value.real))
        return json_null();
    const number_text shown = format_number(field, value);
    if (field->kind == COLUMN_FIXED && field->decimals == 0)
        return json_integer(strtoll(shown.digits, NULL, 10));
    return json_real(strtod(shown.digits, NULL));
}

static json_t *cell_to_json(const column *field, cell value)
{
    switch (field->kind) {
    case COLUMN_TEXT:
        return text_to_json(value.text);
    case COLUMN_INTEGER:
        return json_integer(value.integer);
    case COLUMN_BOOLEAN:
        return json_boolean(value.boolean);
    case COLUMN_JSON:
        return json_incref(value.json);
    default:
        return real_to_json(field, value);
    }
}

bool cells_add_to_json(json_t *object, const column *columns, size_t count, const cell *cells)
{
    for (size_t i = 0; i < count; i++)
        if ((columns[i].kind != COLUMN_JSON || cells[i].json) &&
            json_object_set_new(object, columns[i].name, cell_to_json(&columns[i], cells[i])) != 0)
            return false;
    return true;
}

void cells_release(const column *columns, size_t count, const cell *cells)
{
    for (size_t i = 0; i < count; i++)
        if (columns[i].kind == COLUMN_JSON)
            json_decref(cells[i].json);
}
