#include "base/decimal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

enum {
    EXACT_DIGITS = 15, /* a double holds any whole number of so many */
    KEPT_DIGITS = 19,  /* and 64 bits any of so many */
    MAX_EXPONENT = 9999,
    GROUP_DIGITS = 3,
};

static const double POWERS_OF_TEN[EXACT_DIGITS + 1] = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
};

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static int take_sign(const char **text, const char *end)
{
    return *text < end && (**text == '-' || **text == '+') && *(*text)++ == '-' ? -1 : 1;
}

/* False unless the text is empty, or all of it is an exponent. */
static bool add_exponent(const char *text, const char *end, int *exponent)
{
    if (text == end)
        return true;
    if (*text != 'e' && *text != 'E')
        return false;
    text++;
    const int sign = take_sign(&text, end);
    const char *start = text;
    int size = 0;
    for (; text < end && is_digit(*text); text++)
        size = wh_min(10 * size + *text - '0', MAX_EXPONENT);
    *exponent += sign * size;
    return text == end && text > start;
}

/* Within a few roundings of a double, which is far finer than the floats that it is for. */
static double read_plain(const char *text, const char *end)
{
    const int sign = take_sign(&text, end);
    uint64_t digits = 0;
    int kept = 0;
    int exponent = 0;
    bool any = false;
    for (bool past_mark = false; text < end; text++) {
        if (!past_mark && (*text == '.' || *text == ',')) {
            past_mark = true;
            continue;
        }
        if (!is_digit(*text))
            break;
        any = true;
        exponent =
            wh_clamp(exponent + (kept == KEPT_DIGITS) - past_mark, -MAX_EXPONENT, MAX_EXPONENT);
        if (kept < KEPT_DIGITS) {
            digits = 10 * digits + (uint64_t)(*text - '0');
            kept += digits != 0;
        }
    }
    if (!any || !add_exponent(text, end, &exponent))
        return NAN;
    const int size = abs(exponent);
    const double power = size <= EXACT_DIGITS ? POWERS_OF_TEN[size] : pow(10, size);
    return sign * (exponent < 0 ? (double)digits / power : digits ? (double)digits * power : 0);
}

double wh_decimal_read(const char *text, size_t length)
{
    const char *end = text + length;
    const double plain = read_plain(text, end);
    const char *slash = isnan(plain) ? memchr(text, '/', length) : NULL;
    return slash ? read_plain(text, slash) / read_plain(slash + 1, end) : plain;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

bool wh_comma_may_group(const char *text, const char *comma)
{
    take_sign(&text, comma);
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
