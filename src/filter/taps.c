#include "filter/taps.h"

#include <math.h>

enum {
    SIDE = WHORL_KERNEL_MAX_SIDE,
    PASS_COST = 5, /* storing a part's rows and loading them again, counted in products */
};

/* What a split may leave out, as a share of the kernel: about what rounding to floats does. */
static const double NEGLIGIBLE = 0x1p-22;

static double magnitude(const whorl_kernel *kernel)
{
    double sum = 0;
    for (int i = 0; i < kernel->width * kernel->height; i++)
        sum += fabs(kernel->weights[i]);
    return sum;
}

/* Takes out the product of the row and the column through the largest weight. This step of
 * Gaussian elimination lowers the rank by one. */
static void take_part(whorl_kernel *rest, double row[SIDE], double column[SIDE])
{
    const int width = rest->width;
    double *weights = rest->weights;
    int pivot = 0;
    for (int i = 0; i < width * rest->height; i++)
        if (fabs(weights[i]) > fabs(weights[pivot]))
            pivot = i;
    /* A power of two brings the row near 1, and keeps whole weights exact. */
    const double scale = ldexp(1, ilogb(weights[pivot]));
    for (int x = 0; x < width; x++)
        row[x] = weights[pivot - pivot % width + x] / scale;
    for (int y = 0; y < rest->height; y++)
        column[y] = weights[y * width + pivot % width] / row[pivot % width];
    for (int i = 0; i < width * rest->height; i++)
        weights[i] -= row[i % width] * column[i / width];
}

static void store_reversed(const double *weights, int count, float *taps)
{
    for (int i = 0; i < count; i++)
        taps[i] = (float)weights[count - 1 - i];
}

void wh_taps_of_kernel(const whorl_kernel *kernel, wh_taps *taps)
{
    const int width = kernel->width;
    const int height = kernel->height;
    const int affordable = (width * height - 1) / (width + height + PASS_COST);
    const double negligible = NEGLIGIBLE * magnitude(kernel);
    double rows[WH_MAX_PARTS][SIDE] = {0};
    double columns[WH_MAX_PARTS][SIDE] = {0};
    whorl_kernel rest = *kernel;
    int parts = 0;
    for (; parts < affordable && parts < WH_MAX_PARTS && magnitude(&rest) > negligible; parts++)
        take_part(&rest, rows[parts], columns[parts]);

    *taps = (wh_taps){width, height, magnitude(&rest) > negligible ? 0 : parts, {0}};
    if (!taps->parts)
        store_reversed(kernel->weights, width * height, taps->weights);
    for (int part = 0; part < taps->parts; part++) {
        store_reversed(rows[part], width, (float *)wh_taps_row(taps, part));
        store_reversed(columns[part], height, (float *)wh_taps_column(taps, part));
    }
}

void wh_taps_scale(wh_taps *taps, double gain)
{
    for (int i = taps->parts * taps->width; i < wh_taps_count(taps); i++)
        taps->weights[i] = (float)(taps->weights[i] * gain);
}
