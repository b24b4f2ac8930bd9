#include "gallery/slap_outline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    QUARTERS = 4,
    RIGHT_ANGLE = 90,
};

static int whole_pixels(double coordinate)
{
    return (int)lround(fmin(fmax(coordinate, 0), WHORL_IMAGE_MAX_SIDE));
}

const char *wh_slap_outline_format(const whorl_outline *outline, whorl_cut cut,
                                   char text[WH_SLAP_OUTLINE_TEXT_SIZE])
{
    size_t length = 0;
    for (size_t i = 0; i < outline->corner_count; i++)
        length += (size_t)snprintf(text + length, WH_SLAP_OUTLINE_TEXT_SIZE - length, "%s%d,%d",
                                   i ? "," : "", whole_pixels(outline->corners[i].x),
                                   whole_pixels(outline->corners[i].y));
    if (length && cut.is_cut)
        snprintf(text + length, WH_SLAP_OUTLINE_TEXT_SIZE - length, ";%u",
                 (unsigned)cut.quarter_turns % QUARTERS * RIGHT_ANGLE);
    return length ? text : NULL;
}

static double next_number(const char **text)
{
    char *end;
    const long number = strtol(*text, &end, 10);
    *text = end + (*end == ',');
    return (double)number;
}

whorl_outline wh_slap_outline_parse(const char *text, whorl_cut *cut)
{
    whorl_outline outline = {0};
    text = text ? text : "";
    while (*text && *text != ';' && outline.corner_count < WHORL_OUTLINE_CORNERS) {
        whorl_point *corner = &outline.corners[outline.corner_count++];
        corner->x = next_number(&text);
        corner->y = next_number(&text);
    }
    *cut = (whorl_cut){.is_cut = *text++ == ';'};
    if (cut->is_cut)
        cut->quarter_turns = (int)fmod(next_number(&text) / RIGHT_ANGLE, QUARTERS);
    return outline;
}
