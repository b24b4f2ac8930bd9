#include "ingest/cell_values.h"

#include <math.h>
#include <string.h>

#include "base/chars.h"
#include "base/error.h"
#include "base/numeric.h"
#include "formats/text/text.h"
#include "os/text/decimal.h"

#define DIGITS "0123456789"

enum {
    MAX_CODE = 99,
    NAME_SIZE = 64,
};

/* The ANSI/NIST-ITL positions of the right and the left hand's. */
static const struct {
    const char *name;
    int right, left;
} PARTS[] = {
    {"thumb", 1, 6},           {"index", 2, 7},        {"fore", 2, 7},
    {"forefinger", 2, 7},      {"middle", 3, 8},       {"ring", 4, 9},
    {"little", 5, 10},         {"small", 5, 10},       {"pinky", 5, 10},
    {"plain_thumb", 11, 12},   {"slap", 13, 14},       {"four", 13, 14},
    {"full_palm", 21, 23},     {"palm", 21, 23},       {"writers_palm", 22, 24},
    {"writer's_palm", 22, 24}, {"lower_palm", 25, 27}, {"upper_palm", 26, 28},
};

typedef struct named_code {
    const char *name;
    int code;
} named_code;

static const named_code HANDLESS[] = {
    {"unknown", 0}, {"thumbs", 15}, {"two_thumbs", 15}, {"both_thumbs", 15}, {"palm", 20},
};

static const named_code IMPRESSIONS[] = {
    {"plain", 0},       {"flat", 0},         {"rolled", 1},
    {"inked_plain", 2}, {"inked_rolled", 3}, {"unknown", WHORL_IMPRESSION_UNKNOWN},
};

static const named_code IF_TAKEN[] = {
    {"refuse", WHORL_TAKEN_REFUSE},
    {"add", WHORL_TAKEN_ADD},
    {"replace", WHORL_TAKEN_REPLACE},
};

static bool find_code(const char *text, const named_code *codes, size_t count, int *code)
{
    char name[NAME_SIZE];
    wh_text_fold(text, name, sizeof name);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, codes[i].name) == 0) {
            *code = codes[i].code;
            return true;
        }
    }
    return false;
}

/* NAN unless it is a plain number, blanks aside. */
static double number_in(const char *text, size_t length)
{
    for (; length && *text == ' '; length--)
        text++;
    while (length && text[length - 1] == ' ')
        length--;
    return length && strspn(text, DIGITS ".,eE+") >= length ? wh_decimal_read(text, length) : NAN;
}

static bool to_whole(double value, int least, int most, int *whole)
{
    if (!(value >= least && value <= most && value == floor(value)))
        return false;
    *whole = (int)value;
    return true;
}

static bool read_code(const char *text, int *code)
{
    return to_whole(number_in(text, strlen(text)), 0, MAX_CODE, code);
}

/* "Right index", "L thumb", "index finger, left". */
static bool read_finger_name(const char *text, int *position)
{
    char words[NAME_SIZE], part[NAME_SIZE];
    size_t length = 0;
    int rights = 0, lefts = 0;
    wh_text_fold(text, words, sizeof words);
    for (char *rest = words, *word; (word = wh_string_word(&rest, "_,.()"));) {
        if (strcmp(word, "right") == 0 || strcmp(word, "r") == 0) {
            rights++;
        } else if (strcmp(word, "left") == 0 || strcmp(word, "l") == 0) {
            lefts++;
        } else if (strcmp(word, "finger") != 0 && strcmp(word, "fingers") != 0) {
            if (length)
                part[length++] = '_';
            memcpy(part + length, word, strlen(word));
            length += strlen(word);
        }
    }
    part[length] = '\0';
    for (size_t i = 0; i < WH_COUNT(PARTS) && rights + lefts == 1; i++) {
        if (strcmp(part, PARTS[i].name) == 0) {
            *position = rights ? PARTS[i].right : PARTS[i].left;
            return true;
        }
    }
    return false;
}

whorl_status wh_read_position(const char *text, int *position, whorl_error *error)
{
    if (read_code(text, position) || find_code(text, HANDLESS, WH_COUNT(HANDLESS), position) ||
        read_finger_name(text, position))
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "the position '%.60s' is neither a number from 0 to %d nor a hand and a finger, "
                   "such as 'right index'",
                   text, MAX_CODE);
}

whorl_status wh_read_impression(const char *text, int *impression, whorl_error *error)
{
    if (read_code(text, impression) ||
        find_code(text, IMPRESSIONS, WH_COUNT(IMPRESSIONS), impression))
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "the impression '%.60s' is not 'plain', 'rolled' or a number from 0 to %d", text,
                   MAX_CODE);
}

/* "AxB", or one number for both. */
static whorl_point read_pair(const char *text, size_t length)
{
    const size_t first = wh_min_size(strcspn(text, "xX"), length);
    const double x = number_in(text, first);
    return (whorl_point){x, first < length ? number_in(text + first + 1, length - first - 1) : x};
}

static bool is_ppi(double value)
{
    return value >= WHORL_MIN_PPI && value <= WHORL_MAX_PPI;
}

whorl_status wh_read_resolution(const char *text, whorl_ingest_options *options, whorl_error *error)
{
    options->auto_ppi = wh_same_caseless(text, "auto");
    options->read.ppi = options->read.ppi_y = 0;
    if (options->auto_ppi)
        return WHORL_OK;
    size_t length = strlen(text);
    const char *unit = text + length - wh_min_size(length, strlen("ppi"));
    if (wh_same_caseless(unit, "ppi") || wh_same_caseless(unit, "dpi"))
        length = (size_t)(unit - text);
    const whorl_point ppi = read_pair(text, length);
    if (!is_ppi(ppi.x) || !is_ppi(ppi.y))
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "the resolution '%.60s' is not 'auto' or %d to %d pixels per inch, written "
                       "without a thousands separator",
                       text, WHORL_MIN_PPI, WHORL_MAX_PPI);
    options->read.ppi = ppi.x;
    options->read.ppi_y = ppi.y != ppi.x ? ppi.y : 0;
    return WHORL_OK;
}

whorl_status wh_read_size(const char *text, whorl_read_options *read, whorl_error *error)
{
    const whorl_point size = read_pair(text, strlen(text));
    if (strpbrk(text, "xX") && to_whole(size.x, 1, WHORL_IMAGE_MAX_SIDE, &read->width) &&
        to_whole(size.y, 1, WHORL_IMAGE_MAX_SIDE, &read->height))
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "the size '%.60s' is not that of raw pixels, such as 400x500; if the column is "
                   "metadata, call it 'meta:size'",
                   text);
}

whorl_status wh_read_if_taken(const char *text, whorl_if_taken *if_taken, whorl_error *error)
{
    int code;
    if (!find_code(text, IF_TAKEN, WH_COUNT(IF_TAKEN), &code))
        return wh_fail(error, WHORL_ERR_FORMAT, "if_taken is refuse, add or replace, not '%.60s'",
                       text);
    *if_taken = (whorl_if_taken)code;
    return WHORL_OK;
}

whorl_status wh_read_no_images(const char *text, bool *no_images, whorl_error *error)
{
    static const named_code ANSWERS[] = {{"yes", 1}, {"true", 1},  {"y", 1}, {"1", 1},
                                         {"no", 0},  {"false", 0}, {"n", 0}, {"0", 0}};
    int code;
    if (!find_code(text, ANSWERS, WH_COUNT(ANSWERS), &code))
        return wh_fail(error, WHORL_ERR_FORMAT, "no_images is yes or no, not '%.60s'", text);
    *no_images |= code; /* a cell cannot undo the flag */
    return WHORL_OK;
}

whorl_status wh_check_not_rounded(const char *id, whorl_error *error)
{
    const char *rest = id + strspn(id, DIGITS ".,");
    if (strspn(id, DIGITS) == 1 && strncmp(rest, "E+", 2) == 0 && strlen(rest + 2) == 2 &&
        strspn(rest + 2, DIGITS) == 2)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "the id '%.60s' is a number that a spreadsheet has rounded; format the "
                       "column as text and enter it again",
                       id);
    return WHORL_OK;
}

bool wh_is_field_tag(const char *text)
{
    const size_t type = strspn(text, DIGITS);
    if (type == 0 || text[type] != '.')
        return false;
    const char *number = text + type + 1;
    return *number && number[strspn(number, DIGITS)] == '\0';
}
