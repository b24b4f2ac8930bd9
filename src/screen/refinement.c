/* The constants were fitted on the training people. */
#include "screen/refinement.h"

#include "base/vectorised.h"
#include "index/sketcher.h"

enum {
    MAX_NEAR = 256, /* real ridges leave no room for more minutiae within reach */
    RUN = 128,      /* minutiae that are aligned at once */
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

/* Whether a minutia is near, or pairs, is a coin toss. So the loops here write each one down, and
 * count it only if it does. */

/* The print's minutiae near the anchor under the rigid alignment, counted from there. */
typedef struct aligned_print {
    const wh_refined_print *source;
    wh_point anchor; /* on the grid */
    int count;
    float x[MAX_NEAR], y[MAX_NEAR];
    uint8_t angles[MAX_NEAR];
    uint16_t numbers[MAX_NEAR];
} aligned_print;

static wh_point position_of(uint32_t place)
{
    return (wh_point){(float)((int)(place >> WH_PLACE_X_SHIFT) * WH_PLACE_UNIT),
                      (float)((int)(place >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) * WH_PLACE_UNIT)};
}

/* Of `count` places, the first of which has that number. */
static void add_near(const wh_lane_grid *grid, wh_frame frame, int turn, const uint32_t *places,
                     int first, int count, aligned_print *found)
{
    float x[RUN], y[RUN];
    int near[RUN];
    const wh_point from = found->anchor;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const wh_point offset = position_of(places[i]);
        const float dx = offset.x - frame.origin.x, dy = offset.y - frame.origin.y;
        x[i] = dx * frame.cos - dy * frame.sin;
        y[i] = dx * frame.sin + dy * frame.cos;
        near[i] = wh_is_on_grid(grid, from.x + x[i], from.y + y[i]) &
                  (wh_square(x[i]) + wh_square(y[i]) < wh_square(REACH));
    }
    int next = found->count;
    for (int i = 0; i < count && next < MAX_NEAR; i++) {
        found->x[next] = x[i];
        found->y[next] = y[i];
        found->angles[next] = (uint8_t)(places[i] - (uint32_t)turn);
        found->numbers[next] = (uint16_t)(first + i);
        next += near[i];
    }
    found->count = next;
}

static void align(const wh_lane_grid *grid, const wh_refined_print *print, wh_anchor anchor,
                  aligned_print *found)
{
    const uint32_t *places = print->sketches.places + print->sketches.first[0];
    const int size = (int)(print->sketches.first[1] - print->sketches.first[0]);
    const int turn = (uint8_t)places[anchor.partner] - grid->angles[anchor.lane];
    const wh_frame frame = wh_frame_at(position_of(places[anchor.partner]), turn);
    found->source = print;
    found->anchor = grid->positions[anchor.lane];
    found->count = 0;
    for (int first = 0; first < size; first += RUN) {
        const int count = wh_min(size - first, RUN);
        uint32_t in_template[RUN];
        for (int i = 0; print->minutiae && i < count; i++)
            in_template[i] = wh_place_of(&print->minutiae[first + i]);
        add_near(grid, frame, turn, print->minutiae ? in_template : places + first, first, count,
                 found);
    }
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

/* Where the fit puts each minutia, and how far from there its partner may lie. */
typedef struct moved_print {
    float x[MAX_NEAR], y[MAX_NEAR], squared_tolerance[MAX_NEAR];
    int cells[MAX_NEAR]; /* negative off the grid */
} moved_print;

static void move(const wh_lane_grid *grid, const aligned_print *print, correction fit, float pixels,
                 float growth, moved_print *moved)
{
#pragma omp simd
    for (int i = 0; i < print->count; i++) {
        const float zx = print->x[i] - fit.middle.x, zy = print->y[i] - fit.middle.y;
        const float x = print->anchor.x + print->x[i] + fit.shift.x + fit.even.x * zx -
                        fit.even.y * zy + fit.odd.x * zx + fit.odd.y * zy;
        const float y = print->anchor.y + print->y[i] + fit.shift.y + fit.even.x * zy +
                        fit.even.y * zx - fit.odd.x * zy + fit.odd.y * zx;
        const int cell = (int)y / WH_GRID_CELL * grid->columns + (int)x / WH_GRID_CELL;
        moved->x[i] = x;
        moved->y[i] = y;
        moved->cells[i] = cell | -!wh_is_on_grid(grid, x, y);
        moved->squared_tolerance[i] =
            wh_square(pixels) + wh_square(growth) * (wh_square(zx) + wh_square(zy));
    }
}

typedef struct pair {
    uint8_t minutia, lane;
    float closeness;
} pair;

static moments pair_up(const wh_lane_grid *grid, const aligned_print *print, correction fit,
                       float pixels, float growth)
{
    moved_print moved;
    move(grid, print, fit, pixels, growth, &moved);
    const int turn = wh_angle_from_radians(-fit.even.y);
    pair pairs[MAX_NEAR];
    int named = 0, close = 0, shown = 0;
    for (int i = 0; i < print->count; i++) {
        const int on_grid = moved.cells[i] >= 0;
        const wh_grid_cell *cell = &grid->cells[moved.cells[i] * on_grid];
        const uint8_t lane = cell->nearest[(uint8_t)(print->angles[i] + turn) / WH_GRID_ANGLE];
        pairs[named].minutia = (uint8_t)i;
        pairs[named].lane = lane;
        named += on_grid & (lane != WH_NO_LANE);
        shown += on_grid * cell->shown;
    }
    for (int k = 0; k < named; k++) {
        const uint8_t i = pairs[k].minutia, lane = pairs[k].lane;
        const float error =
            wh_distance_squared((wh_point){moved.x[i], moved.y[i]}, grid->positions[lane]);
        const float gap = (float)wh_angle_gap(print->angles[i] + turn, grid->angles[lane]);
        const float closeness =
            1 - error / moved.squared_tolerance[i] - wh_square(gap / TOLERATED_ANGLE);
        pairs[close] = (pair){i, lane, closeness};
        close += closeness > 0;
    }

    moments sums = {.shown = shown};
    for (const pair *each = pairs; each < pairs + close; each++) {
        const wh_point at = {print->x[each->minutia], print->y[each->minutia]};
        const wh_point partner = grid->positions[each->lane];
        const float likeness =
            LIKENESS_BIAS + pair_likeness(grid, each->lane, print->source,
                                          print->numbers[each->minutia], each->closeness, &sums);
        add_pair(
            &sums, each->closeness * grid->trust[each->lane] * likeness * WEIGHT_PER_LIKENESS, at,
            (wh_point){partner.x - (print->anchor.x + at.x), partner.y - (print->anchor.y + at.y)});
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

WH_VECTORISED static int refine(const wh_lane_grid *grid, const wh_refined_print *print,
                                wh_anchor anchor)
{
    aligned_print near;
    align(grid, print, anchor, &near);
    const moments rigid = pair_up(grid, &near, (correction){0}, RIGID_PIXELS, RIGID_GROWTH);
    const correction fit = solve(&rigid);
    const moments fitted = pair_up(grid, &near, fit, FITTED_PIXELS, FITTED_GROWTH);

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

int wh_refine_print(const wh_lane_grid *grid, const wh_refined_print *print, wh_anchor anchor)
{
    return refine(grid, print, anchor);
}
