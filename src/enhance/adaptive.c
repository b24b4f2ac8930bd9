#include "enhance/adaptive.h"

#include <stdlib.h>

#include "enhance/adaptive_dual.h"
#include "enhance/clarity.h"
#include "enhance/contrast.h"
#include "enhance/filter.h"
#include "enhance/local.h"
#include "enhance/period.h"
#include "enhance/pictures.h"
#include "enhance/segment.h"
#include "enhance/smooth.h"
#include "enhance/smqt.h"

/* One run's settings, and what it must free however it ends. */
typedef struct run {
    whorl_enhance_options options;
    whorl_image *quantised;
    wh_plane detail;
    wh_wave *waves;
} run;

static whorl_status analyse(run *work, const whorl_image *image, wh_ridges *ridges,
                            whorl_error *error)
{
    const whorl_enhance_options *options = &work->options;
    const whorl_stage_hook *hook = &options->stages;
    WH_TRY(wh_smqt(image, &work->quantised, error));
    wh_show(hook, "smqt", work->quantised);
    WH_TRY(wh_global_period(work->quantised, &ridges->typical_period, error));
    if (options->latent)
        ridges->typical_period = wh_minf(ridges->typical_period, MAX_LATENT_PERIOD);
    WH_TRY(wh_mask_by_contrast(image, options->latent, ridges, error));
    WH_TRY(wh_ridge_detail(work->quantised, ridges->typical_period, &work->detail, error));
    WH_TRY(wh_local_waves(&work->detail, ridges, options->threads, &work->waves, error));
    WH_TRY(wh_smooth_waves(work->waves, options->threads, ridges, error));
    WH_TRY(wh_show_flow(hook, "flow", ridges, image, error));
    WH_TRY(wh_show_grid(hook, "period", ridges, &ridges->period, WH_MAX_PERIOD, error));
    WH_TRY(wh_segment(ridges, options->latent, error));
    return wh_show_grid(hook, "mask", ridges, &ridges->mask, 1, error);
}

static whorl_status filter(const run *work, wh_ridges *ridges, whorl_error *error)
{
    const whorl_stage_hook *hook = &work->options.stages;
    const int threads = work->options.threads;
    WH_TRY(wh_filter(&work->detail, WH_KERNEL_MATCHED, threads, ridges, error));
    WH_TRY(wh_show_response(hook, "matched", ridges, error));
    WH_TRY(wh_filter(&ridges->response, WH_KERNEL_LONG, threads, ridges, error));
    WH_TRY(wh_measure_clarity(&work->detail, ridges, error));
    WH_TRY(wh_level(&ridges->response, ridges->typical_period, FAINT_RESPONSE, error));
    WH_TRY(wh_show_response(hook, "ridges", ridges, error));
    return wh_show_grid(hook, "clarity", ridges, &ridges->clarity, 1, error);
}

static whorl_status find_ridges(run *work, const whorl_image *image, wh_ridges *ridges,
                                whorl_error *error)
{
    const int step = work->options.step ? work->options.step : WHORL_DEFAULT_STEP;
    WH_TRY(wh_ridges_new(image->width, image->height, step, ridges, error));
    WH_TRY(analyse(work, image, ridges, error));
    return filter(work, ridges, error);
}

whorl_status wh_adaptive_ridges(const whorl_image *image, const whorl_enhance_options *options,
                                wh_ridges *ridges, whorl_error *error)
{
    run work = {.options = *options};
    const whorl_status status = find_ridges(&work, image, ridges, error);
    whorl_image_free(work.quantised);
    wh_plane_free(&work.detail);
    free(work.waves);
    return status;
}
