#include "enhance/learned/ridge_input.h"

#include "base/vectorised.h"
#include "enhance/learned/ridge_input_common.h"

typedef struct planes {
    int width, height;
    int32_t *values, *sums;
    int16_t *detail;
    int32_t *columns, *fours; /* each a row, and BOX_RADIUS more at both ends */
} planes;

static int32_t *row_of(const planes *work, int32_t *plane, int y)
{
    return plane + (size_t)wh_clamp(y, 0, work->height - 1) * (size_t)work->width;
}

static void sum_across(const planes *work, int shift, int32_t *restrict sums)
{
    _Static_assert(BOX_SIDE == 4 * 4 + 1, "a box is four fours and one");
    int32_t *restrict columns = work->columns;
    int32_t *restrict fours = work->fours;
    const int width = work->width;
    for (int i = 0; i < BOX_RADIUS; i++) {
        columns[i] = columns[BOX_RADIUS];
        columns[BOX_RADIUS + width + i] = columns[BOX_RADIUS + width - 1];
    }
    for (int x = 0; x < width + 12; x++)
        fours[x] = columns[x] + columns[x + 1] + columns[x + 2] + columns[x + 3];
    for (int x = 0; x < width; x++)
        sums[x] =
            (fours[x] + fours[x + 4] + fours[x + 8] + fours[x + 12] + columns[x + 16]) >> shift;
}

static void sum_boxes(const planes *work, int32_t *values, int shift, int32_t *sums)
{
    const int width = work->width;
    int32_t *columns = work->columns + BOX_RADIUS;
    memset(columns, 0, (size_t)width * sizeof *columns);
    for (int y = -BOX_RADIUS; y <= BOX_RADIUS; y++) {
        const int32_t *entering = row_of(work, values, y);
        for (int x = 0; x < width; x++)
            columns[x] += entering[x];
    }
    for (int y = 0; y < work->height; y++) {
        sum_across(work, shift, row_of(work, sums, y));
        const int32_t *entering = row_of(work, values, y + BOX_RADIUS + 1);
        const int32_t *leaving = row_of(work, values, y - BOX_RADIUS);
        for (int x = 0; x < width; x++)
            columns[x] += entering[x] - leaving[x];
    }
}

static void blur(const planes *work, int shift)
{
    sum_boxes(work, work->values, shift, work->sums);
    sum_boxes(work, work->sums, 0, work->values);
}

WH_VECTORISED static void fill_input(const planes *work, const uint8_t *greys, size_t area,
                                     int8_t *input)
{
    int32_t *values = work->values;
    int16_t *detail = work->detail;
#pragma omp simd
    for (size_t i = 0; i < area; i++)
        values[i] = greys[i];
    blur(work, 0);
#pragma omp simd
    for (size_t i = 0; i < area; i++) {
        detail[i] = (int16_t)detail_of(greys[i], values[i]);
        values[i] = detail[i] * detail[i];
    }
    blur(work, POWER_SHIFT);
#pragma omp simd
    for (size_t i = 0; i < area; i++) {
        input[i * WH_INPUT_CHANNELS + WH_INPUT_GREY] = (int8_t)grey_input(greys[i]);
        input[i * WH_INPUT_CHANNELS + WH_INPUT_DETAIL] = (int8_t)detail_input(detail[i], values[i]);
    }
}

whorl_status wh_ridge_input(const whorl_image *image, int8_t **values, whorl_error *error)
{
    const size_t area = wh_image_area(image);
    const size_t row = (size_t)image->width + 2 * BOX_RADIUS;
    int32_t *scratch = malloc(2 * (area + row) * sizeof *scratch);
    int16_t *detail = malloc(area * sizeof *detail);
    *values = scratch && detail ? malloc(area * WH_INPUT_CHANNELS) : NULL;
    if (*values) {
        const planes work = {.width = image->width,
                             .height = image->height,
                             .values = scratch,
                             .sums = scratch + area,
                             .detail = detail,
                             .columns = scratch + 2 * area,
                             .fours = scratch + 2 * area + row};
        fill_input(&work, image->pixels, area, *values);
    }
    free(scratch);
    free(detail);
    return *values ? WHORL_OK : wh_fail_memory(error);
}
