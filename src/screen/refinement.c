/* The constants were fitted on the training people. */
#include "screen/refinement.h"

#include "index/sketcher.h"

enum {
    MAX_NEAR = 256, /* real ridges leave no room for more minutiae within reach */
};

static const float REACH = 280; /* pixels from the anchor, beyond which skin bends too freely */

/* The errors at which a pair is worth nothing. Under the rigid alignment that of position grows
 * with the distance from the anchor. */
static const float RIGID_PIXELS = 12, RIGID_GROWTH = 0.14f;
static const float FITTED_PIXELS = 17, FITTED_GROWTH = 0.015f;
static const float TOLERATED_ANGLE = 34;

/* A perfect pair weighs this, times the sum of its likeness and the bias. */
static const float WEIGHT_PER_LIKENESS = 0.013f, LIKENESS_BIAS = 50;

/* What holds the fit to the rigid alignment, as weight times a squared distance. */
static const float SHIFT_PRIOR = 0.1f, TURN_PRIOR = 6000, STRETCH_PRIOR = 30000;

/* Embeddings give log odds. Favourable ones count, in full for all but the least close pairs. */
static const float LIKENESS_PER_NAT = 4, FULL_CLOSENESS = 0.33f;

typedef struct terms {
    float constant, per_weight, per_nat, per_shown_minutia, per_squared_strain, per_vote;
    /* A small print also gains fewer pairs by chance. */
    float per_allowance;
} terms;

static const terms TERMS[WH_SCREEN_BASES] = {
    [WH_BY_SKETCHES] = {0, 21, 0, -3, -150, 0.8f, 0.8f},
    [WH_BY_CODES] = {100, 8, 12, -3, 0, 0.5f, 0},
};

/* A minutia of the print under the rigid alignment, counted from the anchor. */
typedef struct aligned {
    wh_point at;
    uint8_t angle;
    uint16_t number;
} aligned;

typedef struct aligned_print {
    const wh_refined_print *source;
    wh_point anchor; /* on the grid */
    int count;
    aligned minutiae[MAX_NEAR];
} aligned_print;

static wh_point position_of(uint32_t place)
{
    return (wh_point){(float)((place >> WH_PLACE_X_SHIFT) * WH_PLACE_UNIT),
                      (float)((place >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) * WH_PLACE_UNIT)};
}

static void align(const wh_lane_grid *grid, const wh_refined_print *print, wh_anchor anchor,
                  aligned_print *found)
{
    const uint32_t *places = print->sketches.places + print->sketches.first[0];
    const int size = (int)(print->sketches.first[1] - print->sketches.first[0]);
    const int turn = (uint8_t)places[anchor.partner] - grid->angles[anchor.lane];
    const wh_frame frame = wh_frame_at(position_of(places[anchor.partner]), turn);
    const wh_point from = grid->positions[anchor.lane];
    int count = 0;
    for (int i = 0; i < size && count < MAX_NEAR; i++) {
        const uint32_t place = print->minutiae ? wh_place_of(&print->minutiae[i]) : places[i];
        const wh_point at = wh_frame_enter(&frame, position_of(place));
        found->minutiae[count] = (aligned){at, (uint8_t)((uint8_t)place - turn), (uint16_t)i};
        count += wh_is_on_grid(grid, (wh_point){from.x + at.x, from.y + at.y}) &
                 (wh_square(at.x) + wh_square(at.y) < wh_square(REACH));
    }
    found->source = print;
    found->anchor = from;
    found->count = count;
}

/* Moves a point by shift + even z + odd z', where z is its offset from the middle as a complex
 * number, and z' the conjugate. `even` scales and turns; `odd` stretches and shears. */
typedef struct correction {
    wh_point middle, shift, even, odd;
} correction;

static wh_point add_product(wh_point sum, wh_point a, wh_point b)
{
    return (wh_point){sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x};
}

static wh_point conjugate(wh_point z)
{
    return (wh_point){z.x, -z.y};
}

/* Sums over the pairs, by weight, of positions z and errors e. */
typedef struct moments {
    float weight, squares;
    wh_point position, error, even, odd; /* z, e, e z' and e z */
    float nats, pairs;                   /* by codes; these are not weighted */
    int shown; /* the print's minutiae that the probe should have shown, times UINT8_MAX */
} moments;

static void add_pair(moments *sums, float weight, wh_point at, wh_point error)
{
    const wh_point scale = {weight, 0};
    const wh_point weighted = {weight * error.x, weight * error.y};
    sums->weight += weight;
    sums->squares += weight * (wh_square(at.x) + wh_square(at.y));
    sums->position = add_product(sums->position, scale, at);
    sums->error = add_product(sums->error, scale, error);
    sums->even = add_product(sums->even, weighted, conjugate(at));
    sums->odd = add_product(sums->odd, weighted, at);
}

static float pair_likeness(const wh_lane_grid *grid, int lane, const wh_refined_print *print,
                           size_t number, float closeness, moments *sums)
{
    if (grid->panel->basis == WH_BY_SKETCHES)
        return wh_sketch_likeness(grid->panel, lane,
                                  &print->sketches.sketches[print->sketches.first[0] + number]);
    wh_embedding embedding;
    int32_t agreement;
    memcpy(&embedding, print->embeddings + number * sizeof embedding, sizeof embedding);
    grid->probe->kernels.agreement(&grid->probe->features->embeddings[grid->panel->numbers[lane]],
                                   &embedding, &(uint16_t){0}, 1, &agreement);
    const float nats = wh_embedding_odds(agreement), share = wh_minf(closeness / FULL_CLOSENESS, 1);
    sums->nats += share * wh_maxf(nats, 0);
    sums->pairs += share;
    return wh_maxf(LIKENESS_PER_NAT * nats, -LIKENESS_BIAS);
}

static moments pair_up(const wh_lane_grid *grid, const aligned_print *print, const correction *fit,
                       float pixels, float growth)
{
    const int turn = wh_angle_from_radians(-fit->even.y);
    moments sums = {0};
    for (const aligned *each = print->minutiae; each < print->minutiae + print->count; each++) {
        const wh_point rigid = {print->anchor.x + each->at.x, print->anchor.y + each->at.y};
        const wh_point z = {each->at.x - fit->middle.x, each->at.y - fit->middle.y};
        const wh_point shifted = {rigid.x + fit->shift.x, rigid.y + fit->shift.y};
        const wh_point at = add_product(add_product(shifted, fit->even, z), fit->odd, conjugate(z));
        if (!wh_is_on_grid(grid, at))
            continue;
        const wh_grid_cell *cell =
            &grid->cells[(int)at.y / WH_GRID_CELL * grid->columns + (int)at.x / WH_GRID_CELL];
        const uint8_t angle = (uint8_t)(each->angle + turn);
        const int lane = cell->nearest[angle / WH_GRID_ANGLE];
        sums.shown += cell->shown;
        if (lane == WH_NO_LANE)
            continue;
        const wh_point partner = grid->positions[lane];
        const float tolerance =
            wh_square(pixels) + wh_square(growth) * (wh_square(z.x) + wh_square(z.y));
        const float closeness =
            1 - wh_distance_squared(at, partner) / tolerance -
            wh_square((float)wh_angle_gap(angle, grid->angles[lane]) / TOLERATED_ANGLE);
        if (closeness <= 0)
            continue;
        const float likeness = LIKENESS_BIAS + pair_likeness(grid, lane, print->source,
                                                             each->number, closeness, &sums);
        add_pair(&sums, closeness * grid->trust[lane] * likeness * WEIGHT_PER_LIKENESS, each->at,
                 (wh_point){partner.x - rigid.x, partner.y - rigid.y});
    }
    return sums;
}

/* Least squares, as if the pairs spread evenly round their middle. */
static correction solve(const moments *sums)
{
    const float weight = sums->weight + SHIFT_PRIOR;
    const wh_point middle = {sums->position.x / weight, sums->position.y / weight};
    const wh_point back = {-middle.x, -middle.y};
    const float spread = sums->squares - middle.x * sums->position.x - middle.y * sums->position.y;
    const wh_point even = add_product(sums->even, sums->error, conjugate(back));
    const wh_point odd = add_product(sums->odd, sums->error, back);
    return (correction){
        .middle = middle,
        .shift = {sums->error.x / weight, sums->error.y / weight},
        .even = {even.x / (spread + STRETCH_PRIOR), even.y / (spread + TURN_PRIOR)},
        .odd = {odd.x / (spread + STRETCH_PRIOR), odd.y / (spread + STRETCH_PRIOR)},
    };
}

int wh_refine_print(const wh_lane_grid *grid, const wh_refined_print *print, wh_anchor anchor)
{
    aligned_print near;
    align(grid, print, anchor, &near);
    const moments rigid = pair_up(grid, &near, &(correction){0}, RIGID_PIXELS, RIGID_GROWTH);
    const correction fit = solve(&rigid);
    const moments fitted = pair_up(grid, &near, &fit, FITTED_PIXELS, FITTED_GROWTH);

    const size_t size = wh_min_size(print->sketches.first[1] - print->sketches.first[0], WH_WINDOW);
    const float strain = wh_square(fit.even.x) + wh_square(fit.odd.x) + wh_square(fit.odd.y);
    /* Neighbours' embeddings show much the same skin, so their odds do not add up in full. */
    const float nats = fitted.nats / sqrtf(fitted.pairs + 1);
    const terms *of = &TERMS[grid->panel->basis];
    const float score = of->constant + of->per_weight * fitted.weight + of->per_nat * nats +
                        of->per_shown_minutia * (float)fitted.shown / UINT8_MAX +
                        of->per_squared_strain * strain + of->per_vote * (float)anchor.votes +
                        of->per_allowance * (float)grid->panel->geometry.allowances[size];
    return wh_round(wh_clampf(score, 0, WH_MAX_PANEL_SCORE));
}
