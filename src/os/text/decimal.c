#include "os/text/decimal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "os/text/c_locale.h"

enum {
    EXACT_DIGITS = 15,     /* a double holds any whole number of so many */
    MAX_NUMBER_SIZE = 512, /* "%f" writes the largest double in 316 bytes */
    GROUP_DIGITS = 3,
};

static const double POWERS_OF_TEN[EXACT_DIGITS + 1] = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
};

double wh_decimal_read(const char *text, size_t length)
{
    char number[MAX_NUMBER_SIZE];
    if (length == 0 || length >= sizeof number)
        return NAN;
    for (size_t i = 0; i < length; i++)
        number[i] = (char)(text[i] == ',' ? '.' : text[i]);
    number[length] = '\0';
    wh_c_locale locale;
    if (strspn(number, "0123456789+-.eE") < length || !wh_c_locale_enter(&locale))
        return NAN;
    char *end;
    const double value = strtod(number, &end);
    wh_c_locale_leave(&locale);
    return *end ? NAN : value;
}

double wh_fraction_read(const char *text, size_t length)
{
    const char *slash = memchr(text, '/', length);
    const size_t above = slash ? (size_t)(slash - text) : length;
    const double value = wh_decimal_read(text, above);
    return slash ? value / wh_decimal_read(slash + 1, length - above - 1) : value;
}

bool wh_is_missing_value(const char *text)
{
    static const char *const NAMES[] = {"nan", "nan(ind)", "inf",  "infinity", "na",
                                        "n/a", "#n/a",     "null", "none"};
    text += *text == '-' || *text == '+';
    return wh_listed_caseless(text, NAMES, WH_COUNT(NAMES));
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

bool wh_comma_may_group(const char *text, const char *comma)
{
    text += *text == '-' || *text == '+';
    const size_t before = count_digits(text);
    if (text + before != comma || before < 1 || before > GROUP_DIGITS || *text == '0')
        return false;
    const char *after = comma + 1;
    return count_digits(after) == GROUP_DIGITS && after[GROUP_DIGITS] != 'e' &&
           after[GROUP_DIGITS] != 'E';
}

static size_t write_fixed(bool negative, uint64_t digits, int decimals, char *text)
{
    char backwards[WH_DECIMAL_SIZE];
    size_t length = 0;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place == decimals && decimals)
            backwards[length++] = '.';
        backwards[length++] = (char)('0' + digits % 10);
    }
    if (negative)
        backwards[length++] = '-';
    for (size_t i = 0; i < length; i++)
        text[i] = backwards[length - 1 - i];
    return length;
}

size_t wh_decimal_write(float value, char text[WH_DECIMAL_SIZE])
{
    const float size = fabsf(value);
    for (int decimals = 0; decimals <= EXACT_DIGITS; decimals++) {
        const double scaled = size * POWERS_OF_TEN[decimals];
        if (!(scaled < POWERS_OF_TEN[EXACT_DIGITS]))
            break;
        const int64_t digits = llrint(scaled);
        if ((float)((double)digits / POWERS_OF_TEN[decimals]) == size)
            return write_fixed(value < 0, (uint64_t)digits, decimals, text);
    }
    const size_t length = (size_t)snprintf(text, WH_DECIMAL_SIZE, "%.8e", value);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return length;
}
