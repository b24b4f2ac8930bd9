#include "whorl/resolution.h"

#include "base/error.h"
#include "extract/periods.h"
#include "extract/ppi_rule.h"

static const float LEAST_ASSUMED =
    6.8f; /* a period; a mere assumption gets less benefit of doubt */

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

static double likeliest_ppi(float period)
{
    for (size_t i = 0; i < WH_COUNT(COMMON_PPI); i++)
        if (wh_period_within(at_ppi(WH_LIKELY_PERIODS, COMMON_PPI[i]), period))
            return COMMON_PPI[i];
    return round(WHORL_PPI * period / WH_USUAL_PERIOD / PPI_STEP) * PPI_STEP;
}

static bool prevails(wh_spacing best, wh_spacing fitting)
{
    return wh_period_within((wh_period_range){best.period / SAME_RIDGES, best.period * SAME_RIDGES},
                            fitting.period) ||
           (best.share > OUTWEIGHS * fitting.share && best.ridges > fitting.ridges);
}

static void agree(wh_spacing fitting, whorl_resolution *resolution)
{
    resolution->spacing = WHORL_SPACING_AGREES;
    resolution->period = fitting.period;
}

static wh_period_range possible_periods(const whorl_print *print, double stated)
{
    if (wh_ppi_is_constant(print->ppi_origin, stated))
        return at_ppi(WH_LIKELY_PERIODS, stated);
    wh_period_range band = WH_ADULT_PERIODS;
    band.shortest = print->ppi_assumed ? LEAST_ASSUMED : band.shortest;
    return at_ppi(band, stated);
}

static whorl_status judge(const wh_cutting *cutting, const whorl_print *print,
                          const whorl_enhance_options *how, whorl_resolution *resolution,
                          whorl_error *error)
{
    const whorl_region *region = &print->region;
    const wh_period_range possible = possible_periods(print, resolution->stated_ppi);
    wh_spacing fitting, best;
    WH_TRY(wh_measure_spacing(cutting, region, possible, GLANCE_SAMPLES, how, &fitting, error));
    if (fitting.share >= AMPLE_SHARE &&
        wh_period_within(at_ppi(WH_LIKELY_PERIODS, resolution->stated_ppi), fitting.period)) {
        agree(fitting, resolution);
        return WHORL_OK;
    }

    WH_TRY(wh_measure_spacing(cutting, region, ANY_SCALE, STUDY_SAMPLES, how, &best, error));
    if (wh_period_within(possible, best.period))
        fitting = best;
    else
        WH_TRY(wh_measure_spacing(cutting, region, possible, STUDY_SAMPLES, how, &fitting, error));
    if (best.ridges >= MIN_RIDGES && !wh_period_within(possible, best.period) &&
        prevails(best, fitting)) {
        resolution->spacing = WHORL_SPACING_CONTRADICTS;
        resolution->period = best.period;
        resolution->ppi = likeliest_ppi(best.period);
    } else if (fitting.ridges >= MIN_RIDGES && wh_period_within(possible, fitting.period)) {
        agree(fitting, resolution);
    }
    return WHORL_OK;
}

whorl_status wh_check_resolution(const whorl_print *print, const whorl_enhance_options *how,
                                 whorl_resolution *resolution, whorl_error *error)
{
    const whorl_image *image = print->image;
    const double stated = image ? round(sqrt(image->ppi_x * image->ppi_y)) : print->ppi_x;
    *resolution =
        (whorl_resolution){.stated_ppi = stated,
                           .ppi = stated,
                           .used_ppi = stated,
                           .origin = print->ppi_assumed ? WHORL_PPI_ASSUMED : print->ppi_origin};
    WH_TRY(wh_check_region(print, error));
    if (!image)
        return WHORL_OK;
    resolution->spacing = WHORL_SPACING_UNCLEAR;
    wh_cutting cutting;
    WH_TRY(wh_cut_region(print, &cutting, error));
    const whorl_status status = judge(
        &cutting, print, how ? how : &(whorl_enhance_options){.threads = 1}, resolution, error);
    whorl_image_free(cutting.image);
    return status;
}

whorl_status whorl_check_resolution(const whorl_print *print, whorl_resolution *resolution,
                                    whorl_error *error)
{
    return wh_check_resolution(print, NULL, resolution, error);
}
