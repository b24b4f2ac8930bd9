#include "formats/text/csv.h"

#include <string.h>

#include "formats/text/text.h"

#define NO_BREAK_SPACE "\xC2\xA0"

/* Whether a spreadsheet would run the text, once any leading apostrophes are gone. Such a field is
 * written with one apostrophe more. */
static bool needs_guard(const char *text)
{
    const char first = text[strspn(text, "' ")];
    return first && strchr("=+-@\t\r\n", first);
}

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

static bool ends_line(char letter)
{
    return letter == '\0' || letter == '\r' || letter == '\n';
}

char *wh_csv_field(wh_csv *csv)
{
    const char separator = csv->separator, other = (char)(separator == ' ' ? '\t' : separator);
    while (*csv->rest == ' ' || (*csv->rest == '\t' && separator == ' '))
        csv->rest++;
    char *field = csv->rest;
    char *end = *field == '"' ? unquote(csv, field) : field;
    char stop;
    for (; (stop = *csv->rest) != separator && stop != other && !ends_line(stop); csv->rest++)
        *end++ = stop;

    csv->row_ended = ends_line(stop);
    if (stop != '\0') {
        csv->rest += stop == '\r' && csv->rest[1] == '\n' ? 2 : 1;
        csv->line += csv->row_ended;
    }
    field = trim(field, end);
    return field + (*field == '\'' && needs_guard(field));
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

void wh_csv_write(wh_writer *out, const char *before, const char *text)
{
    text = text ? text : "";
    const char *quote = strpbrk(text, ",;|\"\t\r\n") ? "\"" : "";
    wh_write_text(out, "%s%s%s", before, quote, needs_guard(text) ? "'" : "");
    for (; *text; text++)
        wh_write_bytes(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    wh_write_text(out, "%s", quote);
}

whorl_status whorl_csv_field(const char *text, whorl_bytes *field, whorl_error *error)
{
    wh_writer out = {0};
    wh_csv_write(&out, "", text);
    return wh_text_finish(&out, field, error);
}
