#include <inttypes.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/error.h"
#include "liveness/lbptop/engine.h"

struct whorl_lbptop {
    wh_lbp_plan plan;
    wh_lbp_engine *engine;
    uint64_t frames;
    uint64_t *counts; /* room for the widest plane, on the way to fractions */
};

static whorl_status start(whorl_lbptop *lbptop, unsigned cpu_features, whorl_error *error)
{
    const wh_lbp_plan *plan = &lbptop->plan;
    size_t widest = 1;
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        widest = plan->bins[plane] > widest ? plan->bins[plane] : widest;
    lbptop->counts = malloc(widest * sizeof *lbptop->counts);
    if (!lbptop->counts)
        return wh_fail_memory(error);
    WH_TRY(whorl_device_check(plan->options.device, error));
#ifdef WHORL_HAS_OPENCL
    if (plan->options.device == WHORL_DEVICE_OPENCL)
        return wh_lbp_opencl_open(plan, &lbptop->engine, error);
#endif
    return wh_lbp_cpu_open(plan, cpu_features, &lbptop->engine, error);
}

whorl_status wh_lbptop_create(int width, int height, const whorl_lbptop_options *options,
                              unsigned cpu_features, whorl_lbptop **lbptop, whorl_error *error)
{
    *lbptop = NULL;
    whorl_lbptop *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    whorl_status status = wh_lbp_plan_make(width, height, options, &made->plan, error);
    if (status == WHORL_OK)
        status = start(made, cpu_features, error);
    if (status == WHORL_OK)
        *lbptop = made;
    else
        whorl_lbptop_free(made);
    return status;
}

whorl_status whorl_lbptop_create(int width, int height, const whorl_lbptop_options *options,
                                 whorl_lbptop **lbptop, whorl_error *error)
{
    return wh_lbptop_create(width, height, options, wh_cpu_features(), lbptop, error);
}

void whorl_lbptop_free(whorl_lbptop *lbptop)
{
    if (!lbptop)
        return;
    if (lbptop->engine)
        lbptop->engine->close(lbptop->engine);
    wh_lbp_plan_free(&lbptop->plan);
    free(lbptop->counts);
    free(lbptop);
}

whorl_status whorl_lbptop_add(whorl_lbptop *lbptop, const uint8_t *pixels, size_t stride,
                              whorl_error *error)
{
    const wh_lbp_plan *plan = &lbptop->plan;
    if (stride < (size_t)plan->width)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "rows of %d pixels cannot be %zu bytes apart",
                       plan->width, stride);
    /* No circle reaches the start of a time border that is wider than the radius. */
    if (lbptop->frames >= (uint64_t)(plan->options.time_border - plan->before))
        WH_TRY(lbptop->engine->add(lbptop->engine, pixels, stride, error));
    lbptop->frames++;
    return WHORL_OK;
}

void whorl_lbptop_reset(whorl_lbptop *lbptop)
{
    lbptop->frames = 0;
    lbptop->engine->reset(lbptop->engine);
}

size_t whorl_lbptop_bins(const whorl_lbptop *lbptop, whorl_lbp_plane plane)
{
    return (unsigned)plane < WHORL_LBP_PLANES ? lbptop->plan.bins[plane] : 0;
}

uint64_t whorl_lbptop_centres(const whorl_lbptop *lbptop)
{
    const wh_lbp_plan *plan = &lbptop->plan;
    const uint64_t borders = 2 * (uint64_t)plan->options.time_border;
    const uint64_t frames = lbptop->frames > borders ? lbptop->frames - borders : 0;
    return frames * (uint64_t)plan->columns * (uint64_t)plan->rows;
}

whorl_status whorl_lbptop_counts(whorl_lbptop *lbptop, whorl_lbp_plane plane, uint64_t *counts,
                                 whorl_error *error)
{
    const int border = lbptop->plan.options.time_border;
    if (whorl_lbptop_bins(lbptop, plane) == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "plane %d was not asked for", (int)plane);
    if (whorl_lbptop_centres(lbptop) == 0)
        return wh_fail(error, WHORL_ERR_POOR,
                       "too few frames: %" PRIu64 ", where a time border of %d needs %d",
                       lbptop->frames, border, 2 * border + 1);
    return lbptop->engine->read(lbptop->engine, plane, counts, error);
}

whorl_status whorl_lbptop_histogram(whorl_lbptop *lbptop, whorl_lbp_plane plane, double *shares,
                                    whorl_error *error)
{
    WH_TRY(whorl_lbptop_counts(lbptop, plane, lbptop->counts, error));
    const double centres = (double)whorl_lbptop_centres(lbptop);
    for (size_t bin = 0; bin < lbptop->plan.bins[plane]; bin++)
        shares[bin] = (double)lbptop->counts[bin] / centres;
    return WHORL_OK;
}
