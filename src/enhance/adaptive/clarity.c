#include "enhance/adaptive/stages.h"

#include <stdlib.h>
#include <string.h>

#include "enhance/adaptive/clarity_common.h"

/* The local mean of a * b, on the grid. */
static whorl_status mean_product(const wh_ridges *ridges, const wh_plane *a, const wh_plane *b,
                                 wh_plane *mean, whorl_error *error)
{
    const int step = ridges->step;
    WH_TRY(wh_plane_new(ridges->mask.width, ridges->mask.height, mean, error));
    float *sums = malloc((size_t)a->width * sizeof *sums); /* down one row of cells */
    if (!sums)
        return wh_fail_memory(error);
    for (int row = 0; row < mean->height; row++) {
        memset(sums, 0, (size_t)a->width * sizeof *sums);
        for (int y = row * step; y < wh_min((row + 1) * step, a->height); y++)
            for (int x = 0; x < a->width; x++)
                sums[x] += wh_plane_row(a, y)[x] * wh_plane_row(b, y)[x];
        for (int column = 0; column < mean->width; column++) {
            float sum = 0;
            for (int x = column * step; x < wh_min((column + 1) * step, a->width); x++)
                sum += sums[x];
            wh_plane_row(mean, row)[column] = sum * wh_plane_row(&ridges->mask, row)[column];
        }
    }
    free(sums);
    return wh_plane_blur(mean, wh_cells(ridges, RADIUS), error);
}

whorl_status wh_measure_clarity(const wh_plane *detail, wh_ridges *ridges, whorl_error *error)
{
    const wh_plane *response = &ridges->response;
    wh_plane shared = {0};
    wh_plane of_detail = {0};
    wh_plane of_response = {0};
    whorl_status status = mean_product(ridges, detail, response, &shared, error);
    if (status == WHORL_OK)
        status = mean_product(ridges, detail, detail, &of_detail, error);
    if (status == WHORL_OK)
        status = mean_product(ridges, response, response, &of_response, error);
    for (size_t i = 0; status == WHORL_OK && i < wh_plane_area(&shared); i++)
        ridges->clarity.values[i] =
            clarity_of(shared.values[i], of_detail.values[i], of_response.values[i]) *
            ridges->mask.values[i];
    wh_plane_free(&shared);
    wh_plane_free(&of_detail);
    wh_plane_free(&of_response);
    return status;
}
