#include "match/evidence.h"

static const float MIN_FITTED_SIZE = 1;
static const float MAX_FITTED_SIZE = 4.3f;

/* Pairs of no merit that are added to a mean or share, so that a few cannot make it large. */
static const float ODDS_DOUBT = 7;
static const float SHARE_DOUBT = 1;
static const float PAIRS_PER_CLEAR_MISS = 3;

/* Log odds: four in five pairs of mates are of one type, or of two if the tones are reversed. */
static const float SAME_TYPE = 0.47f;
static const float DIFFERENT_TYPE = -0.92f;
static const float REVERSED_TONES = -3;

/* In pixels. */
static const float HULL_RAMP = 20; /* inside the hull until a miss counts in full */
static const float FAR_OUTSIDE = 50;
static const float NEAR_PARTNER = 8; /* a minutia this near excuses a miss; one this far does not */
static const float FAR_PARTNER = 28;
static const float SURE_VARIANCE = 30;
static const float DRIFT = 0.1f; /* of the spline, for each pixel from where it is known */

WH_LOCAL float size_of(const wh_descriptors *descriptors)
{
    int trusted = 0;
    WH_WARP_FOR (i, descriptors->count)
        trusted += wh_tally_steps(wh_trust(&descriptors->minutiae[i]));
    return wh_log(1 + wh_tally_total(trusted));
}

WH_LOCAL void weigh_sizes(const wh_pairing *pairing, float *amounts)
{
    const float probe = size_of(&pairing->probe->descriptors);
    const float print = size_of(&pairing->print);
    amounts[WH_ONE] = 1;
    amounts[WH_SMALLER_SIZE] = wh_clampf(wh_minf(probe, print), MIN_FITTED_SIZE, MAX_FITTED_SIZE);
    amounts[WH_LARGER_SIZE] = wh_clampf(wh_maxf(probe, print), MIN_FITTED_SIZE, MAX_FITTED_SIZE);
    amounts[WH_EXCESS_SIZE] =
        wh_maxf(probe - MAX_FITTED_SIZE, 0) + wh_maxf(print - MAX_FITTED_SIZE, 0);
}

WH_LOCAL void weigh_pairs(const wh_pairing *pairing, float *amounts)
{
    const wh_descriptors *probe = &pairing->probe->descriptors;
    int paired = 0;
    int sure = 0;
    int isolated = 0;
    int typed = 0;
    int clashing = 0;
    WH_WARP_FOR (i, probe->count) {
        const int partner = pairing->probe_partner[i];
        if (partner == WH_UNPAIRED)
            continue;
        const wh_minutia *a = &probe->minutiae[i];
        const wh_minutia *b = &pairing->print.minutiae[partner];
        const float worth = pairing->probe->distinctness[i];
        const int confidence = wh_tally_steps(worth * wh_confidence(a) * wh_confidence(b));
        paired += wh_tally_steps(worth);
        sure += confidence;
        isolated += wh_tally_steps(worth * probe->isolation[i] * pairing->print.isolation[partner]);
        typed += a->type && b->type ? confidence : 0;
        clashing += wh_types_differ(a, b) ? confidence : 0;
    }
    const float same = wh_tally_total(typed - clashing);
    const float different = wh_tally_total(clashing);
    amounts[WH_PAIRS] = wh_tally_total(paired);
    amounts[WH_ROOT_PAIRS] = sqrtf(amounts[WH_PAIRS]);
    amounts[WH_SURE_PAIRS] = wh_tally_total(sure);
    amounts[WH_PAIR_ODDS] = pairing->log_odds;
    amounts[WH_MEAN_PAIR_ODDS] = pairing->log_odds / (amounts[WH_PAIRS] + ODDS_DOUBT);
    amounts[WH_ISOLATED_PAIRS] = wh_tally_total(isolated);
    amounts[WH_TYPE_ODDS] = wh_maxf(SAME_TYPE * same + DIFFERENT_TYPE * different,
                                    SAME_TYPE * different + DIFFERENT_TYPE * same + REVERSED_TONES);
}

/* Where an unpaired minutia falls on the other print. */
typedef struct landing {
    wh_point at;
    float variance;
} landing;

/* The spline has no inverse, but near a minutia of the probe it is almost rigid. */
WH_LOCAL landing back_to_probe(const wh_pairing *pairing, wh_point point)
{
    int nearest = 0;
    float nearest_distance = INFINITY;
    for (int i = 0; i < pairing->probe->descriptors.count; i++) {
        const float distance = wh_distance_squared(wh_spline_at(&pairing->spline, i), point);
        nearest = distance < nearest_distance ? i : nearest;
        nearest_distance = wh_minf(distance, nearest_distance);
    }
    wh_frame frame = pairing->spline.rigid.to;
    frame.origin = wh_spline_at(&pairing->spline, nearest);
    const wh_point offset = wh_frame_enter(&frame, point);
    const wh_point origin = wh_position(&pairing->probe->descriptors.minutiae[nearest]);
    return (landing){{origin.x + offset.x, origin.y + offset.y},
                     pairing->spline.variance[nearest] + wh_square(DRIFT) * nearest_distance};
}

/* From 0 to 1; without a map, all is taken to be clear. */
WH_LOCAL float clarity_at(const wh_descriptors *descriptors, wh_point at)
{
    if (!descriptors->features.map)
        return 1;
    const wh_map_cell *cell =
        wh_template_cell(&descriptors->features, wh_pixel(at.x), wh_pixel(at.y));
    return cell ? (float)cell->quality / WH_MAX_QUALITY : 0;
}

/* From 0 beside a minutia to 1 far from any. */
WH_LOCAL float remoteness(const wh_descriptors *descriptors, wh_point at)
{
    float nearest = wh_square(FAR_PARTNER);
    const wh_band band = wh_spatial_index_band(&descriptors->spatial_index, at.y, FAR_PARTNER);
    for (const wh_spatial_key *key = band.first; key < band.end; key++)
        nearest = wh_minf(nearest, wh_distance_squared(wh_spatial_key_position(*key), at));
    return wh_maxf(sqrtf(nearest) - NEAR_PARTNER, 0) / (FAR_PARTNER - NEAR_PARTNER);
}

typedef struct miss_tally {
    int missed, clear, outside;
} miss_tally;

WH_LOCAL void add_miss(const wh_descriptors *other, const wh_minutia *minutia, landing landed,
                       miss_tally *sum)
{
    const float weight = wh_trust(minutia);
    const float depth = wh_hull_depth(other->hull, landed.at);
    sum->outside += wh_tally_steps(weight * wh_clampf(-depth * (1 / FAR_OUTSIDE), 0, 1));
    const float inside = wh_clampf(0.5f + depth * (1 / HULL_RAMP), 0, 1);
    const float clear = wh_square(clarity_at(other, landed.at));
    if (inside * clear == 0)
        return;
    const float aligned = SURE_VARIANCE / (SURE_VARIANCE + landed.variance);
    sum->missed += wh_tally_steps(weight * clear * inside);
    sum->clear += wh_tally_steps(wh_square(weight * clear * clear) * inside * aligned *
                                 remoteness(other, landed.at));
}

WH_LOCAL void weigh_misses(const wh_pairing *pairing, float *amounts)
{
    const wh_descriptors *probe = &pairing->probe->descriptors;
    const wh_descriptors *print = &pairing->print;
    miss_tally of_probe = {0, 0, 0};
    WH_WARP_FOR (i, probe->count)
        if (pairing->probe_partner[i] == WH_UNPAIRED)
            add_miss(print, &probe->minutiae[i],
                     (landing){wh_spline_at(&pairing->spline, i), pairing->spline.variance[i]},
                     &of_probe);

    miss_tally of_print = {0, 0, 0};
    WH_WARP_FOR (i, print->count)
        if (pairing->print_partner[i] == WH_UNPAIRED)
            add_miss(probe, &print->minutiae[i],
                     back_to_probe(pairing, wh_position(&print->minutiae[i])), &of_print);

    amounts[WH_PROBE_MISSES] = wh_tally_total(of_probe.missed);
    amounts[WH_PRINT_MISSES] = wh_tally_total(of_print.missed);
    amounts[WH_CLEAR_MISSES] = wh_tally_total(of_probe.clear + of_print.clear);
    amounts[WH_OVERHANG] =
        wh_log(1 + wh_minf(wh_tally_total(of_probe.outside), wh_tally_total(of_print.outside)));
}

WH_DEVICE_FN void wh_weigh_minutiae(const wh_pairing *pairing, wh_evidence *evidence)
{
    float *amounts = evidence->amounts;
    weigh_sizes(pairing, amounts);
    weigh_pairs(pairing, amounts);
    weigh_misses(pairing, amounts);
    const float sure = amounts[WH_SURE_PAIRS];
    amounts[WH_PAIRED_SHARE] =
        sure / (sure + PAIRS_PER_CLEAR_MISS * amounts[WH_CLEAR_MISSES] + SHARE_DOUBT);
}
