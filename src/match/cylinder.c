#include "match/cylinder.h"

#include "base/cpu.h"

static const float RADIUS = 70;
static const float CELL = 2 * 70.0f / WH_CYLINDER_SIDE;
static const float OUTLINE_MARGIN = 15;
/* A neighbour sets the cells within an ellipsoid of these radii: the level set of the published
 * Gaussians, which spares summing and thresholding them. */
static const float SPREAD_PIXELS = 15;
static const float SPREAD_ANGLE = 0.19f * WH_TURN;

static float cell_centre(int cell)
{
    return ((float)cell + 0.5f) * CELL - RADIUS;
}

static float cells_before(float position)
{
    return wh_clampf((position + RADIUS) / CELL + 0.5f, 0, WH_CYLINDER_SIDE);
}

/* The cells of a row whose centres lie between two positions. */
static uint16_t run_of_cells(float from, float to)
{
    const unsigned below_from = (1U << (int)cells_before(from)) - 1;
    const unsigned below_to = (1U << (int)cells_before(to)) - 1;
    return (uint16_t)(below_to & ~below_from);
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
        valid->rows[row] = run_of_cells(from[row], to[row]);
}

static void mark_ball(wh_point centre, float radius_squared, wh_cylinder_disc *section)
{
    const float radius = sqrtf(radius_squared);
    const int end = (int)cells_before(centre.y + radius);
    for (int row = (int)cells_before(centre.y - radius); row < end; row++) {
        const float half =
            sqrtf(wh_maxf(radius_squared - wh_square(cell_centre(row) - centre.y), 0));
        section->rows[row] |= run_of_cells(centre.x - half, centre.x + half);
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
        const wh_point at = wh_frame_enter(&frame, wh_position(neighbour));
        for (int section = 0; section < WH_CYLINDER_SECTIONS; section++) {
            const int heading = centre->angle + section * WH_TURN / WH_CYLINDER_SECTIONS;
            const float off = (float)wh_angle_gap(heading, neighbour->angle) / SPREAD_ANGLE;
            if (off < 1)
                mark_ball(at, wh_square(SPREAD_PIXELS) * (1 - off * off),
                          &cylinder->sections[section]);
        }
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
