#include "match/evidence.h"

#include "match/ridge_evidence.h"

static const float OUTLINE_RAMP = 20; /* pixels inside the outline until a miss counts in full */
static const float FAR_OUTSIDE = 50;
static const float FLOW_SPREAD = WH_TURN / 24.0f;

/* The spline has no inverse, but near a paired minutia it is almost rigid. */
static wh_point back_to_probe(const wh_pairing *pairing, const wh_frame *turned, wh_point point)
{
    int nearest = 0;
    float nearest_distance = INFINITY;
    for (int i = 0; i < pairing->probe->shape.count; i++) {
        const float distance = wh_distance_squared(wh_spline_at(&pairing->spline, i), point);
        if (distance < nearest_distance) {
            nearest_distance = distance;
            nearest = i;
        }
    }
    wh_frame frame = *turned;
    frame.origin = wh_spline_at(&pairing->spline, nearest);
    const wh_point offset = wh_frame_enter(&frame, point);
    const wh_point origin = wh_position(&pairing->probe->shape.minutiae[nearest]);
    return (wh_point){origin.x + offset.x, origin.y + offset.y};
}

/* What became of the unpaired minutiae of one print on the other. */
typedef struct strays {
    float missed, crossing, outside;
} strays;

static void add_stray(const wh_shape *other, wh_point at, int direction, float confidence,
                      strays *sum)
{
    const float weight = confidence * confidence;
    const float depth = wh_outline_depth(&other->outline, at);
    sum->outside += weight * wh_clampf(-depth / FAR_OUTSIDE, 0, 1);
    const float inside = wh_clampf(0.5f + depth / OUTLINE_RAMP, 0, 1);
    if (!other->features->map) {
        sum->missed += weight * inside;
        return;
    }
    const wh_map_cell *cell = wh_template_cell(other->features, (int)at.x, (int)at.y);
    if (!cell)
        return;
    const float clear = wh_square((float)cell->quality / WH_MAX_QUALITY);
    const float off = wh_square((float)wh_angle_gap(2 * direction, cell->flow) / 2 / FLOW_SPREAD);
    sum->missed += weight * clear * inside;
    sum->crossing += confidence * clear * off / (1 + off);
}

static void weigh_strays(const wh_pairing *pairing, float *evidence)
{
    const wh_shape *probe = &pairing->probe->shape;
    const wh_shape *print = pairing->print;
    strays of_probe = {0};
    for (int i = 0; i < probe->count; i++)
        if (pairing->probe_partner[i] == WH_UNPAIRED)
            add_stray(print, wh_spline_at(&pairing->spline, i), wh_pairing_direction(pairing, i),
                      wh_confidence(&probe->minutiae[i]), &of_probe);

    const wh_frame turned = wh_frame_at((wh_point){0}, pairing->rotation);
    const int turn = wh_angle_from_radians(pairing->rotation);
    strays of_print = {0};
    for (int i = 0; i < print->count; i++) {
        const wh_minutia *minutia = &print->minutiae[i];
        if (pairing->print_partner[i] == WH_UNPAIRED)
            add_stray(probe, back_to_probe(pairing, &turned, wh_position(minutia)),
                      minutia->angle - turn, wh_confidence(minutia), &of_print);
    }
    evidence[WH_PROBE_MISSES] = of_probe.missed;
    evidence[WH_PRINT_MISSES] = of_print.missed;
    evidence[WH_CROSSING_MINUTIAE] = of_probe.crossing + of_print.crossing;
    evidence[WH_OVERHANG] = log1pf(wh_minf(of_probe.outside, of_print.outside));
}

static void weigh_pairs(const wh_pairing *pairing, float *evidence)
{
    const wh_shape *probe = &pairing->probe->shape;
    evidence[WH_PAIR_ODDS] = pairing->log_odds;
    evidence[WH_PAIRS] = (float)pairing->pair_count;
    for (int i = 0; i < probe->count; i++) {
        const int partner = pairing->probe_partner[i];
        if (partner == WH_UNPAIRED)
            continue;
        const wh_minutia *a = &probe->minutiae[i];
        const wh_minutia *b = &pairing->print->minutiae[partner];
        const float confidence = wh_confidence(a) * wh_confidence(b);
        evidence[WH_SURE_PAIRS] += confidence;
        evidence[WH_ISOLATED_PAIRS] += probe->isolation[i] * pairing->print->isolation[partner];
        evidence[WH_PAIR_SIMILARITY] += wh_pair_similarity(
            pairing->probe, pairing->print, (whorl_pair){(uint16_t)i, (uint16_t)partner});
        evidence[WH_TYPE_CLASHES] += wh_types_differ(a, b) ? confidence : 0;
    }
}

bool wh_gather_evidence(const wh_pairing *pairing, wh_evidence *evidence)
{
    *evidence = (wh_evidence){0};
    weigh_pairs(pairing, evidence->amounts);
    weigh_strays(pairing, evidence->amounts);
    return !pairing->print->features->map || wh_weigh_ridges(pairing, evidence->amounts);
}
