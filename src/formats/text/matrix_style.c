#include "formats/text/matrix_style.h"

#include <ctype.h>
#include <string.h>

#include "base/decimal.h"
#include "base/error.h"
#include "base/numeric.h"

#define DIGITS "0123456789"
#define NUMERIC DIGITS "+-./eE \t|\"',;[]{}()"

const uint8_t wh_marks[UINT8_MAX + 1] = {
    [' '] = WH_MARK_BLANK,     ['\t'] = WH_MARK_BLANK, ['|'] = WH_MARK_BLANK, ['"'] = WH_MARK_QUOTE,
    ['\''] = WH_MARK_BLANK,    [','] = WH_MARK_COMMA,  ['['] = WH_MARK_OPEN,  ['{'] = WH_MARK_OPEN,
    ['('] = WH_MARK_OPEN,      [']'] = WH_MARK_CLOSE,  ['}'] = WH_MARK_CLOSE, [')'] = WH_MARK_CLOSE,
    [';'] = WH_MARK_SEMICOLON, ['\n'] = WH_MARK_END,   ['\0'] = WH_MARK_END,
};

static const struct {
    const char *typed;
    char plain;
} PLAIN_FORMS[] = {
    {"\r\n", '\n'},        {"\r", '\n'},          {"\x1A", ' '},         {"\xC2\xA0", ' '},
    {"\xEF\xBB\xBF", ' '}, {"\xE2\x88\x92", '-'}, {"\xE2\x80\x93", '-'}, /* minus, en dash */
};

/* Where each of these is first seen in a line of numbers, from 1; or 0. */
typedef struct survey {
    size_t lines;
    size_t blank, semicolon;  /* as all that parts two numbers */
    size_t bracket, point;    /* anywhere */
    size_t tight_comma;       /* between digits, so that it may be a decimal mark */
    size_t quoted_comma;      /* the same inside quotes, where it cannot separate */
    size_t parting_comma;     /* one that can only separate */
    bool unlike_thousands[2]; /* some tight comma, or some quoted one, cannot mark them */
} survey;

static bool starts_comment(const char *text, bool line_start)
{
    /* "#N/A" and "#DIV/0!" are a spreadsheet's cells. */
    if (text[0] == '#')
        return strncmp(text, "#N/A", 4) != 0 && text[1 + strspn(text + 1, "ADEFILMNRUV/0")] != '!';
    return (text[0] == '/' && text[1] == '/') || (line_start && strspn(text, "%`") > 0);
}

/* Blanks what stands before the brackets in "k = [", "k[3][3] = {" and "array([". */
static void drop_name(char *text)
{
    for (char *sign = text; (sign = strpbrk(sign, "=:(")); sign++) {
        char *open = sign + 1 + strspn(sign + 1, " ");
        if (*open != '[' && *open != '{')
            continue;
        char *start = sign;
        while (start > text && !strchr("\n*/", start[-1]))
            start--;
        if (start == text || start[-1] == '\n') /* a factor must not be lost */
            memset(start, ' ', (size_t)(open - start));
        return;
    }
}

void wh_matrix_tidy(char *text)
{
    char *out = text;
    for (const char *in = text; *in;) {
        const size_t ordinary = strspn(in, DIGITS "+-.eE \t,;\n");
        memmove(out, in, ordinary);
        out += ordinary;
        in += ordinary;
        if (starts_comment(in, out == text || out[-1] == '\n')) {
            in += strcspn(in, "\r\n");
            continue;
        }
        char letter = *in;
        size_t length = letter != '\0';
        for (size_t i = WH_COUNT(PLAIN_FORMS); i-- > 0;) {
            const char *typed = PLAIN_FORMS[i].typed;
            if (*in == *typed && strncmp(in, typed, strlen(typed)) == 0) {
                letter = PLAIN_FORMS[i].plain;
                length = strlen(typed);
            }
        }
        in += length;
        if (length)
            *out++ = letter;
    }
    *out = '\0';
    drop_name(text);
}

static void note(size_t *first, size_t line)
{
    if (!*first)
        *first = line;
}

static bool is_tight(const char *gap, const char *end)
{
    return end == gap + 1 && *gap == ',' && isdigit((uint8_t)gap[-1]) && isdigit((uint8_t)*end);
}

/* `marks` has a bit for each kind of mark between two numbers. */
static void survey_gap(survey *seen, unsigned marks, size_t line)
{
    if (marks & 1U << WH_MARK_CLOSE)
        return;
    if (marks & 1U << WH_MARK_SEMICOLON)
        note(&seen->semicolon, line);
    else
        note(marks & 1U << WH_MARK_COMMA ? &seen->parting_comma : &seen->blank, line);
}

static void survey_line(survey *seen, const char *text, size_t line)
{
    const char *cell = NULL;
    bool quoted = false;
    bool after_tight = false;
    for (;;) {
        const char *gap = text;
        unsigned marks = 0;
        for (wh_mark mark; (mark = wh_mark_of(*text)) && mark != WH_MARK_END; text++) {
            marks |= 1U << mark;
            quoted ^= mark == WH_MARK_QUOTE;
        }
        if (marks & (1U << WH_MARK_OPEN | 1U << WH_MARK_CLOSE))
            note(&seen->bracket, line);
        if (wh_mark_of(*text) == WH_MARK_END)
            break;
        const bool tight = cell && is_tight(gap, text);
        if (tight) {
            note(quoted ? &seen->quoted_comma : &seen->tight_comma, line);
            if (!seen->unlike_thousands[quoted])
                seen->unlike_thousands[quoted] = !wh_comma_may_group(cell, gap);
            if (after_tight && !quoted)
                note(&seen->parting_comma, line);
        } else if (cell) {
            survey_gap(seen, marks, line);
        }
        after_tight = tight;
        for (cell = text; !wh_mark_of(*text); text++)
            if (*text == '.')
                note(&seen->point, line);
    }
    seen->lines += cell != NULL;
}

/* Lines with words are titles or mistakes, and say nothing of how numbers are written. */
static survey survey_text(const char *text)
{
    survey seen = {0};
    for (size_t line = 1; *text; line++) {
        const char *end = text + strspn(text, NUMERIC);
        if (wh_mark_of(*end) == WH_MARK_END)
            survey_line(&seen, text, line);
        text = end + strcspn(end, "\n");
        text += *text != '\0';
    }
    return seen;
}

static whorl_status fail_mixed(const char *one, size_t one_line, const char *other,
                               size_t other_line, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "the numbers are ambiguous: line %zu has %s and line %zu has %s; keep to one",
                   one_line, one, other_line, other);
}

static whorl_status check_decimal_commas(const survey *seen, bool quoted, whorl_error *error)
{
    const size_t line = quoted ? seen->quoted_comma : seen->tight_comma;
    if (seen->point)
        return fail_mixed("a comma inside a number", line, "a decimal point", seen->point, error);
    if (!seen->unlike_thousands[0] && !seen->unlike_thousands[1])
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "line %zu: a number such as 1,234 is ambiguous; write 1.234 or 1234", line);
    return WHORL_OK;
}

whorl_status wh_matrix_style_of(const char *text, wh_matrix_style *style, whorl_error *error)
{
    survey seen = survey_text(text);
    /* One line may be a whole matrix, as in 1 2 1; 2 4 2; 1 2 1. */
    const bool written_as_rows =
        seen.lines == 1 && (seen.blank || seen.parting_comma || seen.bracket);
    style->semicolon_columns = seen.semicolon && !written_as_rows;
    style->decimal_commas = seen.tight_comma && (style->semicolon_columns || seen.blank);

    const char *commas = "commas between numbers";
    const char *blanks = "blanks between numbers";
    const char *semicolons = "semicolons between numbers";
    if (seen.parting_comma && seen.blank)
        return fail_mixed(commas, seen.parting_comma, blanks, seen.blank, error);
    if (style->semicolon_columns && seen.parting_comma)
        return fail_mixed(commas, seen.parting_comma, semicolons, seen.semicolon, error);
    if (style->semicolon_columns && seen.blank)
        return fail_mixed(blanks, seen.blank, semicolons, seen.semicolon, error);
    if (style->decimal_commas)
        return check_decimal_commas(&seen, false, error);
    seen.unlike_thousands[0] = false; /* those commas separate */
    return seen.quoted_comma ? check_decimal_commas(&seen, true, error) : WHORL_OK;
}
