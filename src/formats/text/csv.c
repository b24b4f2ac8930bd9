#include "formats/text/csv.h"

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

/* Just past the quote that closes the one at `opening`, or NULL. */
static char *past_quotes(char *opening)
{
    char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote ? quote + 1 : NULL;
}

static char *end_of_row(char *at, char separator)
{
    const char stops[] = {separator, '\r', '\n', '\0'};
    for (;; at++) {
        at += strspn(at, " ");
        if (*at == '"') {
            char *closed = past_quotes(at);
            if (!closed || !strchr(stops, closed[strspn(closed, " ")]))
                return at + strcspn(at, "\r\n");
            at = closed;
        }
        at += strcspn(at, stops);
        if (*at != separator)
            return at;
    }
}

char *wh_csv_row(wh_csv *csv)
{
    char *const row = csv->rest;
    char *const end = end_of_row(row, csv->separator);
    for (const char *at = row; at < end; at++)
        csv->line += *at == '\n';
    csv->line++;
    csv->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return row;
}
