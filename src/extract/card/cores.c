/* A core is a peak in the response to two symmetry filters: one for ridges that
 * nest like parabolas, and one for circles. */
#include "extract/card/cores.h"

#include <complex.h>
#include <stdlib.h>

#include "base/vectorised.h"

enum {
    REACH = 12,
    STEP = 2,
    LANES = 16,       /* neighbouring places, whose responses are summed together */
    LEAST_PITCH = 24, /* between two fingers' cores */
};

static const float CLEAR_STRENGTH = 0.65F;
static const float LEAST_STRENGTH = 0.33F;
static const float TILT_COSINE = 0.8F; /* a finger that leans no further loses nothing */
static const float LEAST_COVER = 0.4F;

typedef struct filter {
    float complex turns[2 * REACH + 1][2 * REACH + 1]; /* the unit vector to a cell, conjugated */
    float cells;
} filter;

static filter make_filter(void)
{
    filter made = {0};
    for (int dy = -REACH; dy <= REACH; dy++) {
        for (int dx = -REACH; dx <= REACH; dx++) {
            const float radius = hypotf((float)dx, (float)dy);
            if (radius > 1 && radius <= REACH) {
                made.turns[dy + REACH][dx + REACH] = ((float)dx - (float)dy * I) / radius;
                made.cells++;
            }
        }
    }
    return made;
}

/* One row of the field under a run of places: lane i's cell at dx is
 * [(dx + REACH) % STEP][i + (dx + REACH) / STEP]. It is all zero off the skin. */
typedef struct field_row {
    float skin[STEP][LANES + REACH], cos[STEP][LANES + REACH], sin[STEP][LANES + REACH];
} field_row;

/* Over the skin round each place. The complex ones have their real parts first. */
typedef struct moments {
    float cover[LANES];
    float flow[2][LANES], first[2][LANES], second[2][LANES];
    float shape_first[2][LANES], shape_second[2][LANES];
} moments;

static void read_row(const wh_field *field, int x, int y, field_row *row)
{
    *row = (field_row){0};
    const int left = x - REACH, end = wh_min(left + STEP * (LANES + REACH), field->skin.width);
    for (int column = wh_max(left, 0); column < end; column++) {
        const unsigned at = (unsigned)(column - left);
        row->skin[at % STEP][at / STEP] = wh_plane_row(&field->skin, y)[column];
        row->cos[at % STEP][at / STEP] = wh_plane_row(&field->flow_cos, y)[column];
        row->sin[at % STEP][at / STEP] = wh_plane_row(&field->flow_sin, y)[column];
    }
}

static inline void add_cells(const field_row *row, int column, float complex turn,
                             moments *restrict sums)
{
    const float c = crealf(turn), s = cimagf(turn);
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        const float skin = row->skin[column % STEP][i + column / STEP];
        const float real = row->cos[column % STEP][i + column / STEP];
        const float imaginary = row->sin[column % STEP][i + column / STEP];
        const float turned[] = {real * c - imaginary * s, real * s + imaginary * c};
        sums->cover[i] += skin;
        sums->flow[0][i] += real;
        sums->flow[1][i] += imaginary;
        sums->first[0][i] += turned[0];
        sums->first[1][i] += turned[1];
        sums->second[0][i] += turned[0] * c - turned[1] * s;
        sums->second[1][i] += turned[0] * s + turned[1] * c;
        sums->shape_first[0][i] += skin * c;
        sums->shape_first[1][i] += skin * s;
        sums->shape_second[0][i] += skin * (c * c - s * s);
        sums->shape_second[1][i] += skin * (c * s + s * c);
    }
}

/* For the run of places at row y of `count`. */
WH_VECTORISED static void sum_moments(const field_row *rows, int count, const filter *with, int y,
                                      moments *result)
{
    moments sums = {0};
    for (int row = wh_max(y - REACH, 0); row <= wh_min(y + REACH, count - 1); row++)
        for (int column = 0; column <= 2 * REACH; column++)
            if (with->turns[row - y + REACH][column] != 0)
                add_cells(&rows[row], column, with->turns[row - y + REACH][column], &sums);
    *result = sums;
}

/* What the two filters give at a place. */
struct wh_bend {
    float complex nested; /* points to the base */
    float round;
};

/* The mean flow is taken out, or the edge of a patch of straight ridges would respond. */
static struct wh_bend respond(const moments *sums, int lane, const filter *with)
{
    const float cover = sums->cover[lane];
    const float complex flow = sums->flow[0][lane] + sums->flow[1][lane] * I;
    const float complex first = sums->first[0][lane] + sums->first[1][lane] * I;
    const float complex second = sums->second[0][lane] + sums->second[1][lane] * I;
    const float complex shape_first = sums->shape_first[0][lane] + sums->shape_first[1][lane] * I;
    const float complex shape_second =
        sums->shape_second[0][lane] + sums->shape_second[1][lane] * I;
    if (cover < LEAST_COVER * with->cells)
        return (struct wh_bend){0};
    return (struct wh_bend){first - flow / cover * shape_first,
                            wh_maxf(-crealf(second - flow / cover * shape_second), 0)};
}

whorl_status wh_measure_bends(const wh_field *field, wh_bends *bends, whorl_error *error)
{
    const filter with = make_filter();
    const int width = (field->skin.width + STEP - 1) / STEP;
    const int height = (field->skin.height + STEP - 1) / STEP;
    *bends = (wh_bends){width, height, with.cells,
                        malloc((size_t)width * (size_t)height * sizeof *bends->places)};
    field_row *rows = malloc((size_t)field->skin.height * sizeof *rows);
    const whorl_status status = bends->places && rows ? WHORL_OK : wh_fail_memory(error);
    for (int left = 0; status == WHORL_OK && left < width; left += LANES) {
        for (int row = 0; row < field->skin.height; row++)
            read_row(field, left * STEP, row, &rows[row]);
        for (int y = 0; y < height; y++) {
            moments sums;
            sum_moments(rows, field->skin.height, &with, y * STEP, &sums);
            for (int x = left; x < wh_min(left + LANES, width); x++)
                bends->places[y * width + x] = respond(&sums, x - left, &with);
        }
    }
    free(rows);
    return status;
}

void wh_bends_free(wh_bends *bends)
{
    free(bends->places);
}

/* `direction` is that of the fingers, or 0 for any. */
static float strength_of(struct wh_bend bend, float complex direction)
{
    const float along = direction == 0 ? INFINITY : crealf(bend.nested * conjf(direction));
    return hypotf(wh_clampf(along / TILT_COSINE, 0, cabsf(bend.nested)), bend.round);
}

static bool is_peak(const wh_plane *strengths, int x, int y)
{
    const int reach = LEAST_PITCH / STEP / 2;
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            if (wh_plane_at(strengths, x + dx, y + dy) > wh_plane_at(strengths, x, y))
                return false;
    return true;
}

static void clear_around(wh_plane *peaks, int x, int y)
{
    const int reach = LEAST_PITCH / STEP;
    for (int row = wh_max(y - reach, 0); row <= wh_min(y + reach, peaks->height - 1); row++)
        for (int column = wh_max(x - reach, 0); column <= wh_min(x + reach, peaks->width - 1);
             column++)
            if (hypot(column - x, row - y) < reach)
                wh_plane_row(peaks, row)[column] = 0;
}

static whorl_status collect(wh_plane *peaks, wh_cores *cores, whorl_error *error)
{
    for (;;) {
        int best = 0;
        for (int i = 1; i < peaks->width * peaks->height; i++)
            best = peaks->values[i] > peaks->values[best] ? i : best;
        if (peaks->values[best] == 0)
            return WHORL_OK;
        if (cores->count == WH_MAX_CORES)
            return wh_fail(error, WHORL_ERR_LIMIT, "it shows more than %d fingers", WH_MAX_CORES);
        const int x = best % peaks->width, y = best / peaks->width;
        cores->items[cores->count++] =
            (wh_core){.at = {x * STEP + 0.5, y * STEP + 0.5}, .strength = peaks->values[best]};
        clear_around(peaks, x, y);
    }
}

/* The strongest first. */
static whorl_status find(const wh_bends *bends, float complex direction, float least,
                         wh_cores *cores, whorl_error *error)
{
    cores->count = 0;
    wh_plane strengths, peaks = {0};
    whorl_status status = wh_plane_new(bends->width, bends->height, &strengths, error);
    if (status == WHORL_OK)
        status = wh_plane_new(strengths.width, strengths.height, &peaks, error);
    for (size_t i = 0; status == WHORL_OK && i < wh_plane_area(&strengths); i++)
        strengths.values[i] = strength_of(bends->places[i], direction) / bends->cells;
    for (int y = 0; status == WHORL_OK && y < peaks.height; y++)
        for (int x = 0; x < peaks.width; x++)
            if (wh_plane_row(&strengths, y)[x] >= least && is_peak(&strengths, x, y))
                wh_plane_row(&peaks, y)[x] = wh_plane_row(&strengths, y)[x];
    if (status == WHORL_OK)
        status = collect(&peaks, cores, error);
    wh_plane_free(&strengths);
    wh_plane_free(&peaks);
    return status;
}

whorl_status wh_find_clear_cores(const wh_bends *bends, wh_cores *cores, whorl_error *error)
{
    return find(bends, 0, CLEAR_STRENGTH, cores, error);
}

whorl_status wh_refine_cores(const wh_bends *bends, double angle, wh_cores *cores,
                             whorl_error *error)
{
    const wh_cores clear = *cores;
    WH_TRY(find(bends, I * cexpf((float)angle * I), LEAST_STRENGTH, cores, error));
    for (const wh_core *core = clear.items; core < clear.items + clear.count; core++) {
        bool alone = cores->count < WH_MAX_CORES;
        for (int i = 0; i < cores->count; i++)
            alone &= wh_core_distance(core, &cores->items[i]) > WH_FINGER_RADIUS;
        if (alone)
            cores->items[cores->count++] = *core;
    }
    return WHORL_OK;
}
