/* Numbers as text, whatever locale the calling program has chosen. */
#ifndef WH_OS_TEXT_DECIMAL_H
#define WH_OS_TEXT_DECIMAL_H

#include "whorl/common.h"

enum {
    WH_DECIMAL_SIZE = 32
};

/* Reads "-1.5" or "1,5e-3". NAN unless all `length` bytes make one number. */
double wh_decimal_read(const char *text, size_t length);

/* The same, and also "1/9". */
double wh_fraction_read(const char *text, size_t length);

/* How tools write that they have no number, such as NaN, -inf and N/A. */
bool wh_is_missing_value(const char *text);

/* Whether `comma`, in the number that starts at `text`, may mark thousands, as in 1,234. */
bool wh_comma_may_group(const char *text, const char *comma);

/* Writes digits enough to read the same float back, without a final zero byte, and counts them. */
size_t wh_decimal_write(float value, char text[WH_DECIMAL_SIZE]);

#endif
