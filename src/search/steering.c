#include "whorl/steering.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "template/position.h"
#include "template/variants.h"

static const double ENROLLED_TILT = 15; /* degrees by which a print on file may lean */
static const double MOST_SCALE = 4;

static whorl_positions sources_of(const whorl_print *print)
{
    const whorl_positions stated =
        print->candidates.count ? print->candidates : (whorl_positions){{print->position}, 1};
    bool narrows = print->latent;
    for (size_t i = 0; i < stated.count; i++)
        narrows &= wh_position_narrows(stated.items[i]);
    return narrows ? stated : (whorl_positions){0};
}

whorl_steering whorl_steering_of(const whorl_print *print)
{
    whorl_steering steering = {
        .pose.mirrored = print->reversal == WHORL_REVERSED_YES,
        .either_way = print->reversal == WHORL_REVERSED_MAYBE,
        .sources = sources_of(print),
        .other_reading = print->other_reading,
    };
    if (print->orientation.known) {
        const double doubt = fmax(print->orientation.uncertainty, WHORL_USUAL_UNCERTAINTY);
        steering.pose.limit_rotation = true;
        steering.pose.rotation = fmin(doubt + ENROLLED_TILT, 180);
        steering.pose.orientation = print->orientation.degrees;
    }
    return steering;
}

whorl_steering whorl_steering_against(const whorl_steering *steering, const whorl_print *other)
{
    whorl_steering both = *steering;
    both.pose.limit_rotation &= !other->latent && !other->orientation.known;
    both.pose.mirrored ^= other->reversal == WHORL_REVERSED_YES;
    both.either_way |= other->reversal == WHORL_REVERSED_MAYBE;
    return both;
}

/* Variant N is the template at its Nth other scale, or after those, in its other reading. */
static whorl_status make_variant(const whorl_template *features, const whorl_steering *how,
                                 int number, whorl_template **variant, whorl_error *error)
{
    const bool reread = number == how->other_scale_count;
    const double factor = reread ? 1 : how->other_scales[number];
    if (!(factor >= 1 / MOST_SCALE && factor <= MOST_SCALE) || (reread && features->map))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the steering's scales or reading do not suit the template");
    WH_TRY(wh_template_scaled(features, factor, variant, error));
    if (reread)
        wh_template_reread(*variant, how->other_reading);
    return WHORL_OK;
}

static whorl_status add_others(const whorl_template *features, const whorl_steering *how,
                               whorl_query *query, whorl_error *error)
{
    if (how->other_scale_count < 0 || how->other_scale_count > WHORL_MAX_OTHER_SCALES)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a steering has at most %d other scales",
                       WHORL_MAX_OTHER_SCALES);
    const int variants = how->other_scale_count + (how->other_reading != WHORL_NO_OTHER_READING);
    if (variants == 0)
        return WHORL_OK;
    whorl_probe **others = calloc(2 * (size_t)variants, sizeof *others);
    query->others = (const whorl_probe *const *)others;
    whorl_status status = others ? WHORL_OK : wh_fail_memory(error);
    for (int i = 0; i < variants && status == WHORL_OK; i++) {
        whorl_template *variant = NULL;
        status = make_variant(features, how, i, &variant, error);
        for (int side = 0; side <= how->either_way && status == WHORL_OK; side++) {
            whorl_probe_options pose = how->pose;
            pose.mirrored = how->either_way ? side : pose.mirrored;
            status = whorl_probe_create(variant, &pose, &others[query->other_count++], error);
        }
        whorl_template_free(variant);
    }
    return status;
}

whorl_status whorl_query_create(const whorl_template *features, const whorl_steering *steering,
                                whorl_query *query, whorl_error *error)
{
    const whorl_steering how = steering ? *steering : (whorl_steering){0};
    *query = (whorl_query){.sources = how.sources};
    whorl_probe_options pose = how.pose;
    pose.mirrored &= !how.either_way;
    whorl_probe *as_given, *reversed = NULL;
    WH_TRY(whorl_probe_create(features, &pose, &as_given, error));
    pose.mirrored = true;
    whorl_status status =
        how.either_way ? whorl_probe_create(features, &pose, &reversed, error) : WHORL_OK;
    query->probe = as_given;
    query->reversed = reversed;
    if (status == WHORL_OK)
        status = add_others(features, &how, query, error);
    if (status != WHORL_OK)
        whorl_query_free(query);
    return status;
}

void whorl_query_free(whorl_query *query)
{
    if (!query)
        return;
    whorl_probe_free((whorl_probe *)query->probe);
    whorl_probe_free((whorl_probe *)query->reversed);
    for (size_t i = 0; i < query->other_count; i++)
        whorl_probe_free((whorl_probe *)query->others[i]);
    free((void *)query->others);
    *query = (whorl_query){0};
}

whorl_print whorl_print_with_markup(const whorl_print *print, const whorl_print *markup)
{
    whorl_print both = *print;
    both.latent |= markup->latent;
    both.light_ridges |= markup->light_ridges;
    if (markup->minutia_count) {
        both.minutiae = markup->minutiae;
        both.minutia_count = markup->minutia_count;
        both.automatic = markup->automatic;
    }
    if (markup->region.corner_count)
        both.region = markup->region;
    if (markup->orientation.known)
        both.orientation = markup->orientation;
    if (markup->reversal != WHORL_REVERSED_NO)
        both.reversal = markup->reversal;
    if (markup->position != WHORL_POSITION_UNKNOWN || markup->candidates.count) {
        both.position = markup->position;
        both.candidates = markup->candidates;
    }
    return both;
}

whorl_print whorl_print_without_markup(const whorl_print *print)
{
    whorl_print bare = *print;
    if (print->image) {
        bare.minutiae = NULL;
        bare.minutia_count = 0;
        bare.automatic = false;
    }
    bare.region = (whorl_region){0};
    bare.light_ridges = false;
    bare.orientation = (whorl_orientation){0};
    bare.reversal = WHORL_REVERSED_NO;
    if (print->latent)
        bare.position = WHORL_POSITION_UNKNOWN;
    bare.candidates = (whorl_positions){0};
    return bare;
}
