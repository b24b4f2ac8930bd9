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
    wh_plane_free(&ridges->response);
    wh_plane_free(&ridges->flow_cos);
    wh_plane_free(&ridges->flow_sin);
    wh_plane_free(&ridges->period);
    wh_plane_free(&ridges->clarity);
    wh_plane_free(&ridges->mask);
    wh_plane_free(&ridges->heat);
    wh_plane_free(&ridges->heat_cos);
    wh_plane_free(&ridges->heat_sin);
}
