#include "enhance/adaptive/stages.h"

#include "enhance/adaptive/segment_common.h"
#include "enhance/components.h"

static whorl_status outline(segmenter *work, whorl_error *error)
{
    wh_plane *mask = &work->ridges->mask;
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        if (work->clarity.values[i] * credit(work, i) < MIN_CLARITY)
            mask->values[i] = 0;
    return wh_round_outline(work->ridges, OUTLINE_RADIUS, error);
}

static whorl_status blurred(const wh_plane *source, int radius, wh_plane *result,
                            whorl_error *error)
{
    WH_TRY(wh_plane_copy(source, result, error));
    return wh_plane_blur(result, radius, error);
}

static whorl_status segment(segmenter *work, whorl_error *error)
{
    const wh_ridges *ridges = work->ridges;
    WH_TRY(blurred(&ridges->clarity, wh_cells(ridges, CLARITY_RADIUS), &work->clarity, error));
    WH_TRY(blurred(&ridges->flow_cos, wh_cells(ridges, STEADY_RADIUS), &work->flow_cos, error));
    WH_TRY(blurred(&ridges->flow_sin, wh_cells(ridges, STEADY_RADIUS), &work->flow_sin, error));
    WH_TRY(outline(work, error));
    WH_TRY(wh_plane_new(ridges->mask.width, ridges->mask.height, &work->sure, error));
    for (size_t i = 0; i < wh_plane_area(&work->sure); i++)
        work->sure.values[i] = is_sure(work, i);
    return wh_keep_prints(work->ridges, &work->sure, COMPONENT_RULE, error);
}

whorl_status wh_segment(wh_ridges *ridges, bool latent, whorl_error *error)
{
    segmenter work = {.ridges = ridges, .latent = latent};
    const whorl_status status = segment(&work, error);
    wh_plane_free(&work.clarity);
    wh_plane_free(&work.flow_cos);
    wh_plane_free(&work.flow_sin);
    wh_plane_free(&work.sure);
    return status;
}
