#include "match/ridge_evidence.h"

static const float PAIR_REACH = 45; /* pixels from a pair at which a sample counts by half */
/* Clear links that do not agree, so that a small area has a small share. */
static const float LINK_DOUBT = 12;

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

/* A path along the links from one sample. */
typedef struct link_path {
    int end;
    bool opposed; /* phase is counted to the right of a direction that wraps at level ridges */
} link_path;

/* Skin stretches, so the ridges may be out of step; but equally so at both ends of the path. False
 * if it has left the ridges. */
WH_LOCAL bool extend_path(const wh_sample *samples, const wh_reading *readings, int start, int link,
                          link_path *path, link_tally *tally)
{
    const int next = samples[path->end].links[link];
    if (next == WH_NO_SAMPLE || readings[next].weight == 0)
        return false;
    path->opposed ^= abs(samples[path->end].cell.flow - samples[next].cell.flow) > WH_HALF_TURN;
    path->end = next;
    const int gap = path->opposed ? -readings[next].phase_gap : readings[next].phase_gap;
    const float weight = wh_minf(readings[start].weight, readings[next].weight);
    tally->links += wh_tally_steps(weight);
    tally->coherence += wh_tally_steps(weight * wh_angle_cos(readings[start].phase_gap - gap));
    return true;
}

WH_LOCAL float coherent_share(link_tally tally)
{
    return wh_tally_total(tally.coherence) / (wh_tally_total(tally.links) + LINK_DOUBT);
}

WH_DEVICE_FN void wh_weigh_ridges(const wh_pairing *pairing, const wh_ridge_work *work,
                                  wh_evidence *evidence)
{
    const wh_sample_grid *sample_grid = &pairing->probe->sample_grid;
    float *amounts = evidence->amounts;
    amounts[WH_NEAR_COHERENCE] = amounts[WH_FAR_COHERENCE] = amounts[WH_COHERENT_PAIRS] = 0;
    if (sample_grid->count == 0 || !pairing->print.features.map)
        return;

    wh_spline_carry(&pairing->spline, &sample_grid->points, work->x, work->y);
    measure_to_pairs(&pairing->spline, work, sample_grid->count);
    WH_WARP_FOR (i, sample_grid->count)
        work->readings[i] = read_sample(pairing, work, i);
    wh_warp_sync();
    link_tally one_link = {0, 0}, two_links = {0, 0};
    WH_WARP_FOR (i, sample_grid->count) {
        for (int link = 0; link < WH_LINKS && work->readings[i].weight > 0; link++) {
            link_path path = {i, false};
            if (extend_path(sample_grid->samples, work->readings, i, link, &path, &one_link))
                extend_path(sample_grid->samples, work->readings, i, link, &path, &two_links);
        }
    }
    amounts[WH_NEAR_COHERENCE] = coherent_share(one_link);
    amounts[WH_FAR_COHERENCE] = coherent_share(two_links);
    amounts[WH_COHERENT_PAIRS] = amounts[WH_FAR_COHERENCE] * amounts[WH_PAIRS];
}
