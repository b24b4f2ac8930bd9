#include "match/lattice.h"

enum {
    STRIDE = 2, /* cells; neighbouring ones say almost the same */
    MIN_QUALITY = 25,
};
static const int REACHES[WH_REACHES] = {1, 3}; /* strides */

/* `numbers` holds the sample, if any, at each point of the lattice. */
static void take_samples(wh_lattice *lattice, const whorl_template *features, int columns, int rows,
                         int *numbers, wh_frame *frames)
{
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++, numbers++) {
            const wh_map_cell cell = features->map[(row * features->map_columns + column) * STRIDE];
            *numbers = cell.quality >= MIN_QUALITY && cell.period ? lattice->count++ : WH_NO_SAMPLE;
            if (*numbers == WH_NO_SAMPLE)
                continue;
            wh_sample *sample = &lattice->samples[*numbers];
            sample->cell = cell;
            for (int i = 0; i < WH_REACHES; i++) {
                sample->links[2 * i] = column >= REACHES[i] ? numbers[-REACHES[i]] : WH_NO_SAMPLE;
                sample->links[2 * i + 1] =
                    row >= REACHES[i] ? numbers[-REACHES[i] * columns] : WH_NO_SAMPLE;
            }
            const wh_point centre = {(float)wh_map_centre(column * STRIDE),
                                     (float)wh_map_centre(row * STRIDE)};
            frames[*numbers] = wh_frame_at(centre, wh_angle_radians(cell.flow) / 2);
        }
    }
}

bool wh_lattice_init(wh_lattice *lattice, const whorl_template *features, wh_point centre)
{
    *lattice = (wh_lattice){0};
    if (!features->map)
        return true;
    for (int angle = 0; angle < WH_TURN; angle++)
        lattice->cosines[angle] = cosf(wh_angle_radians(angle));

    const int columns = (features->map_columns + STRIDE - 1) / STRIDE;
    const int rows = (features->map_rows + STRIDE - 1) / STRIDE;
    const size_t most = (size_t)columns * (size_t)rows;
    int *numbers = calloc(most, sizeof *numbers);
    wh_frame *frames = calloc(most, sizeof *frames);
    lattice->samples = calloc(most, sizeof *lattice->samples);
    bool done = numbers && frames && lattice->samples;
    if (done) {
        take_samples(lattice, features, columns, rows, numbers, frames);
        done = wh_spline_points_init(&lattice->points, frames, lattice->count, centre);
    }
    free(frames);
    free(numbers);
    return done;
}

void wh_lattice_release(wh_lattice *lattice)
{
    wh_spline_points_release(&lattice->points);
    free(lattice->samples);
    lattice->samples = NULL;
}
