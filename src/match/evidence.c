#include "match/evidence.h"

static const float OUTLINE_RAMP = 20; /* pixels inside the outline until a miss counts in full */
static const float FAR_OUTSIDE = 50;
static const float FLOW_SPREAD = WH_TURN / 24.0f;

/* The spline has no inverse, but near a paired minutia it is almost rigid. */
WH_LOCAL wh_point back_to_probe(const wh_pairing *pairing, wh_point point)
{
    int nearest = 0;
    float nearest_distance = INFINITY;
    for (int i = 0; i < pairing->probe->shape.count; i++) {
        const float distance = wh_distance_squared(wh_spline_at(&pairing->spline, i), point);
        nearest = distance < nearest_distance ? i : nearest;
        nearest_distance = wh_minf(distance, nearest_distance);
    }
    wh_frame frame = pairing->spline.rigid.to;
    frame.origin = wh_spline_at(&pairing->spline, nearest);
    const wh_point offset = wh_frame_enter(&frame, point);
    const wh_point origin = wh_position(&pairing->probe->shape.minutiae[nearest]);
    return (wh_point){origin.x + offset.x, origin.y + offset.y};
}

/* What became of the unpaired minutiae of one print on the other. */
typedef struct strays {
    int missed, crossing, outside;
} strays;

WH_LOCAL void add_stray(const wh_shape *other, wh_point at, int direction, float confidence,
                        strays *sum)
{
    const float weight = confidence * confidence;
    const float depth = wh_outline_depth(other->outline, at);
    sum->outside += wh_tally_steps(weight * wh_clampf(-depth * (1 / FAR_OUTSIDE), 0, 1));
    const float inside = wh_clampf(0.5f + depth * (1 / OUTLINE_RAMP), 0, 1);
    if (!other->features.map) {
        sum->missed += wh_tally_steps(weight * inside);
        return;
    }
    const wh_map_cell *cell = wh_template_cell(&other->features, wh_pixel(at.x), wh_pixel(at.y));
    if (!cell)
        return;
    const float clear = wh_square((float)cell->quality / WH_MAX_QUALITY);
    const float off = wh_square((float)wh_angle_gap(2 * direction, cell->flow) / 2 / FLOW_SPREAD);
    sum->missed += wh_tally_steps(weight * clear * inside);
    sum->crossing += wh_tally_steps(confidence * clear * off / (1 + off));
}

WH_LOCAL void weigh_strays(const wh_pairing *pairing, float *amounts)
{
    const wh_shape *probe = &pairing->probe->shape;
    const wh_shape *print = &pairing->print;
    strays of_probe = {0, 0, 0};
    WH_TEAM_FOR (i, probe->count)
        if (pairing->probe_partner[i] == WH_UNPAIRED)
            add_stray(print, wh_spline_at(&pairing->spline, i), wh_pairing_direction(pairing, i),
                      wh_confidence(&probe->minutiae[i]), &of_probe);

    const int turn = wh_pairing_rotation(pairing);
    strays of_print = {0, 0, 0};
    WH_TEAM_FOR (i, print->count) {
        const wh_minutia *minutia = &print->minutiae[i];
        if (pairing->print_partner[i] == WH_UNPAIRED)
            add_stray(probe, back_to_probe(pairing, wh_position(minutia)), minutia->angle - turn,
                      wh_confidence(minutia), &of_print);
    }
    amounts[WH_PROBE_MISSES] = wh_tally_total(of_probe.missed);
    amounts[WH_PRINT_MISSES] = wh_tally_total(of_print.missed);
    amounts[WH_CROSSING_MINUTIAE] = wh_tally_total(of_probe.crossing + of_print.crossing);
    amounts[WH_OVERHANG] =
        wh_log(1 + wh_minf(wh_tally_total(of_probe.outside), wh_tally_total(of_print.outside)));
}

WH_LOCAL void weigh_pairs(const wh_pairing *pairing, float *amounts)
{
    const wh_shape *probe = &pairing->probe->shape;
    int sure = 0;
    int isolated = 0;
    int similar = 0;
    int clashing = 0;
    WH_TEAM_FOR (i, probe->count) {
        const int partner = pairing->probe_partner[i];
        if (partner == WH_UNPAIRED)
            continue;
        const wh_minutia *a = &probe->minutiae[i];
        const wh_minutia *b = &pairing->print.minutiae[partner];
        const int confidence = wh_tally_steps(wh_confidence(a) * wh_confidence(b));
        sure += confidence;
        clashing += wh_types_differ(a, b) ? confidence : 0;
        isolated += wh_tally_steps(probe->isolation[i] * pairing->print.isolation[partner]);
        similar += wh_tally_steps(wh_pair_similarity(pairing->probe, &pairing->print,
                                                     (whorl_pair){(uint16_t)i, (uint16_t)partner}));
    }
    amounts[WH_PAIR_ODDS] = pairing->log_odds;
    amounts[WH_PAIRS] = (float)pairing->pair_count;
    amounts[WH_SURE_PAIRS] = wh_tally_total(sure);
    amounts[WH_ISOLATED_PAIRS] = wh_tally_total(isolated);
    amounts[WH_PAIR_SIMILARITY] = wh_tally_total(similar);
    amounts[WH_TYPE_CLASHES] = wh_tally_total(clashing);
}

WH_DUAL void wh_weigh_minutiae(const wh_pairing *pairing, wh_evidence *evidence)
{
    weigh_pairs(pairing, evidence->amounts);
    weigh_strays(pairing, evidence->amounts);
}
