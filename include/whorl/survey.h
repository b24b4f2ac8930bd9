/* What this build and this machine offer. */
#ifndef WHORL_SURVEY_H
#define WHORL_SURVEY_H

#include "whorl/common.h"

WHORL_BEGIN

/* Something that Whorl works without, but uses where it can. */
typedef struct whorl_part {
    const char *name; /* stable: "vectors", "threads", "cuda", "opencl", "ffmpeg", "faces" */
    bool found;
    const char *detail;  /* what was found, or else why not */
    const char *purpose; /* what it is used for */
    const char *remedy;  /* how to get it, or NULL if it was found */
} whorl_part;

/* Looks for each part, which is valid during the visit. It runs ffmpeg, and wakes the drivers. */
void whorl_survey(void (*visit)(void *user, const whorl_part *part), void *user);

WHORL_END

#endif
