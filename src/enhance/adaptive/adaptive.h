/* The adaptive front end: Bartunek's enhancement by local spectra and matched filters. */
#ifndef WH_ENHANCE_ADAPTIVE_ADAPTIVE_H
#define WH_ENHANCE_ADAPTIVE_ADAPTIVE_H

#include "enhance/adaptive/spectrum.h"
#include "enhance/ridges.h"
#include "whorl/enhance.h"

typedef enum wh_stage {
    WH_STAGE_SMQT,
    WH_STAGE_PERIOD,
    WH_STAGE_CONTRAST,
    WH_STAGE_DETAIL,
    WH_STAGE_LOCAL,
    WH_STAGE_SMOOTH,
    WH_STAGE_SEGMENT,
    WH_STAGE_MATCHED,
    WH_STAGE_LONG,
    WH_STAGE_CLARITY,
    WH_STAGE_LEVEL,
    WH_STAGES,
} wh_stage;

/* One image on its way through the stages. */
typedef struct wh_adaptive {
    const whorl_image *image;
    whorl_enhance_options options;
    whorl_image *quantised;
    wh_plane detail;
    wh_wave *waves;
    wh_ridges ridges;
} wh_adaptive;

static inline int wh_adaptive_step(const whorl_enhance_options *options)
{
    return options->step ? options->step : WHORL_DEFAULT_STEP;
}

/* For an image at WHORL_PPI and checked options. After a failure, too, the caller frees the run. */
whorl_status wh_adaptive_begin(const whorl_image *image, const whorl_enhance_options *options,
                               wh_adaptive *run, whorl_error *error);
void wh_adaptive_free(wh_adaptive *run);

/* One stage on the CPU, which defines its result. */
whorl_status wh_adaptive_stage(wh_adaptive *run, wh_stage stage, whorl_error *error);

/* As wh_run_front_end, for the image and options that wh_prepare_input gives. */
whorl_status wh_adaptive_ridges(const whorl_image *image, const whorl_enhance_options *options,
                                wh_ridges *ridges, whorl_error *error);

#endif
