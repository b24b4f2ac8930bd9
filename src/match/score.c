#include "match/score.h"

/* A minutia without a partner counts against a match where the other print could have shown it. */
static const float PER_MISS = 0.4f;
static const float OUTLINE_RAMP = 20; /* pixels inside the outline until it counts in full */

/* Below this many points of evidence the score bends towards zero without reaching it. */
static const float SOFT_FLOOR = 3;

/* The tail of unrelated prints' scores is close to exponential. */
static const double CHANCE_SCORE = 8;
static const double POINTS_PER_DECADE = 5;
static const double MIN_FMR = 1e-15;

/* How surely `shape` would have a minutia at `point`, had the finger one there. */
static float visibility(const wh_shape *shape, wh_point point)
{
    const float inside = wh_clampf(wh_outline_depth(&shape->outline, point) / OUTLINE_RAMP, 0, 1);
    if (inside == 0 || !shape->features->map)
        return inside;
    const wh_map_cell *cell = wh_template_cell(shape->features, (int)point.x, (int)point.y);
    return cell ? inside * (float)cell->quality / WH_MAX_QUALITY : 0;
}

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

static float count_misses(const wh_pairing *pairing)
{
    const wh_shape *probe = &pairing->probe->shape;
    const wh_shape *print = pairing->print;
    const wh_frame turned = wh_frame_at((wh_point){0}, pairing->rotation);
    float misses = 0;
    for (int i = 0; i < probe->count; i++)
        if (pairing->probe_partner[i] == WH_UNPAIRED)
            misses += wh_confidence(&probe->minutiae[i]) *
                      visibility(print, wh_spline_at(&pairing->spline, i));
    for (int i = 0; i < print->count; i++)
        if (pairing->print_partner[i] == WH_UNPAIRED)
            misses += wh_confidence(&print->minutiae[i]) *
                      visibility(probe,
                                 back_to_probe(pairing, &turned, wh_position(&print->minutiae[i])));
    return misses;
}

int wh_score_pairing(const wh_pairing *pairing)
{
    const float evidence = pairing->log_odds - PER_MISS * count_misses(pairing);
    const float points = (evidence + hypotf(evidence, SOFT_FLOOR)) / 2;
    return wh_round(points * WH_SCORE_STEPS);
}

double wh_false_match_rate(int score)
{
    const double decades = ((double)score / WH_SCORE_STEPS - CHANCE_SCORE) / POINTS_PER_DECADE;
    return fmax(1 / (1 + pow(10, decades)), MIN_FMR);
}
