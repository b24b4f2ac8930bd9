/* The response is demodulated under a tent around each cell's centre. A run of cells along a row is
 * done at once, each in a lane of its own. */
#include "extract/phase.h"

#include "base/vectorised.h"

enum {
    RADIUS = 6, /* pixels */
    SIDE = 2 * RADIUS + 1,
    LANES = 16,
    LINE = (LANES + 1) * WH_MAP_CELL, /* pixels of a row under a run, and a few more */
};

typedef struct phasors {
    float real[LANES], imaginary[LANES];
} phasors;

/* How far each cell's wave turns from one pixel to the next. */
typedef struct run {
    int left, top; /* of the first tent */
    phasors step_x, step_y;
} run;

static inline void fill_tent(const phasors *step, phasors tent[SIDE])
{
    for (int lane = 0; lane < LANES; lane++) {
        float real = 1, imaginary = 0;
#pragma GCC unroll 7
        for (int offset = 0; offset <= RADIUS; offset++) {
            const float height = (float)(RADIUS + 1 - offset);
            tent[RADIUS + offset].real[lane] = tent[RADIUS - offset].real[lane] = real * height;
            tent[RADIUS + offset].imaginary[lane] = imaginary * height;
            tent[RADIUS - offset].imaginary[lane] = -(imaginary * height);
            const float turned = real * step->real[lane] - imaginary * step->imaginary[lane];
            imaginary = real * step->imaginary[lane] + imaginary * step->real[lane];
            real = turned;
        }
    }
}

/* Pixel `left` + lane * WH_MAP_CELL + i goes to columns[i][lane]. The edge continues outwards. */
static inline void deal_out(const wh_plane *response, int left, int y,
                            float columns[restrict 2 * WH_MAP_CELL][LANES])
{
    const float *row = wh_plane_row(response, wh_clamp(y, 0, response->height - 1));
    float continued[LINE];
    const bool inside = left >= 0 && left + LINE <= response->width;
    for (int i = 0; !inside && i < LINE; i++)
        continued[i] = row[wh_clamp(left + i, 0, response->width - 1)];
    const float *line = inside ? row + left : continued;
    for (int half = 0; half < 2; half++, line += WH_MAP_CELL)
        for (int lane = 0; lane < LANES; lane++)
            for (int i = 0; i < WH_MAP_CELL; i++)
                columns[half * WH_MAP_CELL + i][lane] = line[lane * WH_MAP_CELL + i];
}

WH_VECTORISED static void demodulate(const wh_plane *response, const run *cells, phasors *sums)
{
    phasors along_x[SIDE], along_y[SIDE];
    fill_tent(&cells->step_x, along_x);
    fill_tent(&cells->step_y, along_y);
    *sums = (phasors){0};
    for (int row = 0; row < SIDE; row++) {
        float columns[2 * WH_MAP_CELL][LANES];
        deal_out(response, cells->left, cells->top + row, columns);
        const phasors *down = &along_y[row];
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            float real = 0, imaginary = 0;
#pragma GCC unroll 13
            for (int i = 0; i < SIDE; i++) {
                real += along_x[i].real[lane] * columns[i][lane];
                imaginary += along_x[i].imaginary[lane] * columns[i][lane];
            }
            sums->real[lane] += down->real[lane] * real - down->imaginary[lane] * imaginary;
            sums->imaginary[lane] += down->real[lane] * imaginary + down->imaginary[lane] * real;
        }
    }
}

static void set_step(phasors *steps, int lane, float share, float period)
{
    const float turn = -2 * WH_PI * share / period;
    steps->real[lane] = cosf(turn);
    steps->imaginary[lane] = sinf(turn);
}

static void find_run(const wh_plane *response, int column, int row, wh_map_cell *cells, int count)
{
    run waves = {.left = wh_map_centre(column) - RADIUS, .top = wh_map_centre(row) - RADIUS};
    for (int i = 0; i < count; i++) {
        if (!cells[i].period)
            continue;
        const float direction = wh_angle_radians(cells[i].flow) / 2;
        const float period = (float)cells[i].period / WH_PERIOD_STEPS;
        set_step(&waves.step_x, i, sinf(direction), period);
        set_step(&waves.step_y, i, cosf(direction), period);
    }
    phasors sums;
    demodulate(response, &waves, &sums);
    for (int i = 0; i < count; i++)
        if (cells[i].period)
            cells[i].phase = wh_angle_from_radians(atan2f(sums.imaginary[i], sums.real[i]));
}

void wh_find_phases(const wh_plane *response, whorl_template *features)
{
    const int columns = features->map_columns;
    for (int row = 0; row < features->map_rows; row++) {
        wh_map_cell *cells = features->map + (ptrdiff_t)row * columns;
        for (int column = 0; column < columns; column++) {
            if (!cells[column].period)
                continue;
            find_run(response, column, row, cells + column, wh_min(LANES, columns - column));
            column += LANES - 1;
        }
    }
}
