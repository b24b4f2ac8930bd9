/* The text of an examiner's adjustments, read into steps. */
#ifndef WH_PICTURE_STEPS_H
#define WH_PICTURE_STEPS_H

#include "whorl/picture.h"

typedef enum wh_step_kind {
    WH_STEP_CROP,
    WH_STEP_CHANNEL, /* its numbers are the weights, as for a mix */
    WH_STEP_MIX,
    WH_STEP_LEVELS,
    WH_STEP_STRETCH,
    WH_STEP_CONTRAST,
    WH_STEP_FLATTEN,
    WH_STEP_PATTERN,
    WH_STEP_SMOOTH,
    WH_STEP_SHARPEN,
    WH_STEP_INVERT,
} wh_step_kind;

enum {
    WH_MAX_STEP_NUMBERS = 4
};

typedef struct wh_step {
    wh_step_kind kind;
    double numbers[WH_MAX_STEP_NUMBERS]; /* in range, with the defaults filled in */
    const char *channel;                 /* its name */
} wh_step;

typedef struct wh_steps {
    size_t count;
    wh_step items[WHORL_MAX_ADJUSTMENTS];
} wh_steps;

whorl_status wh_steps_read(const char *text, wh_steps *steps, whorl_error *error);

/* Whether the text has any step, and whether it has a crop. */
bool wh_is_adjusted(const char *text);
bool wh_is_cropped(const char *text);

#endif
