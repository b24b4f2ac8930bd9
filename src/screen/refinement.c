/* The constants were fitted on the training people. */
#include "screen/refinement.h"

enum {
    MAX_NEAR = 256, /* real ridges leave no room for more minutiae on the grid */
};

/* The errors at which a pair is worth nothing. Under the rigid alignment that of position grows
 * with the distance from the anchor. */
static const float RIGID_PIXELS = 12, RIGID_GROWTH = 0.14f;
static const float FITTED_PIXELS = 17, FITTED_GROWTH = 0.015f;
static const float TOLERATED_ANGLE = 34;

/* A perfect pair weighs this, times its likeness and the bias. */
static const float WEIGHT_PER_LIKENESS = 0.013f, LIKENESS_BIAS = 50;

/* What holds the fit to the rigid alignment, as weight times a squared distance. */
static const float SHIFT_PRIOR = 0.1f, TURN_PRIOR = 6000, STRETCH_PRIOR = 30000;

/* The terms of the score. */
static const float PER_WEIGHT = 21, PER_SHOWN_MINUTIA = -3, PER_SQUARED_STRAIN = -150;
static const float PER_VOTE = 0.8f;

/* A minutia of the print under the rigid alignment, counted from the anchor. */
typedef struct aligned {
    wh_point at;
    uint8_t angle;
    const wh_sketch *sketch;
} aligned;

typedef struct aligned_print {
    wh_point anchor; /* on the grid */
    int count;
    aligned minutiae[MAX_NEAR];
} aligned_print;

static bool is_on_grid(wh_point at)
{
    return (at.x >= 0) & (at.x < WH_GRID_PIXELS) & (at.y >= 0) & (at.y < WH_GRID_PIXELS);
}

static wh_point position_of(uint32_t place)
{
    return (wh_point){(float)((place >> WH_PLACE_X_SHIFT) * WH_PLACE_UNIT),
                      (float)((place >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) * WH_PLACE_UNIT)};
}

static void align(const wh_lane_grid *grid, const wh_sketches *prints, size_t print,
                  wh_anchor anchor, aligned_print *found)
{
    const uint32_t origin = prints->places[prints->first[print] + anchor.partner];
    const int turn = (uint8_t)origin - grid->angles[anchor.lane];
    const wh_frame frame = wh_frame_at(position_of(origin), turn);
    const wh_point from = found->anchor = grid->positions[anchor.lane];
    int count = 0;
    for (size_t i = prints->first[print]; i < prints->first[print + 1] && count < MAX_NEAR; i++) {
        const wh_point at = wh_frame_enter(&frame, position_of(prints->places[i]));
        found->minutiae[count] =
            (aligned){at, (uint8_t)((uint8_t)prints->places[i] - turn), &prints->sketches[i]};
        count += is_on_grid((wh_point){from.x + at.x, from.y + at.y});
    }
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
    int shown;                           /* over all the minutiae */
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
        if (!is_on_grid(at))
            continue;
        const int column = (int)at.x / WH_GRID_CELL, row = (int)at.y / WH_GRID_CELL;
        const uint8_t angle = (uint8_t)(each->angle + turn);
        const int lane = grid->nearest[row][column][angle / WH_GRID_ANGLE];
        sums.shown += grid->shown[row][column];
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
        const float likeness = LIKENESS_BIAS + wh_sketch_likeness(grid->panel, lane, each->sketch);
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

int wh_refine_print(wh_screen_kernels kernels, const wh_lane_grid *grid, const wh_sketches *prints,
                    size_t print)
{
    const wh_anchor anchor = wh_screen_print(kernels, grid->panel, prints, print);
    aligned_print near;
    align(grid, prints, print, anchor, &near);
    const moments rigid = pair_up(grid, &near, &(correction){0}, RIGID_PIXELS, RIGID_GROWTH);
    const correction fit = solve(&rigid);
    const moments fitted = pair_up(grid, &near, &fit, FITTED_PIXELS, FITTED_GROWTH);

    /* The allowance for a small print counts twice, since it gains fewer pairs by chance too. */
    const size_t size = wh_min_size(prints->first[print + 1] - prints->first[print], WH_WINDOW);
    const int votes = anchor.votes + grid->panel->geometry.allowances[size];
    const float strain = wh_square(fit.even.x) + wh_square(fit.odd.x) + wh_square(fit.odd.y);
    const float score = PER_WEIGHT * fitted.weight + PER_SQUARED_STRAIN * strain +
                        PER_SHOWN_MINUTIA * (float)fitted.shown / UINT8_MAX +
                        PER_VOTE * (float)votes;
    return wh_round(wh_clampf(score, 0, WH_MAX_PANEL_SCORE));
}
