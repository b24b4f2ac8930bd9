#include "enhance/ridges.h"

whorl_status wh_ridges_new(int width, int height, int step, wh_ridges *ridges, whorl_error *error)
{
    *ridges = (wh_ridges){.step = step};
    const int columns = (width + step - 1) / step;
    const int rows = (height + step - 1) / step;
    WH_TRY(wh_plane_new(width, height, &ridges->response, error));
    WH_TRY(wh_plane_new(columns, rows, &ridges->flow_cos, error));
    WH_TRY(wh_plane_new(columns, rows, &ridges->flow_sin, error));
    WH_TRY(wh_plane_new(columns, rows, &ridges->period, error));
    WH_TRY(wh_plane_new(columns, rows, &ridges->clarity, error));
    return wh_plane_new(columns, rows, &ridges->mask, error);
}

void wh_ridges_free(wh_ridges *ridges)
{
    wh_plane *planes[] = {&ridges->response, &ridges->flow_cos, &ridges->flow_sin,
                          &ridges->period,   &ridges->clarity,  &ridges->mask,
                          &ridges->heat,     &ridges->heat_cos, &ridges->heat_sin};
    for (size_t i = 0; !ridges->block && i < sizeof planes / sizeof(wh_plane *); i++)
        wh_plane_free(planes[i]);
    wh_host_block_free(ridges->block);
    *ridges = (wh_ridges){0};
}
