/* Finding the fingers of a slap: two to four fingers printed together. */
#ifndef WHORL_SLAP_H
#define WHORL_SLAP_H

#include "whorl/common.h"
#include "whorl/template.h"

WHORL_BEGIN

#define WHORL_POSITION_RIGHT_SLAP 13
#define WHORL_POSITION_LEFT_SLAP 14
#define WHORL_POSITION_THUMBS 15
#define WHORL_OUTLINE_CORNERS 8

/* A finger's part of an image, in whole pixels of that image. */
typedef struct whorl_outline {
    whorl_point corners[WHORL_OUTLINE_CORNERS];
    size_t corner_count; /* 0 for the whole image */
} whorl_outline;

/* It borrows the outline's corners. */
static inline whorl_region whorl_outline_region(const whorl_outline *outline)
{
    const whorl_region region = {outline->corners, outline->corner_count};
    return region;
}

typedef struct whorl_slap_finger {
    int position; /* 1 to 10, or unknown */
    whorl_outline outline;
} whorl_slap_finger;

typedef struct whorl_slap {
    whorl_slap_finger fingers[WHORL_FINGERS];
    size_t count;
    const char *doubt; /* why the positions are unknown, or NULL; never to be freed */
    WHORL_SPARE;
} whorl_slap;

/* Whether it is one of the three positions above, or 40 to 50, which show two or three fingers. */
bool whorl_is_slap(int position);

/* For a print with an image and a slap's position. Takes its boxes if it has any, and otherwise
 * finds the fingertips, allowing for its `missing` fingers; WHORL_ERR_POOR if there are none. To
 * extract a finger, give the print its outline as the region. */
whorl_status whorl_split_slap(const whorl_print *print, whorl_slap *slap, whorl_error *error);

WHORL_END

#endif
