#include "match/descriptors/cylinder.h"

#include "gpu/warp.h"

static const float RADIUS = 70;
static const float CELL = 2 * 70.0f / WH_CYLINDER_SIDE;
static const float HULL_MARGIN = 15;
/* A neighbour sets the cells within an ellipsoid of these radii: the level set of the published
 * Gaussians, which spares summing and thresholding them. */
static const float SPREAD_PIXELS = 17;
static const float SPREAD_ANGLE = 0.19f * WH_TURN;
enum {
    ROWS_PER_WORD = 4, /* also the most that those radii reach */
    SPREAD_SECTIONS = 2,
};

WH_LOCAL float cell_centre(int cell)
{
    return ((float)cell + 0.5f) * CELL - RADIUS;
}

WH_LOCAL float cells_before(float position)
{
    return wh_clampf(position * (1 / CELL) + (WH_CYLINDER_SIDE + 1) / 2.0f, 0, WH_CYLINDER_SIDE);
}

WH_LOCAL uint16_t run_of_cells(int from, int to)
{
    return (uint16_t)(((1U << to) - 1) & ~((1U << from) - 1));
}

WH_LOCAL void mark_valid_cells(const wh_hull *hull, const wh_frame *frame, wh_cylinder_disc *valid)
{
    float from[WH_CYLINDER_SIDE];
    float to[WH_CYLINDER_SIDE];
    for (int row = 0; row < WH_CYLINDER_SIDE; row++) {
        to[row] = sqrtf(RADIUS * RADIUS - wh_square(cell_centre(row)));
        from[row] = -to[row];
    }
    for (int side = 0; side < WH_HULL_SIDES; side++) {
        const wh_point normal = {hull->normal_x[side], hull->normal_y[side]};
        const float reach = hull->reach[side] + HULL_MARGIN -
                            (normal.x * frame->origin.x + normal.y * frame->origin.y);
        if (reach >= RADIUS)
            continue;
        const float normal_x = normal.x * frame->cos - normal.y * frame->sin;
        const float normal_y = normal.x * frame->sin + normal.y * frame->cos;
        /* A side parallel to the rows cuts them far away, which keeps or drops them whole. */
        const float slope = 1 / copysignf(wh_maxf(fabsf(normal_x), 1e-6f), normal_x);
        for (int row = 0; row < WH_CYLINDER_SIDE; row++) {
            const float cut = (reach - normal_y * cell_centre(row)) * slope;
            to[row] = wh_minf(to[row], slope > 0 ? cut : RADIUS);
            from[row] = wh_maxf(from[row], slope < 0 ? cut : -RADIUS);
        }
    }
    for (int word = 0; word < WH_CYLINDER_WORDS; word++) {
        uint64_t cells = 0;
        for (int i = 0, row = word * ROWS_PER_WORD; i < ROWS_PER_WORD; i++, row++)
            cells |=
                (uint64_t)run_of_cells((int)cells_before(from[row]), (int)cells_before(to[row]))
                << (i * WH_CYLINDER_SIDE);
        valid->words[word] = cells;
    }
}

WH_LOCAL void mark_neighbour(wh_point at, int turn, wh_cylinder *cylinder)
{
    /* A fixed number of rows, some perhaps empty, spares the branches. */
    const int first_row =
        wh_min((int)cells_before(at.y - SPREAD_PIXELS), WH_CYLINDER_SIDE - ROWS_PER_WORD);
    const int first_section = turn * WH_CYLINDER_SECTIONS / WH_TURN;
    for (int section = first_section; section < first_section + SPREAD_SECTIONS; section++) {
        const float off = ((float)turn - (float)section * ((float)WH_TURN / WH_CYLINDER_SECTIONS)) *
                          (1 / SPREAD_ANGLE);
        const float radius_squared = wh_square(SPREAD_PIXELS) * (1 - off * off);
        int from[ROWS_PER_WORD];
        int to[ROWS_PER_WORD];
        WH_VECTOR_LOOP
        for (int i = 0; i < ROWS_PER_WORD; i++) {
            const float half =
                sqrtf(wh_maxf(radius_squared - wh_square(cell_centre(first_row + i) - at.y), 0));
            from[i] = (int)cells_before(at.x - half);
            to[i] = (int)cells_before(at.x + half);
        }
        uint64_t cells = 0;
        for (int i = 0; i < ROWS_PER_WORD; i++)
            cells |= (uint64_t)run_of_cells(from[i], to[i]) << (i * WH_CYLINDER_SIDE);
        uint64_t *words =
            cylinder->sections[section % WH_CYLINDER_SECTIONS].words + first_row / ROWS_PER_WORD;
        const int shift = first_row % ROWS_PER_WORD * WH_CYLINDER_SIDE;
        words[0] |= cells << shift;
        words[shift > 0] |= cells >> 1 >> (63 - shift);
    }
}

WH_DEVICE_FN void wh_cylinder_build(const wh_minutia *minutiae, int number, const wh_hull *hull,
                                    const uint16_t *neighbours, int neighbour_count,
                                    wh_cylinder *cylinder)
{
    const wh_minutia centre = minutiae[number];
    const wh_frame frame = wh_frame_of(&centre);
    for (int section = 0; section < WH_CYLINDER_SECTIONS; section++)
        for (int word = 0; word < WH_CYLINDER_WORDS; word++)
            cylinder->sections[section].words[word] = 0;
    for (int i = 0; i < neighbour_count; i++) {
        const wh_minutia *neighbour = &minutiae[neighbours[i]];
        mark_neighbour(wh_frame_enter(&frame, wh_position(neighbour)),
                       (uint8_t)(neighbour->angle - centre.angle), cylinder);
    }
    mark_valid_cells(hull, &frame, &cylinder->valid);
}

WH_DEVICE_FN void wh_cylinder_overlap_c(const wh_cylinder *first, const wh_cylinder *others,
                                        const uint16_t *numbers, int count,
                                        wh_cylinder_overlap *overlaps)
{
    for (int i = 0; i < count; i++) {
        const wh_cylinder *second = &others[numbers[i]];
        int in_first = 0;
        int in_second = 0;
        int in_both = 0;
        for (int word = 0; word < WH_CYLINDER_WORDS; word++) {
            const uint64_t valid = first->valid.words[word] & second->valid.words[word];
            for (int section = 0; section < WH_CYLINDER_SECTIONS; section++) {
                const uint64_t a = first->sections[section].words[word] & valid;
                const uint64_t b = second->sections[section].words[word] & valid;
                in_first += wh_count_bits(a);
                in_second += wh_count_bits(b);
                in_both += wh_count_bits(a & b);
            }
        }
        overlaps[i] =
            (wh_cylinder_overlap){(uint16_t)in_first, (uint16_t)in_second, (uint16_t)in_both, 0};
    }
}
