#include "match/cylinder.h"

#include "base/cpu.h"

static const float RADIUS = 70;
static const float CELL = 2 * 70.0f / WH_CYLINDER_SIDE;
static const float OUTLINE_MARGIN = 15;
/* A neighbour sets the cells within an ellipsoid of these radii: the level set of the published
 * Gaussians, which spares summing and thresholding them. */
static const float SPREAD_PIXELS = 17;
static const float SPREAD_ANGLE = 0.19f * WH_TURN;
enum {
    SPREAD_ROWS = 4, /* the most that those radii reach */
    SPREAD_SECTIONS = 2,
};

static float cell_centre(int cell)
{
    return ((float)cell + 0.5f) * CELL - RADIUS;
}

static float cells_before(float position)
{
    return wh_clampf(position * (1 / CELL) + (WH_CYLINDER_SIDE + 1) / 2.0f, 0, WH_CYLINDER_SIDE);
}

static uint16_t run_of_cells(int from, int to)
{
    return (uint16_t)(((1U << to) - 1) & ~((1U << from) - 1));
}

static void mark_valid_cells(const wh_outline *local, wh_cylinder_disc *valid)
{
    float from[WH_CYLINDER_SIDE];
    float to[WH_CYLINDER_SIDE];
    for (int row = 0; row < WH_CYLINDER_SIDE; row++) {
        to[row] = sqrtf(RADIUS * RADIUS - wh_square(cell_centre(row)));
        from[row] = -to[row];
    }
    for (int side = 0; side < WH_OUTLINE_SIDES; side++) {
        const float reach = local->reach[side] + OUTLINE_MARGIN;
        if (reach >= RADIUS)
            continue;
        /* A side parallel to the rows cuts them far away, which keeps or drops them whole. */
        const float normal_x = local->normal_x[side];
        const float slope = 1 / copysignf(wh_maxf(fabsf(normal_x), 1e-6f), normal_x);
        for (int row = 0; row < WH_CYLINDER_SIDE; row++) {
            const float cut = (reach - local->normal_y[side] * cell_centre(row)) * slope;
            to[row] = wh_minf(to[row], slope > 0 ? cut : RADIUS);
            from[row] = wh_maxf(from[row], slope < 0 ? cut : -RADIUS);
        }
    }
    for (int row = 0; row < WH_CYLINDER_SIDE; row++)
        valid->rows[row] = run_of_cells((int)cells_before(from[row]), (int)cells_before(to[row]));
}

static void mark_neighbour(wh_point at, int turn, wh_cylinder *cylinder)
{
    /* A fixed number of rows, some perhaps empty, spares the branches. */
    const int first_row =
        wh_min((int)cells_before(at.y - SPREAD_PIXELS), WH_CYLINDER_SIDE - SPREAD_ROWS);
    const int first_section = turn * WH_CYLINDER_SECTIONS / WH_TURN;
    for (int section = first_section; section < first_section + SPREAD_SECTIONS; section++) {
        const float off =
            ((float)turn - (float)section * WH_TURN / WH_CYLINDER_SECTIONS) / SPREAD_ANGLE;
        const float radius_squared = wh_square(SPREAD_PIXELS) * (1 - off * off);
        int from[SPREAD_ROWS];
        int to[SPREAD_ROWS];
#pragma omp simd
        for (int i = 0; i < SPREAD_ROWS; i++) {
            const float half =
                sqrtf(wh_maxf(radius_squared - wh_square(cell_centre(first_row + i) - at.y), 0));
            from[i] = (int)cells_before(at.x - half);
            to[i] = (int)cells_before(at.x + half);
        }
        uint16_t *rows = cylinder->sections[section % WH_CYLINDER_SECTIONS].rows + first_row;
        for (int i = 0; i < SPREAD_ROWS; i++)
            rows[i] |= run_of_cells(from[i], to[i]);
    }
}

void wh_cylinder_build(const whorl_template *features, int number, const wh_outline *outline,
                       const wh_neighbour *neighbours, int neighbour_count, wh_cylinder *cylinder)
{
    const wh_minutia *centre = &features->minutiae[number];
    const wh_frame frame = wh_frame_of(centre);
    const wh_outline local_outline = wh_outline_enter(outline, &frame);
    *cylinder = (wh_cylinder){0};
    mark_valid_cells(&local_outline, &cylinder->valid);

    for (int i = 0; i < neighbour_count; i++) {
        const wh_minutia *neighbour = &features->minutiae[neighbours[i].number];
        mark_neighbour(wh_frame_enter(&frame, wh_position(neighbour)),
                       (uint8_t)(neighbour->angle - centre->angle), cylinder);
    }
    for (int section = 0; section < WH_CYLINDER_SECTIONS; section++)
        for (int word = 0; word < WH_CYLINDER_WORDS; word++)
            cylinder->sections[section].words[word] &= cylinder->valid.words[word];
}

static void overlap_c(const wh_cylinder *first, const wh_cylinder *others, int count,
                      wh_cylinder_overlap *overlaps)
{
    for (int i = 0; i < count; i++) {
        wh_cylinder_overlap sum = {0};
        for (int word = 0; word < WH_CYLINDER_WORDS; word++) {
            const uint64_t valid = first->valid.words[word] & others[i].valid.words[word];
            sum.cells += __builtin_popcountll(valid);
            for (int section = 0; section < WH_CYLINDER_SECTIONS; section++) {
                const uint64_t a = first->sections[section].words[word] & valid;
                const uint64_t b = others[i].sections[section].words[word] & valid;
                sum.first += __builtin_popcountll(a);
                sum.second += __builtin_popcountll(b);
                sum.both += __builtin_popcountll(a & b);
            }
        }
        overlaps[i] = sum;
    }
}

wh_cylinder_kernels wh_cylinder_kernels_for(unsigned cpu_features)
{
    wh_cylinder_kernels kernels = {overlap_c};
#if WH_X86
    if (cpu_features & WH_CPU_AVX2)
        kernels.overlap = wh_cylinder_overlap_avx2;
#endif
    (void)cpu_features;
    return kernels;
}
