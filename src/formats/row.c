#include "formats/row.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define PADDING BLANKS "\"\x1A" /* the last is DOS's end of file */

static char *trim(char *field)
{
    field += strspn(field, PADDING);
    size_t length = strlen(field);
    while (length > 0 && strchr(PADDING, field[length - 1]))
        field[--length] = '\0';
    return field;
}

/* With a decimal point, whatever locale the calling program has chosen. */
static double number_in(const char *field)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t callers = uselocale(plain);
    char *end;
    const double value = strtod(field, &end);
    uselocale(callers);
    if (plain)
        freelocale(plain);
    return end != field && *end == '\0' && isfinite(value) ? value : NAN;
}

wh_row wh_row_split(char *line)
{
    line[strcspn(line, "#")] = '\0';
    const char *without_semicolons = strchr(line, ',') ? "," : BLANKS;
    const char *separators = strchr(line, ';') ? ";" : without_semicolons;
    wh_row row = {0};
    for (int i = 0; i < WH_ROW_FIELDS && *line; i++) {
        char *field = line + strspn(line, BLANKS);
        char *end = field + strcspn(field, separators);
        line = end + (*end != '\0');
        *end = '\0';
        row.fields[i] = trim(field);
        row.numbers[i] = number_in(row.fields[i]);
        if (*row.fields[i])
            row.count = i + 1;
    }
    return row;
}
