#include "match/ridge_evidence.h"

static const float FLOW_FIT_SINE = 0.09f;
static const float FLOW_CLASH_SINE = 0.35f;
static const float PERIOD_SPREAD = 0.08f;
/* Ridges that are exactly out of step hint at a mate whose tones are reversed. */
static const float REVERSED_SHARE = 0.5f;

typedef struct ridge_tally {
    int area, flow_fit, flow_clash, period_fit, in_step;
    int coherence[WH_REACHES];
} ridge_tally;

WH_DUAL void wh_ridge_work_lay_out(wh_ridge_work *work, const wh_lattice *lattice, wh_room *room)
{
    work->x = WH_TAKE(room, float, lattice->points.count);
    work->y = WH_TAKE(room, float, lattice->points.count);
    work->readings = WH_TAKE(room, wh_reading, lattice->count);
}

WH_LOCAL float bell(float value, float spread)
{
    return spread * spread / (spread * spread + value * value);
}

WH_LOCAL wh_reading read_sample(const wh_pairing *pairing, const wh_ridge_work *work, int number,
                                ridge_tally *tally)
{
    const wh_lattice *lattice = &pairing->probe->lattice;
    const wh_map_cell own = lattice->samples[number].cell;
    const wh_point at = {work->x[number], work->y[number]};
    const int x = wh_pixel(at.x);
    const int y = wh_pixel(at.y);
    const wh_map_cell *other = wh_template_cell(&pairing->print.features, x, y);
    if (!other || !other->quality || !other->period)
        return (wh_reading){0, 0};

    const wh_point centre = {(float)wh_map_centre(x / WH_MAP_CELL),
                             (float)wh_map_centre(y / WH_MAP_CELL)};
    const wh_frame ridge = wh_frame_at(centre, other->flow / 2);
    const wh_point tail = wh_frame_enter(&ridge, at);
    const wh_point tip = wh_frame_enter(
        &ridge, (wh_point){work->x[lattice->count + number], work->y[lattice->count + number]});
    const float flow_sine = (tip.y - tail.y) / sqrtf(wh_distance_squared(tail, tip) + 1);
    const float period_gap =
        2 * (float)(own.period - other->period) / (float)(own.period + other->period);
    const int phase =
        other->phase + wh_round(tail.y * (WH_TURN * WH_PERIOD_STEPS) / (float)other->period);
    const int phase_gap = (tip.x > tail.x ? phase : -phase) - own.phase;

    const float weight = wh_square((float)(own.quality * other->quality) *
                                   (1.0f / (WH_MAX_QUALITY * WH_MAX_QUALITY)));
    tally->area += wh_tally_steps(weight);
    tally->flow_fit += wh_tally_steps(weight * bell(flow_sine, FLOW_FIT_SINE));
    tally->flow_clash += wh_tally_steps(weight * (1 - bell(flow_sine, FLOW_CLASH_SINE)));
    tally->period_fit += wh_tally_steps(weight * bell(period_gap, PERIOD_SPREAD));
    tally->in_step += wh_tally_steps(weight * wh_angle_cos(phase_gap));
    return (wh_reading){weight, phase_gap};
}

WH_LOCAL void weigh_links(const wh_lattice *lattice, const wh_reading *readings, int number,
                          ridge_tally *tally)
{
    const wh_sample *sample = &lattice->samples[number];
    for (int i = 0; i < WH_LINKS; i++) {
        const int linked = sample->links[i];
        if (linked == WH_NO_SAMPLE)
            continue;
        /* Phase is counted to the right of a direction that wraps at level ridges. */
        const bool opposed =
            abs(sample->cell.flow - lattice->samples[linked].cell.flow) > WH_HALF_TURN;
        const int gap = opposed ? -readings[linked].phase_gap : readings[linked].phase_gap;
        tally->coherence[i / 2] +=
            wh_tally_steps(wh_minf(readings[number].weight, readings[linked].weight) *
                           wh_angle_cos(readings[number].phase_gap - gap));
    }
}

WH_DUAL void wh_weigh_ridges(const wh_pairing *pairing, const wh_ridge_work *work,
                             wh_evidence *evidence)
{
    const wh_lattice *lattice = &pairing->probe->lattice;
    float *amounts = evidence->amounts;
    for (int clue = WH_SHARED_AREA; clue < WH_CLUES; clue++)
        amounts[clue] = 0;
    if (lattice->count == 0 || !pairing->print.features.map)
        return;

    ridge_tally tally = {0, 0, 0, 0, 0, {0, 0}};
    wh_spline_carry(&pairing->spline, &lattice->points, work->x, work->y);
    WH_TEAM_FOR (i, lattice->count)
        work->readings[i] = read_sample(pairing, work, i, &tally);
    wh_team_sync();
    WH_TEAM_FOR (i, lattice->count)
        if (work->readings[i].weight > 0)
            weigh_links(lattice, work->readings, i, &tally);

    const float in_step = wh_tally_total(tally.in_step);
    amounts[WH_SHARED_AREA] = wh_tally_total(tally.area);
    amounts[WH_FLOW_FIT] = wh_tally_total(tally.flow_fit);
    amounts[WH_FLOW_CLASH] = wh_tally_total(tally.flow_clash);
    amounts[WH_PERIOD_FIT] = wh_tally_total(tally.period_fit);
    amounts[WH_PHASE_FIT] = wh_maxf(in_step, -REVERSED_SHARE * in_step);
    amounts[WH_NEAR_COHERENCE] = wh_tally_total(tally.coherence[0]);
    amounts[WH_FAR_COHERENCE] = wh_tally_total(tally.coherence[1]);
}
