#include "formats/csv.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

static char *trim(char *start, char *end)
{
    for (;;) {
        if (start < end && (*start == ' ' || *start == '\t'))
            start++;
        else if (start < end && (end[-1] == ' ' || end[-1] == '\t'))
            end--;
        else if (end - start >= 2 && memcmp(start, NO_BREAK_SPACE, 2) == 0)
            start += 2;
        else if (end - start >= 2 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)
            end -= 2;
        else
            break;
    }
    *end = '\0';
    return start;
}

/* Copies the quoted text at `rest` down to `out`, and returns the end of the copy. */
static char *unquote(wh_csv *csv, char *out)
{
    for (csv->rest++; *csv->rest; csv->rest++) {
        /* Of a doubled quote, only the second is copied. */
        if (*csv->rest == '"' && *++csv->rest != '"')
            return out;
        csv->line += *csv->rest == '\n';
        *out++ = *csv->rest;
    }
    csv->unclosed = true;
    return out;
}

char *wh_csv_field(wh_csv *csv)
{
    csv->rest += strspn(csv->rest, " ");
    char *const field = csv->rest;
    char *end = *field == '"' ? unquote(csv, field) : field;
    while (*csv->rest != csv->separator && !strchr("\r\n", *csv->rest))
        *end++ = *csv->rest++;

    const char stop = *csv->rest;
    csv->row_ended = stop != csv->separator;
    if (stop != '\0') {
        csv->rest += stop == '\r' && csv->rest[1] == '\n' ? 2 : 1;
        csv->line += csv->row_ended;
    }
    return trim(field, end);
}
