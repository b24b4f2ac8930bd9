#include "extract/repetition.h"

#include <kiss_fftnd.h>
#include <stdlib.h>

#include "enhance/contrast.h"

/* The window has every second pixel. */
enum {
    SIDE = 128,
    STRIDE = 2,
    LEAST_SHIFT = 32, /* at less, neighbouring ridges are alike */
};
/* Real prints stay under 0.2, and marks on patterned surfaces under 0.35. */
static const float MOST_CORRELATION = 0.5f;
static const float WINDOW_PERIOD = 4.5f;

/* False if no ridges lie there, as between two fingers. */
static bool find_middle(const wh_ridges *ridges, int *x, int *y)
{
    int64_t columns = 0, rows = 0, count = 0;
    for (int row = 0; row < ridges->mask.height; row++) {
        for (int column = 0; column < ridges->mask.width; column++) {
            const bool on_print = wh_plane_row(&ridges->mask, row)[column] > 0;
            columns += on_print * column;
            rows += on_print * row;
            count += on_print;
        }
    }
    *x = count ? wh_cell_centre(ridges, (int)(columns / count)) : 0;
    *y = count ? wh_cell_centre(ridges, (int)(rows / count)) : 0;
    return wh_on_print(ridges, *x, *y);
}

static whorl_status cut_detail(const whorl_image *image, int x, int y, wh_plane *detail,
                               whorl_error *error)
{
    const int width = wh_min(SIDE, image->width / STRIDE);
    const int height = wh_min(SIDE, image->height / STRIDE);
    const int left = wh_clamp(x - width * STRIDE / 2, 0, image->width - width * STRIDE);
    const int top = wh_clamp(y - height * STRIDE / 2, 0, image->height - height * STRIDE);
    whorl_image *window;
    WH_TRY(wh_image_new(width, height, &window, error));
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            window->pixels[row * width + column] =
                image->pixels[(top + row * STRIDE) * image->width + left + column * STRIDE];
    const whorl_status status = wh_ridge_detail(window, WINDOW_PERIOD, detail, error);
    whorl_image_free(window);
    return status;
}

/* The autocorrelation is the transform of the power spectrum. */
static bool repeats(const wh_plane *detail, kiss_fftnd_cfg transform, kiss_fft_cpx *values)
{
    for (int y = 0; y < detail->height; y++)
        for (int x = 0; x < detail->width; x++)
            values[y * SIDE + x].r = wh_plane_row(detail, y)[x];
    kiss_fftnd(transform, values, values);
    for (int i = 0; i < SIDE * SIDE; i++)
        values[i] = (kiss_fft_cpx){wh_square(values[i].r) + wh_square(values[i].i), 0};
    kiss_fftnd(transform, values, values);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = wh_min(i % SIDE, SIDE - i % SIDE), y = wh_min(i / SIDE, SIDE - i / SIDE);
        if (x * x + y * y > LEAST_SHIFT * LEAST_SHIFT &&
            values[i].r > MOST_CORRELATION * values[0].r)
            return true;
    }
    return false;
}

whorl_status wh_refuse_repetition(const whorl_image *image, const wh_ridges *ridges,
                                  whorl_error *error)
{
    int x, y;
    if (!find_middle(ridges, &x, &y))
        return WHORL_OK;
    wh_plane detail = {0};
    kiss_fftnd_cfg transform = kiss_fftnd_alloc((int[]){SIDE, SIDE}, 2, 0, NULL, NULL);
    kiss_fft_cpx *values = calloc((size_t)SIDE * SIDE, sizeof *values);
    whorl_status status =
        transform && values ? cut_detail(image, x, y, &detail, error) : wh_fail_memory(error);
    if (status == WHORL_OK && repeats(&detail, transform, values))
        status = wh_fail(error, WHORL_ERR_POOR,
                         "no ridges: the pattern repeats, as a printed or machined one does");
    wh_plane_free(&detail);
    free(values);
    kiss_fft_free(transform);
    return status;
}
