#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "whorl/intake.h"

enum {
    EARLIEST_YEAR = 1850
};

static bool fits(const char *text, const char *pattern)
{
    for (; *pattern; text++, pattern++)
        if (*pattern == '9' ? *text < '0' || *text > '9' : *text != *pattern)
            return false;
    return !*text;
}

static bool exists(const char *text)
{
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    char *rest;
    const long year = strtol(text, &rest, 10), month = strtol(rest + 1, &rest, 10);
    const long day = strtol(rest + 1, NULL, 10);
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return year >= EARLIEST_YEAR && month >= 1 && month <= (long)WH_COUNT(DAYS) && day >= 1 &&
           day <= DAYS[month - 1] + (month == 2 && leap);
}

whorl_status whorl_birth_date(const char *text, whorl_date *date, whorl_error *error)
{
    if (fits(text, "9999-99-99"))
        snprintf(date->text, sizeof date->text, "%.10s", text);
    else if (fits(text, "99999999"))
        snprintf(date->text, sizeof date->text, "%.4s-%.2s-%.2s", text, text + 4, text + 6);
    else
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "write a date of birth from the year down, as 1975-06-20, not '%.40s'",
                       text);
    if (!exists(date->text) || strcmp(date->text, wh_time_now().text) > 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "nobody was born on %s", date->text);
    return WHORL_OK;
}
