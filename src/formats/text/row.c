#include "formats/text/row.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "os/c_locale.h"

#define BLANKS " \t"
#define PADDING BLANKS "\"\x1A" /* the last is DOS's end of file */

#define DIGITS "0123456789"

static char *trim(char *field)
{
    field += strspn(field, PADDING);
    size_t length = strlen(field);
    while (length > 0 && strchr(PADDING, field[length - 1]))
        field[--length] = '\0';
    return field;
}

/* One comma is a decimal mark, except in the likes of 1,234, where it may mark thousands. */
static char *decimal_comma_in(char *field)
{
    char *comma = strchr(field, ',');
    return comma && !wh_comma_may_group(field, comma) ? comma : NULL;
}

/* The same whatever locale the calling program has chosen. */
static double number_in(char *field)
{
    char *comma = decimal_comma_in(field);
    if (comma)
        *comma = '.';
    wh_c_locale locale;
    const bool entered = wh_c_locale_enter(&locale);
    char *end;
    const double value = strtod(field, &end);
    if (entered)
        wh_c_locale_leave(&locale);
    if (comma)
        *comma = ',';
    return end != field && *end == '\0' && isfinite(value) ? value : NAN;
}

/* Such as #N/A, #DIV/0! or #NAME?, which stand for a value and start no comment. */
static bool is_spreadsheet_error(const char *hash)
{
    const size_t length = strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char next = hash[1 + length];
    return length > 1 && (memchr(hash, '/', length) || (next && strchr("!?,;", next)));
}

static void drop_comment(char *line)
{
    char *hash = strchr(line, '#');
    while (hash && is_spreadsheet_error(hash))
        hash = strchr(hash + 1, '#');
    if (hash)
        *hash = '\0';
}

/* As in "12,5 40 90": blanks part the numbers, and each comma lies between digits. */
static bool has_decimal_commas(const char *line)
{
    line += strspn(line, BLANKS);
    const char *second = line + strcspn(line, BLANKS);
    if (line[strspn(line, DIGITS BLANKS "+-,")] || !second[strspn(second, BLANKS)])
        return false;
    for (const char *comma = strchr(line, ','); comma; comma = strchr(comma + 1, ','))
        if (comma == line || !isdigit((unsigned char)comma[-1]) ||
            !isdigit((unsigned char)comma[1]))
            return false;
    return true;
}

static const char *separators_of(const char *line)
{
    if (strchr(line, ';'))
        return ";";
    return strchr(line, ',') && !has_decimal_commas(line) ? "," : BLANKS;
}

wh_row wh_row_split(char *line)
{
    drop_comment(line);
    const char *separators = separators_of(line);
    wh_row row = {0};
    for (int i = 0; i < WH_ROW_FIELDS && *line; i++) {
        char *field = line + strspn(line, BLANKS);
        char *closing = *field == '"' ? strchr(field + 1, '"') : NULL;
        char *end = closing ? closing : field;
        end += strcspn(end, separators);
        line = end + (*end != '\0');
        *end = '\0';
        field = trim(field);
        row.fields[i] = field;
        row.numbers[i] = number_in(field);
        if (*field)
            row.count = i + 1;
    }
    return row;
}
