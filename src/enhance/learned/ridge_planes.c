#include "enhance/learned/ridge_planes.h"

#include "base/vectorised.h"
#include "enhance/learned/ridge_planes_common.h"

void wh_place_ridge_planes(int width, int height, wh_bump *bump, wh_ridge_net_output *output)
{
    for (int number = 0; number < WH_RIDGE_PLANES; number++) {
        const int step = wh_ridge_plane_step(number);
        wh_plane *plane = &output->planes[number];
        *plane = (wh_plane){(width + step - 1) / step, (height + step - 1) / step, NULL};
        plane->values = WH_BUMP_ALLOC(bump, float, wh_plane_area(plane));
    }
}

whorl_status wh_ridge_net_output_new(wh_pinned_pool *pool, int width, int height,
                                     wh_ridge_net_output *output, whorl_error *error)
{
    wh_bump size = {0};
    wh_place_ridge_planes(width, height, &size, output);
    WH_TRY(wh_host_block_new(pool, size.next, &output->block, error));
    wh_place_ridge_planes(width, height, &(wh_bump){(uintptr_t)output->block->bytes}, output);
    return WHORL_OK;
}

void wh_ridge_net_output_free(wh_ridge_net_output *output)
{
    wh_host_block_free(output->block);
    *output = (wh_ridge_net_output){0};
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
