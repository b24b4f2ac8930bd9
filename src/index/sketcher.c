#include "index/sketcher.h"

#include "template/quality.h"

enum {
    NUMBER_BITS = 14, /* a key for sorting ends in the minutia's number */
    NUMBER_MASK = (1 << NUMBER_BITS) - 1,
    MAX_NEAR = 128, /* real ridges leave no room for more neighbours */
    BLOCK = 8,      /* keys ranked at once */
};
_Static_assert(WHORL_MAX_MINUTIAE <= 1 << NUMBER_BITS, "a key has room for any number");

/* A wholly doubtful neighbour gives way to a sure one that is this much farther, in quadrature. */
static const float DOUBT_PIXELS = 155;

/* Rings of spots that widen outward, as the error in a neighbour's position does. */
typedef struct ring {
    float inner, outer;
    int first_spot, spots;
} ring;

static const ring RINGS[] = {
    {0, 18, 0, 5},
    {18, 32, 5, 11},
    {32, 46, 16, 17},
    {46, 62, 33, 21},
    {62, 80, 54, 25},
    {80, 101, 79, 29},
    {101, WH_SKETCH_RADIUS, 108, 31},
};
static const ring *const LAST_RING = &RINGS[WH_COUNT(RINGS) - 1];

wh_point wh_sketch_spot_centre(int spot)
{
    const ring *within = LAST_RING;
    while (spot < within->first_spot)
        within--;
    const float radius = (within->inner + within->outer) / 2;
    const float radians = 2 * WH_PI * (float)(spot - within->first_spot) / (float)within->spots;
    return (wh_point){radius * cosf(radians), -radius * sinf(radians)};
}

/* The direction of a step, in turns from -1/2 to 1/2: good to a quarter of a degree, and unlike
 * atan2f the same in every C library. */
static float turns_of(float x, float y)
{
    const float slope = wh_minf(fabsf(x), fabsf(y)) / wh_maxf(wh_maxf(fabsf(x), fabsf(y)), 1);
    const float octant = slope * (0.125f + 0.04345f * (1 - slope));
    const float quadrant = fabsf(y) > fabsf(x) ? 0.25f - octant : octant;
    return copysignf(x < 0 ? 0.5f - quadrant : quadrant, y);
}

/* Which of `parts` equal parts of a turn an angle is nearest to. */
static int part_of_turn(uint8_t angle, int parts)
{
    const int part = (angle * parts + WH_HALF_TURN) / WH_TURN;
    return part == parts ? 0 : part;
}

static int cell_of(const wh_minutia *centre, const wh_minutia *neighbour, int bearing)
{
    const float distance = wh_distance_squared(wh_position(centre), wh_position(neighbour));
    const ring *within = RINGS;
    for (const ring *inner = RINGS; inner < LAST_RING; inner++)
        within += distance >= wh_square(inner->outer);
    const int spot = within->first_spot + part_of_turn(bearing - centre->angle, within->spots);
    return spot * WH_SKETCH_DIRECTIONS +
           part_of_turn(neighbour->angle - centre->angle, WH_SKETCH_DIRECTIONS);
}

/* The minutiae that may be neighbours, top down. */
typedef struct field {
    int count;
    float x[WHORL_MAX_MINUTIAE], y[WHORL_MAX_MINUTIAE];
    float handicap[WHORL_MAX_MINUTIAE]; /* added to a squared distance */
    const wh_minutia *minutiae[WHORL_MAX_MINUTIAE];
} field;

/* Picks the nearest and surest of members `from` to `to`, and returns how many. */
static int pick_neighbours(const field *all, int from, int to, wh_point centre,
                           int picked[WH_SKETCH_NEIGHBOURS])
{
    int32_t keys[WHORL_MAX_MINUTIAE + BLOCK];
    for (int i = from; i < to; i++) {
        const float distance = wh_distance_squared((wh_point){all->x[i], all->y[i]}, centre);
        const int32_t key = (int32_t)wh_minf(distance + all->handicap[i], UINT16_MAX);
        const bool within = (distance > 0) & (distance <= wh_square(WH_SKETCH_RADIUS));
        keys[i] = within ? key << NUMBER_BITS | i : INT32_MAX;
    }
    /* Branches here would be coin tosses, so each key's rank is counted instead. */
    int count = 0;
    for (int i = from; i < to; i++) {
        const int32_t key = keys[i];
        keys[count] = key;
        count += key != INT32_MAX;
    }
    count = wh_min(count, MAX_NEAR);
    for (int i = count; i < count + BLOCK; i++)
        keys[i] = INT32_MAX;
    int by_rank[MAX_NEAR + BLOCK];
    for (int first = 0; first < count; first += BLOCK) {
        int ranks[BLOCK] = {0};
        for (int other = 0; other < count; other++) {
#pragma omp simd
            for (int i = 0; i < BLOCK; i++)
                ranks[i] += keys[other] < keys[first + i];
        }
        for (int i = 0; i < BLOCK; i++)
            by_rank[ranks[i]] = keys[first + i] & NUMBER_MASK;
    }
    for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k++)
        picked[k] = k < count ? by_rank[k] : 0;
    return wh_min(count, WH_SKETCH_NEIGHBOURS);
}

static wh_sketch sketch_of(const field *all, int from, int to, const wh_minutia *centre)
{
    const wh_point at = wh_position(centre);
    int picked[WH_SKETCH_NEIGHBOURS];
    const int count = pick_neighbours(all, from, to, at, picked);
    int bearings[WH_SKETCH_NEIGHBOURS];
#pragma omp simd
    for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k++)
        bearings[k] = (int)(WH_TURN * turns_of(all->x[picked[k]] - at.x, at.y - all->y[picked[k]]) +
                            (WH_TURN + 0.5f));
    wh_sketch sketch;
    for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k++)
        sketch.cells[k] =
            WH_SKETCH_STRIDE * (k < count ? cell_of(centre, all->minutiae[picked[k]], bearings[k])
                                          : WH_SKETCH_NO_CELL);
    return sketch;
}

static int compare_keys(const void *first, const void *second)
{
    return *(const int32_t *)first - *(const int32_t *)second;
}

static void gather_top_down(const whorl_template *features, field *all)
{
    int32_t order[WHORL_MAX_MINUTIAE];
    all->count = features->minutia_count;
    for (int i = 0; i < all->count; i++)
        order[i] = features->minutiae[i].y << NUMBER_BITS | i;
    qsort(order, (size_t)all->count, sizeof *order, compare_keys);
    for (int i = 0; i < all->count; i++) {
        const wh_minutia *minutia = &features->minutiae[order[i] & NUMBER_MASK];
        all->minutiae[i] = minutia;
        all->x[i] = minutia->x;
        all->y[i] = minutia->y;
        all->handicap[i] = wh_square(DOUBT_PIXELS * (1 - wh_confidence(minutia)));
    }
}

wh_code wh_code_of(const wh_embedding *embedding)
{
    _Static_assert((int)WH_CODE_CELLS == WH_EMBEDDING_CELLS, "a code has a byte of each cell");
    wh_code code;
    for (int cell = 0; cell < WH_CODE_CELLS; cell++)
        code.cells[cell] = embedding->bits[cell][0];
    return code;
}

bool wh_sketch_print(const whorl_template *features, uint32_t *places, wh_sketch *sketches,
                     wh_code *codes)
{
    field *all = malloc(sizeof *all);
    if (!all)
        return false;
    gather_top_down(features, all);
    for (int i = 0, from = 0, to = 0; i < all->count; i++) {
        const wh_minutia *minutia = all->minutiae[i];
        while (from < i && all->y[from] < all->y[i] - WH_SKETCH_RADIUS)
            from++;
        while (to < all->count && all->y[to] <= all->y[i] + WH_SKETCH_RADIUS)
            to++;
        places[i] = wh_place_of(minutia);
        sketches[i] = sketch_of(all, from, to, minutia);
        if (features->embeddings)
            codes[i] = wh_code_of(&features->embeddings[minutia - features->minutiae]);
    }
    free(all);
    return true;
}
