/* A cell's weight is the log odds that a mate, rather than a non-mate, has a neighbour there. The
 * constants were fitted on the training people. */
#include "screen/lane_weights.h"

#include "index/sketcher.h"

enum {
    DIRECTIONS = WH_SKETCH_DIRECTIONS,
    MAX_NEAR = 128, /* real ridges leave no room for more */
};

static const float STEPS_PER_NAT = 5.6f;
static const float EVEN_WEIGHT = 5.9f;
static const float ABSENT_WEIGHT = 8; /* of a neighbour that the print lacks */
static const float DOUBT_DISCOUNT =
    0.2f; /* of all weights, if the lane's own minutia is doubtful */

/* Where the probe has no neighbour. */
static const float UNEXPLAINED_ODDS = 0.18f;
static const float OUTLINE_RAMP = 31;  /* pixels over which the probe's knowledge fades */
static const float CLEAR_QUALITY = 97; /* of a map cell that is wholly believed */

/* Around one of its neighbours. */
static const float PEAK_ODDS = 70;
static const float PEAK_CONFIDENCE_POWER = 0.75f;
static const float PEAK_RARITY_POWER = 0.72f;
static const float SPREAD_PIXELS = 5;
static const float SPREAD_GROWTH = 0.042f;
static const float SPREAD_ANGLE = 15;
static const float MAX_DEVIATIONS = 3.5f;

/* Any neighbour points along the ridges: a mate's along the probe's, and a non-mate's more or
 * less as the centre does. A focus is the concentration of a von Mises law on doubled angles. */
static const float FLOW_FOCUS = 4;
static const float MAP_TRUST = 0.7f;
static const float GUESS_TRUST = 0.5f; /* in a flow guessed from the minutiae */
static const float NON_MATE_FOCUS = 3;
static const float NON_MATE_HALVING = 45; /* pixels from the centre at which that focus halves */
static const float NON_MATE_FLOOR = 0.2f;

/* What is the same for every lane. */
typedef struct tables {
    wh_point spots[WH_SKETCH_SPOTS];
    float rarity[WH_SKETCH_SPOTS][DIRECTIONS]; /* of a direction among non-mates */
    float peak_gain[WH_SKETCH_SPOTS][DIRECTIONS];
    float along_flow[WH_TURN][DIRECTIONS]; /* by doubled flow, relative to the centre */
} tables;

typedef struct neighbour {
    wh_point at;
    wh_point flow;   /* its doubled direction, relative to the centre's */
    float sharpness; /* 1 / spread squared */
    float odds[DIRECTIONS];
} neighbour;

typedef struct surroundings {
    const wh_minutia *centre;
    neighbour near[MAX_NEAR];
    int count;
} surroundings;

/* What the probe knows of one spot. */
typedef struct knowledge {
    float complete; /* how sure it is that no minutia there was missed */
    float trust;    /* in the flow */
    uint8_t flow;
} knowledge;

static float direction_angle(int direction)
{
    return (float)direction * WH_TURN / DIRECTIONS;
}

/* The density of each direction, with a mean of 1. */
static void spread_about_flow(int flow, float focus, float density[DIRECTIONS])
{
    float sum = 0;
    for (int d = 0; d < DIRECTIONS; d++) {
        density[d] =
            expf(focus * cosf(2 * WH_PI / WH_TURN * (2 * direction_angle(d) - (float)flow)));
        sum += density[d];
    }
    for (int d = 0; d < DIRECTIONS; d++)
        density[d] *= DIRECTIONS / sum;
}

static void fill_tables(tables *known)
{
    for (int flow = 0; flow < WH_TURN; flow++)
        spread_about_flow(flow, FLOW_FOCUS, known->along_flow[flow]);
    for (int spot = 0; spot < WH_SKETCH_SPOTS; spot++) {
        const wh_point at = known->spots[spot] = wh_sketch_spot_centre(spot);
        float density[DIRECTIONS];
        spread_about_flow(0, NON_MATE_FOCUS / (1 + hypotf(at.x, at.y) / NON_MATE_HALVING), density);
        for (int d = 0; d < DIRECTIONS; d++) {
            known->rarity[spot][d] = (1 + NON_MATE_FLOOR) / (density[d] + NON_MATE_FLOOR);
            known->peak_gain[spot][d] = powf(known->rarity[spot][d], PEAK_RARITY_POWER);
        }
    }
}

static neighbour describe(const wh_minutia *centre, const wh_minutia *minutia, float distance)
{
    const int turn = wh_angle_turn(centre->angle, minutia->angle);
    const float spread = SPREAD_PIXELS + SPREAD_GROWTH * distance;
    const float peak =
        PEAK_ODDS * SPREAD_PIXELS / spread * powf(wh_confidence(minutia), PEAK_CONFIDENCE_POWER);
    neighbour near = {
        .at = wh_position(minutia),
        .flow = {wh_angle_cos(2 * turn), wh_angle_sin(2 * turn)},
        .sharpness = 1 / wh_square(spread),
    };
    for (int d = 0; d < DIRECTIONS; d++) {
        const float off = (float)wh_angle_gap(turn, wh_round(direction_angle(d)));
        near.odds[d] = peak * expf(-wh_square(off / SPREAD_ANGLE) / 2);
    }
    return near;
}

static void look_around(const wh_descriptors *descriptors, int number, surroundings *around)
{
    around->centre = &descriptors->minutiae[number];
    around->count = 0;
    for (int i = 0; i < descriptors->count && around->count < MAX_NEAR; i++) {
        const float distance = sqrtf(wh_distance_squared(wh_position(around->centre),
                                                         wh_position(&descriptors->minutiae[i])));
        if (i != number && distance <= WH_SKETCH_RADIUS + 2 * SPREAD_PIXELS)
            around->near[around->count++] =
                describe(around->centre, &descriptors->minutiae[i], distance);
    }
}

static uint8_t guess_flow(const surroundings *around, wh_point at)
{
    wh_point sum = {1 / wh_square(1 + wh_distance_squared(at, wh_position(around->centre))), 0};
    for (const neighbour *near = around->near; near < around->near + around->count; near++) {
        const float pull = 1 / wh_square(1 + wh_distance_squared(at, near->at));
        sum = (wh_point){sum.x + pull * near->flow.x, sum.y + pull * near->flow.y};
    }
    return wh_angle_of(sum.x, -sum.y);
}

static knowledge know_spot(const wh_descriptors *descriptors, const surroundings *around,
                           wh_point at)
{
    const float inside =
        wh_clampf(0.5f + wh_hull_depth(descriptors->hull, at) / OUTLINE_RAMP, 0, 1);
    if (!descriptors->features.map)
        return (knowledge){inside, GUESS_TRUST * inside, guess_flow(around, at)};
    const wh_map_cell *cell = wh_template_cell(&descriptors->features, (int)at.x, (int)at.y);
    if (!cell)
        return (knowledge){0};
    const float clarity = wh_minf((float)cell->quality / CLEAR_QUALITY, 1);
    return (knowledge){inside * clarity, MAP_TRUST * clarity,
                       (uint8_t)(cell->flow - 2 * around->centre->angle)};
}

static void add_peaks(const surroundings *around, wh_point at, const float gain[DIRECTIONS],
                      float odds[DIRECTIONS])
{
    for (const neighbour *near = around->near; near < around->near + around->count; near++) {
        const float off = wh_distance_squared(at, near->at) * near->sharpness;
        if (off > wh_square(MAX_DEVIATIONS))
            continue;
        const float height = expf(-off / 2);
        for (int d = 0; d < DIRECTIONS; d++)
            odds[d] += height * near->odds[d] * gain[d];
    }
}

static uint8_t weight_of(float steps)
{
    return (uint8_t)wh_clampf(steps + 0.5f, 0, WH_MAX_WEIGHT);
}

static void weigh_lane(const tables *known, const wh_descriptors *descriptors, int number, int lane,
                       wh_panel *panel)
{
    surroundings around;
    look_around(descriptors, number, &around);
    const wh_frame frame = wh_frame_of(around.centre);
    float odds[WH_SKETCH_NO_CELL];
    for (int spot = 0; spot < WH_SKETCH_SPOTS; spot++) {
        const wh_point at = wh_frame_leave(&frame, known->spots[spot]);
        const knowledge here = know_spot(descriptors, &around, at);
        const float unexplained = 1 - here.complete * (1 - UNEXPLAINED_ODDS);
        float *row = &odds[spot * DIRECTIONS];
        for (int d = 0; d < DIRECTIONS; d++) {
            const float flow_odds = known->along_flow[here.flow][d] * known->rarity[spot][d];
            row[d] = unexplained * (1 + here.trust * (flow_odds - 1));
        }
        add_peaks(&around, at, known->peak_gain[spot], row);
    }
    const float share = 1 - DOUBT_DISCOUNT * (1 - wh_confidence(around.centre));
    uint8_t weights[WH_SKETCH_CELLS];
    for (int cell = 0; cell < WH_SKETCH_NO_CELL; cell++)
        weights[cell] = weight_of(share * (EVEN_WEIGHT + STEPS_PER_NAT * wh_log(odds[cell])));
    weights[WH_SKETCH_NO_CELL] = weight_of(share * ABSENT_WEIGHT);
    for (int cell = 0; cell < WH_SKETCH_CELLS; cell++)
        panel->weights[cell][lane] = weights[cell];
}

void wh_weigh_sketches(const wh_descriptors *descriptors, wh_panel *panel)
{
    tables known;
    fill_tables(&known);
    for (int lane = 0; lane < panel->lane_count; lane++)
        weigh_lane(&known, descriptors, panel->numbers[lane], lane, panel);
}
