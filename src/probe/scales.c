/* What a template's own ridge map says of its scale. The front end sees ridges that are too faint
 * for whorl_check_resolution, but only those of about the period that it expects. */
#include "probe/scales.h"

#include <math.h>

#include "base/numeric.h"
#include "extract/periods.h"
#include "formats/input.h"
#include "template/template.h"

/* In pixels at WHORL_PPI. Ridges far off the expected period are reported outside this. */
static const wh_period_range WELL_SEEN = {7, 12.3f};
static const double LEAST_CLEAR_CELLS = 100;
static const double SCALE_STEP = 1.1; /* the matcher bridges half of it with little loss */
static const double UNLIKE_SPACINGS = 1.3;

enum {
    STEPS_BETWEEN_GUESSES = 2
};

typedef struct mapped_ridges {
    double period; /* 0 without a map */
    double cells;  /* the clear ones */
} mapped_ridges;

static mapped_ridges ridges_of(const whorl_template *features)
{
    mapped_ridges sum = {0};
    for (int i = 0; features && i < features->map_columns * features->map_rows; i++) {
        const double weight =
            wh_square(wh_square((float)features->map[i].quality / WH_MAX_QUALITY));
        sum.period += weight * features->map[i].period / WH_PERIOD_STEPS;
        sum.cells += weight;
    }
    return (mapped_ridges){sum.cells > 0 ? sum.period / sum.cells : 0, sum.cells};
}

static void set_measured(whorl_print *print, double ppi)
{
    print->ppi_x = print->ppi_y = ppi;
    print->ppi_origin = WHORL_PPI_MEASURED;
    print->ppi_assumed = false;
}

whorl_status wh_adopt_ppi(whorl_probe_input *opened, double ppi, whorl_error *error)
{
    if (opened->mixed)
        opened->mixed->ppi_x = opened->mixed->ppi_y = ppi;
    return wh_input_set_measured_ppi(opened->file.input, opened->number - 1, ppi, error);
}

/* Extracts at another resolution, and adopts that if it shows the ridges well. */
static whorl_status try_ppi(whorl_probe_input *opened, double ppi,
                            const whorl_extract_options *options, whorl_template **features,
                            whorl_error *error)
{
    whorl_image *image = (whorl_image *)opened->print.image;
    const whorl_point before = {image->ppi_x, image->ppi_y};
    whorl_extract_options how = options ? *options : (whorl_extract_options){0};
    how.stages = (whorl_stage_hook){0};
    image->ppi_x = image->ppi_y = ppi;
    const whorl_status status = whorl_extract_print(&opened->print, &how, features, NULL);
    image->ppi_x = before.x;
    image->ppi_y = before.y;
    const mapped_ridges seen = ridges_of(*features);
    if (!wh_period_within(WELL_SEEN, seen.period) || seen.cells < LEAST_CLEAR_CELLS) {
        whorl_template_free(*features);
        *features = NULL;
        if (status == WHORL_ERR_CANCELLED)
            return wh_fail(error, status, "cancelled");
        return status == WHORL_ERR_MEMORY ? wh_fail_memory(error) : WHORL_OK;
    }
    whorl_resolution *found = &opened->resolution;
    found->spacing = ppi == found->stated_ppi ? WHORL_SPACING_AGREES : WHORL_SPACING_CONTRADICTS;
    found->period = seen.period * ppi / WHORL_PPI;
    found->ppi = found->used_ppi = ppi;
    set_measured(&opened->print, ppi);
    set_measured(&opened->whole, ppi);
    return wh_adopt_ppi(opened, ppi, error);
}

static bool is_unvouched(whorl_ppi_origin origin)
{
    return origin == WHORL_PPI_ASSUMED || origin == WHORL_PPI_NOMINAL;
}

/* Only for a resolution that nobody vouches for, and that the spacing has not settled. */
static whorl_status reconsider(whorl_probe_input *opened, const whorl_extract_options *options,
                               whorl_template **features, whorl_error *outcome)
{
    const whorl_resolution *found = &opened->resolution;
    const double period = ridges_of(*features).period, used = found->used_ppi;
    if (!is_unvouched(found->origin) || !opened->print.image || opened->print.minutia_count ||
        found->spacing == WHORL_SPACING_CONTRADICTS || wh_period_within(WELL_SEEN, period))
        return outcome->status;
    const bool too_fine = *features && period < WELL_SEEN.shortest;
    const double others[] = {found->stated_ppi, WHORL_PPI, 2 * WHORL_PPI, 4 * WHORL_PPI};
    for (size_t i = 0; i < WH_COUNT(others); i++) {
        if (too_fine ? others[i] >= used || others[i] < WHORL_PPI / 2.0 : others[i] <= used)
            continue;
        whorl_template *better;
        const whorl_status status = try_ppi(opened, others[i], options, &better, outcome);
        if (better || status != WHORL_OK) {
            whorl_template_free(*features);
            *features = better;
            return outcome->status = status;
        }
    }
    return outcome->status;
}

static void add_steps(whorl_steering *steering, int first, int last)
{
    steering->other_scale_count = 0;
    for (int step = first; step <= last; step++)
        if (step != 0 && steering->other_scale_count < WHORL_MAX_OTHER_SCALES - 1)
            steering->other_scales[steering->other_scale_count++] = (float)pow(SCALE_STEP, step);
}

static int steps_to(double factor)
{
    return (int)lround(log(factor) / log(SCALE_STEP));
}

/* Every scale at which its ridges are an ordinary adult's, and 500 ppi if they may be a child's. */
static void add_scales(whorl_steering *steering, const whorl_template *features)
{
    const double mapped = ridges_of(features).period,
                 period = mapped > 0 ? mapped : WH_USUAL_PERIOD;
    const wh_period_range likely = WH_LIKELY_PERIODS;
    add_steps(steering, wh_min(steps_to(likely.shortest / period), 0),
              wh_max(steps_to(likely.longest / period), 0));
    const double as_scanned = features->source_ppi_x / WHORL_PPI;
    if (wh_period_within((wh_period_range){WH_ANY_FINGERS_PERIODS.shortest, likely.shortest},
                         WH_USUAL_PERIOD * as_scanned))
        steering->other_scales[steering->other_scale_count++] = (float)as_scanned;
}

whorl_status wh_review_scale(whorl_probe_input *opened, const whorl_extract_options *options,
                             whorl_template **features, whorl_error *outcome)
{
    if (outcome->status != WHORL_OK && outcome->status != WHORL_ERR_POOR)
        return outcome->status;
    WH_TRY(reconsider(opened, options, features, outcome));
    /* An assumption that only the rarest fingers would bear out is as unsure as a measurement. */
    const double period = ridges_of(*features).period;
    const bool unlikely = opened->print.image && is_unvouched(opened->print.ppi_origin) &&
                          period > 0 && !wh_period_within(WELL_SEEN, period);
    if (opened->print.ppi_origin == WHORL_PPI_MEASURED || unlikely)
        add_scales(&opened->steering, *features);
    return WHORL_OK;
}

whorl_steering whorl_probe_input_against(const whorl_probe_input *first,
                                         const whorl_probe_input *second)
{
    whorl_steering both = whorl_steering_against(&first->steering, &second->print);
    /* A limit that the examiner set holds against another mark too. */
    both.pose.limit_rotation |= first->overrides.has_rotation || first->overrides.orientation.known;
    const whorl_steering *other = &second->steering;
    if (both.other_scale_count && other->other_scale_count) {
        add_steps(&both, -STEPS_BETWEEN_GUESSES, STEPS_BETWEEN_GUESSES);
        return both;
    }
    for (int i = 0; i < other->other_scale_count; i++)
        both.other_scales[both.other_scale_count++] = 1 / other->other_scales[i];
    return both;
}

whorl_note whorl_explain_no_match(const whorl_template *first, const whorl_template *second)
{
    const double a = ridges_of(first).period, b = ridges_of(second).period;
    if (a == 0 || b == 0 || fmax(a / b, b / a) < UNLIKE_SPACINGS)
        return (whorl_note){""};
    return wh_note("the ridge spacings differ, at %.1f and %.1f pixels at %d ppi; if one print is "
                   "not at the resolution that it states, they cannot match",
                   a, b, WHORL_PPI);
}
