#include "formats/partial_read.h"

enum {
    MAX_FAILURES = 20 /* each may have cost as much time as a whole image */
};

static whorl_status fail_part(const wh_partial_read *parts, const whorl_error *cause,
                              whorl_error *error)
{
    return wh_fail(error, cause->status, "%s %zu: %s", parts->noun, parts->count, cause->message);
}

whorl_status wh_partial_read_count(wh_partial_read *parts, whorl_status status,
                                   const whorl_error *cause, whorl_error *error)
{
    parts->count++;
    if (status == WHORL_OK)
        return WHORL_OK;
    /* Filters ask for a part by its number, and show no notes. */
    const bool all_wanted = wh_input_keeps_originals(parts->input);
    if (all_wanted || status == WHORL_ERR_MEMORY || parts->failures == MAX_FAILURES)
        return fail_part(parts, cause, error);
    if (parts->failures++ == 0)
        parts->first_failure = *cause;
    wh_input_note(parts->input, "%s %zu is passed over: %s", parts->noun, parts->count,
                  cause->message);
    return WHORL_OK;
}

whorl_status wh_partial_read_finish(const wh_partial_read *parts, whorl_error *error)
{
    const whorl_error *cause = &parts->first_failure;
    if (parts->count == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "it holds no image, or only a thumbnail");
    if (parts->failures < parts->count)
        return WHORL_OK;
    if (parts->count == 1)
        return wh_error_propagate(cause, error);
    return wh_fail(error, cause->status, "no %s can be read; %s 1: %s", parts->noun, parts->noun,
                   cause->message);
}
