#include "enhance/learned/ridge_planes.h"

#include "base/vectorised.h"
#include "enhance/learned/ridge_planes_common.h"

whorl_status wh_ridge_net_output_new(int width, int height, wh_ridge_net_output *output,
                                     whorl_error *error)
{
    *output = (wh_ridge_net_output){0};
    for (int plane = 0; plane < WH_RIDGE_PLANES; plane++) {
        const int step = wh_ridge_plane_step(plane);
        WH_TRY(wh_plane_allocate((width + step - 1) / step, (height + step - 1) / step,
                                 &output->planes[plane], error));
    }
    return WHORL_OK;
}

void wh_ridge_net_output_free(wh_ridge_net_output *output)
{
    for (int plane = 0; plane < WH_RIDGE_PLANES; plane++)
        wh_plane_free(&output->planes[plane]);
}

WH_VECTORISED static void logits_to_chances(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = chance_of(values[i]);
}

void wh_fill_ridge_planes(const wh_tensor tensors[2], const wh_ridge_net_output *output)
{
    for (int number = 0; number < WH_RIDGE_PLANES; number++) {
        const wh_plane *plane = &output->planes[number];
        float *next = plane->values;
        for (size_t y = 0; y < (size_t)plane->height; y++)
            for (size_t x = 0; x < (size_t)plane->width; x++)
                *next++ = network_value(&tensors[0], &tensors[1], number, x, y);
        if (holds_chances(number))
            logits_to_chances(plane->values, wh_plane_area(plane));
    }
}
