#include "whorl/resolution.h"

#include "base/error.h"
#include "extract/spacing.h"

/* Ridge periods in pixels at WHORL_PPI. */
static const float USUAL_PERIOD = 9.3f;
static const wh_period_range POSSIBLE = {6.2f, 13.7f};
static const wh_period_range PLAUSIBLE = {6.8f,
                                          13.7f}; /* a mere assumption gets less benefit of doubt */
static const wh_period_range LIKELY = {7.5f, 11.5f};

static const wh_period_range ANY_SCALE = {3, 66}; /* in the image's pixels */
static const double COMMON_PPI[] = {500, 1000};
static const double PPI_STEP = 10;

enum {
    GLANCE_SAMPLES = 64,
    STUDY_SAMPLES = 1200,
};

static const float AMPLE_SHARE = 0.2f;
static const float MIN_RIDGES = 100; /* square periods; a fingertip has about 1500 */
/* A mark's surface may have stripes of its own, so they must outweigh any ridges that fit. */
static const float OUTWEIGHS = 4;
static const float SAME_RIDGES = 1.4f; /* periods closer than this ratio may be of one finger */

static wh_period_range at_ppi(wh_period_range band, double ppi)
{
    const float scale = (float)(ppi / WHORL_PPI);
    return (wh_period_range){band.shortest * scale, band.longest * scale};
}

static bool within(wh_period_range band, float period)
{
    return period >= band.shortest && period <= band.longest;
}

static double likeliest_ppi(float period)
{
    for (size_t i = 0; i < WH_COUNT(COMMON_PPI); i++)
        if (within(at_ppi(LIKELY, COMMON_PPI[i]), period))
            return COMMON_PPI[i];
    return round(WHORL_PPI * period / USUAL_PERIOD / PPI_STEP) * PPI_STEP;
}

static bool prevails(wh_spacing best, wh_spacing fitting)
{
    return within((wh_period_range){best.period / SAME_RIDGES, best.period * SAME_RIDGES},
                  fitting.period) ||
           (best.share > OUTWEIGHS * fitting.share && best.ridges > fitting.ridges);
}

static void agree(wh_spacing fitting, whorl_resolution *resolution)
{
    resolution->spacing = WHORL_SPACING_AGREES;
    resolution->period = fitting.period;
}

static whorl_status judge(const wh_cutting *cutting, const whorl_print *print,
                          whorl_resolution *resolution, whorl_error *error)
{
    const whorl_region *region = &print->region;
    const wh_period_range possible =
        at_ppi(print->ppi_assumed ? PLAUSIBLE : POSSIBLE, resolution->stated_ppi);
    wh_spacing fitting, best;
    WH_TRY(wh_measure_spacing(cutting, region, possible, GLANCE_SAMPLES, &fitting, error));
    if (fitting.share >= AMPLE_SHARE &&
        within(at_ppi(LIKELY, resolution->stated_ppi), fitting.period)) {
        agree(fitting, resolution);
        return WHORL_OK;
    }

    WH_TRY(wh_measure_spacing(cutting, region, ANY_SCALE, STUDY_SAMPLES, &best, error));
    if (within(possible, best.period))
        fitting = best;
    else
        WH_TRY(wh_measure_spacing(cutting, region, possible, STUDY_SAMPLES, &fitting, error));
    if (best.ridges >= MIN_RIDGES && !within(possible, best.period) && prevails(best, fitting)) {
        resolution->spacing = WHORL_SPACING_CONTRADICTS;
        resolution->period = best.period;
        resolution->ppi = likeliest_ppi(best.period);
    } else if (fitting.ridges >= MIN_RIDGES && within(possible, fitting.period)) {
        agree(fitting, resolution);
    }
    return WHORL_OK;
}

whorl_status whorl_check_resolution(const whorl_print *print, whorl_resolution *resolution,
                                    whorl_error *error)
{
    *resolution = (whorl_resolution){.stated_ppi = print->ppi_x, .ppi = print->ppi_x};
    WH_TRY(wh_check_region(print, error));
    if (!print->image)
        return WHORL_OK;
    const double stated = round(sqrt(print->image->ppi_x * print->image->ppi_y));
    *resolution = (whorl_resolution){
        .spacing = WHORL_SPACING_UNCLEAR, .period = 0, .stated_ppi = stated, .ppi = stated};
    wh_cutting cutting;
    WH_TRY(wh_cut_region(print, &cutting, error));
    const whorl_status status = judge(&cutting, print, resolution, error);
    whorl_image_free(cutting.image);
    return status;
}
