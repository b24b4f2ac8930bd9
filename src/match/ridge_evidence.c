#include "match/ridge_evidence.h"

static const float FLOW_FIT_SINE = 0.09f;
static const float FLOW_CLASH_SINE = 0.35f;
static const float PERIOD_SPREAD = 0.08f;
/* Ridges that are exactly out of step hint at a mate whose tones are reversed. */
static const float REVERSED_SHARE = 0.5f;

/* One sample of the probe against the print's cell under it. */
typedef struct reading {
    float weight;
    float flow_sine;
    float period_gap; /* relative */
    uint8_t phase_gap;
} reading;

static float bell(float value, float spread)
{
    return 1 / (1 + wh_square(value / spread));
}

static reading read_sample(const wh_pairing *pairing, const float *landed_x, const float *landed_y,
                           int number)
{
    const wh_lattice *lattice = &pairing->probe->lattice;
    const wh_map_cell own = lattice->samples[number].cell;
    const wh_point at = {landed_x[number], landed_y[number]};
    const int x = wh_round(at.x);
    const int y = wh_round(at.y);
    const wh_map_cell *other = wh_template_cell(pairing->print->features, x, y);
    if (!other || !other->quality || !other->period)
        return (reading){0};

    const wh_frame ridge = {
        .origin = {(float)wh_map_centre(x / WH_MAP_CELL), (float)wh_map_centre(y / WH_MAP_CELL)},
        .cos = lattice->cosines[other->flow / 2],
        .sin = lattice->cosines[(uint8_t)(other->flow / 2 - WH_QUARTER_TURN)],
    };
    const wh_point tail = wh_frame_enter(&ridge, at);
    const wh_point tip = wh_frame_enter(
        &ridge, (wh_point){landed_x[lattice->count + number], landed_y[lattice->count + number]});
    const int phase =
        other->phase + wh_round(tail.y * (WH_TURN * WH_PERIOD_STEPS) / (float)other->period);
    return (reading){
        .weight =
            wh_square((float)(own.quality * other->quality) / (WH_MAX_QUALITY * WH_MAX_QUALITY)),
        .flow_sine = (tip.y - tail.y) / sqrtf(wh_distance_squared(tail, tip) + 1),
        .period_gap = 2 * (float)(own.period - other->period) / (float)(own.period + other->period),
        .phase_gap = (uint8_t)((tip.x > tail.x ? phase : -phase) - own.phase),
    };
}

static void weigh_links(const wh_lattice *lattice, const reading *readings, int number,
                        float *evidence)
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
        evidence[WH_NEAR_COHERENCE + i / 2] +=
            wh_minf(readings[number].weight, readings[linked].weight) *
            lattice->cosines[(uint8_t)(readings[number].phase_gap - gap)];
    }
}

bool wh_weigh_ridges(const wh_pairing *pairing, float evidence[WH_CLUES])
{
    const wh_lattice *lattice = &pairing->probe->lattice;
    const size_t points = (size_t)lattice->points.count;
    if (points == 0)
        return true;
    float *landed_x = malloc(2 * points * sizeof(float) + (size_t)lattice->count * sizeof(reading));
    if (!landed_x)
        return false;
    float *landed_y = landed_x + points;
    reading *readings = (reading *)(landed_y + points);
    wh_spline_carry(&pairing->spline, &lattice->points, landed_x, landed_y);
    float in_step = 0;
    for (int i = 0; i < lattice->count; i++) {
        const reading found = readings[i] = read_sample(pairing, landed_x, landed_y, i);
        if (found.weight == 0)
            continue;
        evidence[WH_SHARED_AREA] += found.weight;
        evidence[WH_FLOW_FIT] += found.weight * bell(found.flow_sine, FLOW_FIT_SINE);
        evidence[WH_FLOW_CLASH] += found.weight * (1 - bell(found.flow_sine, FLOW_CLASH_SINE));
        evidence[WH_PERIOD_FIT] += found.weight * bell(found.period_gap, PERIOD_SPREAD);
        in_step += found.weight * lattice->cosines[found.phase_gap];
        weigh_links(lattice, readings, i, evidence);
    }
    evidence[WH_PHASE_FIT] = wh_maxf(in_step, -REVERSED_SHARE * in_step);
    free(landed_x);
    return true;
}
