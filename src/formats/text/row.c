#include "formats/text/row.h"

#include <ctype.h>
#include <string.h>

#include "base/numeric.h"

#define BLANKS " \t"

static const struct {
    const char *typed;
    char plain;
} PLAIN_FORMS[] = {
    {"\x1A", ' '}, /* DOS's end of file */
    {"\u00A0", ' '}, {"\uFEFF", ' '}, {"\u2212", '-'}, {"\u2013", '-'},
};

/* Such as #N/A, #DIV/0! or #NV, which stand for a value and start no comment. */
static bool is_spreadsheet_error(const char *hash)
{
    const size_t length = strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char *next = hash + 1 + length;
    const bool before_value = (*next == ',' || *next == ';') && strspn(next + 1, "#-0123456789");
    return length > 1 && (memchr(hash, '/', length) || strspn(next, "!?") || before_value);
}

void wh_row_tidy(char *line)
{
    char *out = line + strcspn(line, "#\x1A\xC2\xE2\xEF");
    for (const char *in = out; *in && (*in != '#' || is_spreadsheet_error(in)); out++) {
        size_t form = 0;
        while (form < WH_COUNT(PLAIN_FORMS) &&
               strncmp(in, PLAIN_FORMS[form].typed, strlen(PLAIN_FORMS[form].typed)) != 0)
            form++;
        const bool typeset = form < WH_COUNT(PLAIN_FORMS);
        *out = (char)(typeset ? PLAIN_FORMS[form].plain : *in);
        in += typeset ? strlen(PLAIN_FORMS[form].typed) : 1;
    }
    *out = '\0';
}

/* As in "12,5 40 90". */
static bool has_decimal_commas(const char *line)
{
    line += strspn(line, BLANKS);
    const char *second = line + strcspn(line, BLANKS);
    if (!second[strspn(second, BLANKS)] || line[strspn(line, BLANKS "0123456789+-,.eE/\"'")])
        return false;
    for (const char *comma = strchr(line, ','); comma; comma = strchr(comma + 1, ','))
        if (!isdigit((uint8_t)comma[1]) || (comma > line && !strchr("0123456789-", comma[-1])))
            return false;
    return true;
}

wh_csv wh_row_fields(char *line)
{
    if (strchr(line, ';'))
        return (wh_csv){.rest = line, .separator = ';'};
    const bool commas = strchr(line, ',') && !has_decimal_commas(line);
    return (wh_csv){.rest = line, .separator = commas ? ',' : ' '};
}
