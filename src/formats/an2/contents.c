#include "formats/an2/contents.h"

#include <stdio.h>

static const char *const NAMES[WH_AN2_LAST_TYPE + 1] = {
    [1] = "header",
    [2] = "text",
    [3] = "low-resolution finger",
    [4] = "finger",
    [5] = "low-resolution binary finger",
    [6] = "binary finger",
    [7] = "user-defined image",
    [8] = "signature",
    [9] = "minutiae",
    [10] = "face or body photograph",
    [11] = "voice",
    [12] = "dental data",
    [13] = "latent",
    [14] = "finger",
    [15] = "palm",
    [16] = "test image",
    [17] = "iris",
    [18] = "DNA",
    [19] = "sole",
    [20] = "source image",
    [21] = "context",
    [22] = "non-photographic image",
    [98] = "information assurance",
    [99] = "CBEFF data",
};

const char *wh_an2_type_name(int type)
{
    return NAMES[type] ? NAMES[type] : "unknown";
}

wh_an2_summary wh_an2_summarise(const wh_an2_records *records)
{
    size_t counts[WH_AN2_LAST_TYPE + 1] = {0};
    for (size_t i = 1; i < records->count; i++)
        counts[records->items[i].type]++;
    wh_an2_summary summary = {"its header"};
    size_t length = 0;
    for (int type = 0; type <= WH_AN2_LAST_TYPE && length < sizeof summary.text; type++)
        if (counts[type])
            length += (size_t)snprintf(summary.text + length, sizeof summary.text - length,
                                       "%s%zu Type-%d (%s)", length ? ", " : "", counts[type], type,
                                       wh_an2_type_name(type));
    return summary;
}
