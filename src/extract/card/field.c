/* Skin is where the gradients agree, over an area wider than any line. Lettering has gradients in
 * all directions, and paper has none. Where ink has darkened the paper, less agreement will do for
 * faint skin. */
#include "extract/card/field.h"

#include "base/vectorised.h"
#include "image/resample.h"

enum {
    CELL = 8, /* pixels, at a resolution that still shows the finest ridges */
    RUN = 64, /* cells that are measured together */
    FLOW_RADIUS = 1,
    VOTE_RADIUS = 2,
    CLUTTER_RADIUS = 3,
    PAPER_RADIUS = 20, /* a faint print is narrower than twice this */
};

static const float PAPER_CONTRAST = 2; /* the gradient of its grain */
static const float FAINTEST = 0.25F;   /* of the usual contrast; half as much in ink */
static const float LEAST_AGREEMENT = 0.25F;
static const float LEAST_IN_INK = 0.1F;
static const float INKED = 0.94F; /* of the paper's grey */
static const float FULL_AGREEMENT = 0.4F;
static const float MAJORITY = 0.55F;

/* Sums down the columns of pixels under a run of cells. */
typedef struct column_sums {
    int across[RUN * CELL], down[RUN * CELL], mixed[RUN * CELL], greys[RUN * CELL];
} column_sums;

/* By Sobel's operator, for the pixels of a row from `first` to `end`. */
WH_VECTORISED static void add_gradients(const uint8_t *row, ptrdiff_t stride, int first, int end,
                                        column_sums *restrict sums)
{
    for (int x = first; x < end; x++) {
        const uint8_t *at = row + x;
        const int falling = at[stride + 1] - at[-stride - 1];
        const int rising = at[1 - stride] - at[stride - 1];
        const int16_t dx = (int16_t)(falling + rising + 2 * (at[1] - at[-1]));
        const int16_t dy = (int16_t)(falling - rising + 2 * (at[stride] - at[-stride]));
        sums->across[x] += dx * dx;
        sums->down[x] += dy * dy;
        sums->mixed[x] += dx * dy;
        sums->greys[x] += *at;
    }
}

/* A cell's structure tensor, divided by its energy. It has `count` pixels off the image's edge. */
static void measure_cell(const column_sums *sums, int count, int column, int row, wh_field *field)
{
    int across = 0, down = 0, mixed = 0, greys = 0;
    for (int i = 0, x = column % RUN * CELL; i < CELL; i++, x++) {
        across += sums->across[x];
        down += sums->down[x];
        mixed += sums->mixed[x];
        greys += sums->greys[x];
    }
    const float gain = CELL * CELL * 8 * 8, energy = (float)(across + down);
    const float weight = 1 / (energy + wh_square(PAPER_CONTRAST) * gain);
    wh_plane_row(&field->flow_cos, row)[column] = (float)(down - across) * weight;
    wh_plane_row(&field->flow_sin, row)[column] = -2 * (float)mixed * weight;
    wh_plane_row(&field->contrast, row)[column] = sqrtf(energy / gain);
    wh_plane_row(&field->ink, row)[column] = -(float)greys / (float)count;
}

static void measure_run(const whorl_image *small, int first, int row, wh_field *field)
{
    const int columns = field->skin.width, end = wh_min(first + RUN, columns);
    const int top = wh_max(row * CELL, 1), bottom = wh_min((row + 1) * CELL, small->height - 1);
    column_sums sums = {0};
    for (int y = top; y < bottom; y++)
        add_gradients(small->pixels + (ptrdiff_t)y * small->width + first * CELL, small->width,
                      first == 0, (end - first) * CELL - (end == columns), &sums);
    for (int column = first; column < end; column++)
        measure_cell(&sums, (bottom - top) * (CELL - (column == 0) - (column == columns - 1)),
                     column, row, field);
}

static float agreement(const wh_field *field, size_t cell)
{
    return hypotf(field->flow_cos.values[cell], field->flow_sin.values[cell]);
}

/* Turns each cell's negated grey into 1 where it is darker than the paper round it, or else 0. */
static whorl_status find_ink(wh_plane *ink, whorl_error *error)
{
    wh_plane paper;
    whorl_status status = wh_plane_copy(ink, &paper, error);
    if (status == WHORL_OK)
        status = wh_plane_open(&paper, PAPER_RADIUS, error);
    for (size_t i = 0; status == WHORL_OK && i < wh_plane_area(ink); i++)
        ink->values[i] = ink->values[i] > INKED * paper.values[i] ? 1 : 0;
    wh_plane_free(&paper);
    return status;
}

static whorl_status vote(wh_plane *mask, whorl_error *error)
{
    WH_TRY(wh_plane_blur(mask, VOTE_RADIUS, error));
    WH_TRY(wh_plane_open(mask, CLUTTER_RADIUS, error));
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        mask->values[i] = mask->values[i] > MAJORITY ? 1 : 0;
    return WHORL_OK;
}

static float usual_contrast(const wh_field *field)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < wh_plane_area(&field->skin); i++) {
        const float contrast = field->faint_skin.values[i] * field->contrast.values[i];
        sum += contrast;
        squares += contrast * contrast;
    }
    return sum > 0 ? (float)(squares / sum) : 0;
}

static whorl_status find_skin(wh_field *field, whorl_error *error)
{
    WH_TRY(wh_plane_blur(&field->flow_cos, FLOW_RADIUS, error));
    WH_TRY(wh_plane_blur(&field->flow_sin, FLOW_RADIUS, error));
    WH_TRY(find_ink(&field->ink, error));
    const size_t area = wh_plane_area(&field->skin);
    const float *contrast = field->contrast.values;
    for (size_t i = 0; i < area; i++) {
        const float least = field->ink.values[i] > 0 ? LEAST_IN_INK : LEAST_AGREEMENT;
        field->faint_skin.values[i] =
            agreement(field, i) >= least && contrast[i] >= PAPER_CONTRAST ? 1 : 0;
    }
    WH_TRY(vote(&field->faint_skin, error));

    /* Far below the prints' contrast lie streaks in the paper, and a sensor's residue. */
    field->usual_contrast = usual_contrast(field);
    for (size_t i = 0; i < area; i++) {
        const float least =
            (field->ink.values[i] > 0 ? FAINTEST / 2 : FAINTEST) * field->usual_contrast;
        field->skin.values[i] =
            agreement(field, i) >= LEAST_AGREEMENT && contrast[i] >= least ? 1 : 0;
    }
    WH_TRY(vote(&field->skin, error));
    for (size_t i = 0; i < area; i++) {
        const float factor = field->skin.values[i] / wh_maxf(agreement(field, i), FULL_AGREEMENT);
        field->flow_cos.values[i] *= factor;
        field->flow_sin.values[i] *= factor;
    }
    return wh_plane_blur(&field->contrast, VOTE_RADIUS, error);
}

whorl_status wh_field_measure(const whorl_image *image, double scale, wh_field *field,
                              whorl_error *error)
{
    const int columns = wh_cells_along(image->width, image->ppi_x * scale);
    const int rows = wh_cells_along(image->height, image->ppi_y * scale);
    *field = (wh_field){.cell = {(double)image->width / columns, (double)image->height / rows}};
    WH_TRY(wh_plane_new(columns, rows, &field->skin, error));
    WH_TRY(wh_plane_new(columns, rows, &field->flow_cos, error));
    WH_TRY(wh_plane_new(columns, rows, &field->flow_sin, error));
    WH_TRY(wh_plane_new(columns, rows, &field->contrast, error));
    WH_TRY(wh_plane_new(columns, rows, &field->ink, error));
    WH_TRY(wh_plane_new(columns, rows, &field->faint_skin, error));
    whorl_image *small;
    WH_TRY(wh_image_resample(image, columns * CELL, rows * CELL, &small, error));
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column += RUN)
            measure_run(small, column, row, field);
    whorl_image_free(small);
    return find_skin(field, error);
}

void wh_field_free(wh_field *field)
{
    wh_plane_free(&field->skin);
    wh_plane_free(&field->flow_cos);
    wh_plane_free(&field->flow_sin);
    wh_plane_free(&field->contrast);
    wh_plane_free(&field->ink);
    wh_plane_free(&field->faint_skin);
}
