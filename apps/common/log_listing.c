#include "common/log_listing.h"

#include "common/failure.h"

/* Times are compared as text, so one must be the start of a whole one, and end with a number. */
static whorl_status read_timestamp(const char *name, const char *given, timestamp *read,
                                   whorl_error *error)
{
    static const char HIGHEST[] = "9999-19-39T29:59:69Z";
    const size_t length = given ? strlen(given) : 0;
    bool sound = length == sizeof HIGHEST - 1 ||
                 (length < sizeof HIGHEST - 1 && strchr("-T:Z", HIGHEST[length]));
    for (size_t i = 0; sound && i < length; i++) {
        const bool digit = !strchr("-T:Z", HIGHEST[i]);
        sound = digit ? given[i] >= '0' && given[i] <= HIGHEST[i]
                      : given[i] == HIGHEST[i] || (given[i] == ' ' && HIGHEST[i] == 'T');
        read->text[i] = (digit ? given : HIGHEST)[i];
    }
    if (given && !sound)
        return fail_usage(error,
                          "%s takes a UTC time such as 2031-05-17 or 2031-05-17T09:30, not '%s'",
                          name, given);
    return WHORL_OK;
}

whorl_status log_listing(const arguments *args, log_times *times, whorl_audit_listing *listing,
                         whorl_error *error)
{
    *times = (log_times){0};
    TRY(read_timestamp(args->name_of(FLAG_SINCE), args->since, &times->since, error));
    TRY(read_timestamp(args->name_of(FLAG_UNTIL), args->until, &times->until, error));
    const size_t digits = sizeof(whorl_sha256) - 1;
    if (args->expect &&
        (strspn(args->expect, "0123456789abcdefABCDEF") != digits || args->expect[digits]))
        return fail_usage(error, "%s takes a head of %zu hexadecimal digits",
                          args->name_of(FLAG_EXPECT), digits);
    *listing = (whorl_audit_listing){.since = times->since.text,
                                     .until = times->until.text,
                                     .kind = args->kind,
                                     .expected = args->expect};
    return WHORL_OK;
}
