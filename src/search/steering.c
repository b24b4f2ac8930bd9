#include "whorl/steering.h"

#include <math.h>

#include "template/position.h"

static const double ENROLLED_TILT = 15; /* degrees by which a print on file may lean */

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
        .separate_marks = print->latent && !print->region.corner_count,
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
