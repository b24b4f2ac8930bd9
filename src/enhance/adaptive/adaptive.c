#include "enhance/adaptive/adaptive.h"

#include <stdlib.h>

#include "enhance/adaptive/adaptive_common.h"
#include "enhance/adaptive/stages.h"
#include "enhance/contrast.h"
#include "enhance/extractor.h"
#include "enhance/pictures.h"

whorl_status wh_adaptive_begin(const whorl_image *image, const whorl_enhance_options *options,
                               wh_adaptive *run, whorl_error *error)
{
    *run = (wh_adaptive){.image = image, .options = *options};
    return wh_ridges_new(image->width, image->height, wh_adaptive_step(options), &run->ridges,
                         error);
}

void wh_adaptive_free(wh_adaptive *run)
{
    whorl_image_free(run->quantised);
    wh_plane_free(&run->detail);
    free(run->waves);
    wh_ridges_free(&run->ridges);
}

whorl_status wh_adaptive_stage(wh_adaptive *run, wh_stage stage, whorl_error *error)
{
    wh_ridges *ridges = &run->ridges;
    const bool latent = run->options.latent;
    const int threads = run->options.threads;
    switch (stage) {
    case WH_STAGE_SMQT:
        return wh_smqt(run->image, &run->quantised, error);
    case WH_STAGE_PERIOD:
        WH_TRY(wh_global_period(run->quantised, &ridges->typical_period, error));
        ridges->typical_period = believed_period(ridges->typical_period, latent);
        return WHORL_OK;
    case WH_STAGE_CONTRAST:
        return wh_mask_by_contrast(run->image, latent, ridges, error);
    case WH_STAGE_DETAIL:
        return wh_ridge_detail(run->quantised, ridges->typical_period, &run->detail, error);
    case WH_STAGE_LOCAL:
        return wh_local_waves(&run->detail, ridges, threads, &run->waves, error);
    case WH_STAGE_SMOOTH:
        return wh_smooth_waves(run->waves, threads, ridges, error);
    case WH_STAGE_SEGMENT:
        return wh_segment(ridges, latent, error);
    case WH_STAGE_MATCHED:
        return wh_filter(&run->detail, WH_KERNEL_MATCHED, threads, ridges, error);
    case WH_STAGE_LONG:
        return wh_filter(&ridges->response, WH_KERNEL_LONG, threads, ridges, error);
    case WH_STAGE_CLARITY:
        return wh_measure_clarity(&run->detail, ridges, error);
    default:
        return wh_level(&ridges->response, ridges->typical_period, FAINT_RESPONSE, error);
    }
}

static whorl_status show_stage(void *user, wh_stage stage, whorl_error *error)
{
    const wh_adaptive *run = user;
    const whorl_stage_hook *hook = &run->options.stages;
    const wh_ridges *ridges = &run->ridges;
    switch (stage) {
    case WH_STAGE_SMQT:
        wh_show(hook, "smqt", run->quantised);
        return WHORL_OK;
    case WH_STAGE_SMOOTH:
        WH_TRY(wh_show_flow(hook, "flow", ridges, run->image, error));
        return wh_show_grid(hook, "period", ridges, &ridges->period, WH_MAX_PERIOD, error);
    case WH_STAGE_SEGMENT:
        return wh_show_grid(hook, "mask", ridges, &ridges->mask, 1, error);
    case WH_STAGE_MATCHED:
        return wh_show_response(hook, "matched", ridges, error);
    case WH_STAGE_LEVEL:
        WH_TRY(wh_show_response(hook, "ridges", ridges, error));
        return wh_show_grid(hook, "clarity", ridges, &ridges->clarity, 1, error);
    default:
        return WHORL_OK;
    }
}

static whorl_status run_on_cpu(wh_adaptive *run, whorl_error *error)
{
    for (wh_stage stage = 0; stage < WH_STAGES; stage++) {
        WH_TRY(wh_adaptive_stage(run, stage, error));
        WH_TRY(show_stage(run, stage, error));
    }
    return WHORL_OK;
}

static whorl_status run_on_gpu(wh_adaptive *run, whorl_error *error)
{
    wh_enhance_job job = wh_enhance_job_for(run->image, &run->options);
    job.ridges = &run->ridges;
    if (!run->options.stages.show)
        return wh_extractor_submit(run->options.extractor, &job, error);
    const wh_stage_callback callback = {.after = show_stage, .user = run, .first = run};
    return wh_extractor_submit_staged(run->options.extractor, &job, &callback, error);
}

whorl_status wh_adaptive_ridges(const whorl_image *image, const whorl_enhance_options *options,
                                wh_ridges *ridges, whorl_error *error)
{
    wh_adaptive run;
    whorl_status status = wh_adaptive_begin(image, options, &run, error);
    if (status == WHORL_OK)
        status = options->extractor ? run_on_gpu(&run, error) : run_on_cpu(&run, error);
    *ridges = run.ridges;
    run.ridges = (wh_ridges){0};
    wh_adaptive_free(&run);
    return status;
}
