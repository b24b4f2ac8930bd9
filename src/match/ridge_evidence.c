#include "match/ridge_evidence.h"

static const float PAIR_REACH = 45; /* pixels from a pair at which a sample counts by half */
static const float LINK_DOUBT =
    8; /* clear links that do not agree: a small area has a small share */

typedef struct link_tally {
    int links, coherence;
} link_tally;

WH_DEVICE_FN void wh_ridge_work_lay_out(wh_ridge_work *work, const wh_sample_grid *sample_grid,
                                        wh_bump *bump)
{
    work->x = WH_BUMP_ALLOC(bump, float, sample_grid->points.count);
    work->y = WH_BUMP_ALLOC(bump, float, sample_grid->points.count);
    work->to_pair = WH_BUMP_ALLOC(bump, float, sample_grid->count);
    work->readings = WH_BUMP_ALLOC(bump, wh_reading, sample_grid->count);
}

WH_LOCAL void measure_to_pairs(const wh_spline *spline, const wh_ridge_work *work, int count)
{
    WH_WARP_FOR (i, count)
        work->to_pair[i] = INFINITY;
    for (int k = 0; k < spline->knot_count; k++) {
        const wh_point pair = wh_spline_at(spline, spline->knots[k].point);
        WH_VECTOR_LOOP
        WH_WARP_FOR (i, count)
            work->to_pair[i] = wh_minf(work->to_pair[i], wh_square(work->x[i] - pair.x) +
                                                             wh_square(work->y[i] - pair.y));
    }
}

WH_LOCAL wh_reading read_sample(const wh_pairing *pairing, const wh_ridge_work *work, int number)
{
    const wh_sample_grid *sample_grid = &pairing->probe->sample_grid;
    const wh_map_cell own = sample_grid->samples[number].cell;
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
    const wh_point tip = wh_frame_enter(&ridge, (wh_point){work->x[sample_grid->count + number],
                                                           work->y[sample_grid->count + number]});
    const int phase =
        other->phase + wh_round(tail.y * (WH_TURN * WH_PERIOD_STEPS) / (float)other->period);

    const float clarity = (float)(own.quality * other->quality) / wh_square(WH_MAX_QUALITY);
    const float weight =
        wh_square(clarity) / (1 + wh_square(work->to_pair[number] / wh_square(PAIR_REACH)));
    return (wh_reading){weight, (tip.x > tail.x ? phase : -phase) - own.phase};
}

/* Skin stretches, so the ridges may be out of step; but equally so at neighbouring samples. */
WH_LOCAL void weigh_links(const wh_sample_grid *sample_grid, const wh_reading *readings, int number,
                          link_tally *tally)
{
    const wh_sample *sample = &sample_grid->samples[number];
    for (int i = 0; i < WH_LINKS; i++) {
        const int linked = sample->links[i];
        if (linked == WH_NO_SAMPLE)
            continue;
        /* Phase is counted to the right of a direction that wraps at level ridges. */
        const bool opposed =
            abs(sample->cell.flow - sample_grid->samples[linked].cell.flow) > WH_HALF_TURN;
        const int gap = opposed ? -readings[linked].phase_gap : readings[linked].phase_gap;
        const float weight = wh_minf(readings[number].weight, readings[linked].weight);
        tally->links += wh_tally_steps(weight);
        tally->coherence += wh_tally_steps(weight * wh_angle_cos(readings[number].phase_gap - gap));
    }
}

WH_DEVICE_FN void wh_weigh_ridges(const wh_pairing *pairing, const wh_ridge_work *work,
                                  wh_evidence *evidence)
{
    const wh_sample_grid *sample_grid = &pairing->probe->sample_grid;
    evidence->amounts[WH_COHERENT_SHARE] = 0;
    if (sample_grid->count == 0 || !pairing->print.features.map)
        return;

    wh_spline_carry(&pairing->spline, &sample_grid->points, work->x, work->y);
    measure_to_pairs(&pairing->spline, work, sample_grid->count);
    WH_WARP_FOR (i, sample_grid->count)
        work->readings[i] = read_sample(pairing, work, i);
    wh_warp_sync();
    link_tally tally = {0, 0};
    WH_WARP_FOR (i, sample_grid->count)
        if (work->readings[i].weight > 0)
            weigh_links(sample_grid, work->readings, i, &tally);

    evidence->amounts[WH_COHERENT_SHARE] =
        wh_tally_total(tally.coherence) / (wh_tally_total(tally.links) + LINK_DOUBT);
}
