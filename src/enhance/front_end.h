/* From an image to its ridges, by either front end. */
#ifndef WH_ENHANCE_FRONT_END_H
#define WH_ENHANCE_FRONT_END_H

#include "enhance/ridges.h"
#include "whorl/enhance.h"

/* Never the default. */
static inline whorl_front_end wh_chosen_front_end(whorl_front_end asked, int step)
{
    if (asked != WHORL_FRONT_END_DEFAULT)
        return asked;
    return step ? WHORL_FRONT_END_ADAPTIVE : WHORL_FRONT_END_LEARNED;
}

/* What a front end works from. Its options have an extractor only if the GPU is to do the work. */
typedef struct wh_prepared_input {
    const whorl_image *image; /* at WHORL_PPI */
    whorl_enhance_options options;
    whorl_image *own_image; /* these two only if the caller's would not do */
    whorl_extractor *own_extractor;
} wh_prepared_input;

/* Checks the image and the options, and fills in the defaults. After a failure, too, the caller
 * frees the result. */
whorl_status wh_prepare_input(const whorl_image *image, const whorl_enhance_options *options,
                              wh_prepared_input *prepared, whorl_error *error);
void wh_prepared_input_free(wh_prepared_input *prepared);

/* `ridges` is empty at the start. After a failure, too, the caller frees it. */
whorl_status wh_run_front_end(const wh_prepared_input *prepared, wh_ridges *ridges,
                              whorl_error *error);

#endif
