/* What a front end makes of an image, and all that extraction needs. Everything is at WHORL_PPI. */
#ifndef WH_ENHANCE_RIDGES_H
#define WH_ENHANCE_RIDGES_H

#include "enhance/pinned_pool.h"
#include "enhance/plane.h"

enum {
    WH_MIN_PERIOD = 5, /* the range of ridge periods that front ends look for */
    WH_MAX_PERIOD = 20,
    WH_HEAT_STEP = 2
};

typedef struct wh_ridges {
    /* Per pixel: near 1 on a ridge's crest, near -1 in a valley, 0 outside the mask. */
    wh_plane response;
    float typical_period;

    /* The rest lie on a grid whose cell (column, row) starts at pixel (column, row) * step. */
    int step;
    wh_plane flow_cos, flow_sin; /* of twice the ridges' direction, times any positive weight */
    wh_plane period;             /* in pixels */
    wh_plane clarity;            /* 0 to 1: how well the image bears the response out */
    wh_plane mask;               /* 1 on the print, 0 off it */

    /* Empty unless the front end judges minutiae. Their cells are WH_HEAT_STEP pixels wide. */
    wh_plane heat;               /* 0 to 1, peaking on each minutia */
    wh_plane heat_cos, heat_sin; /* of that minutia's direction; shorter when unsure */

    wh_host_block *block; /* in which all the planes lie; NULL if each has its own memory */
} wh_ridges;

/* All planes zeroed, and no heat. After a failure, too, the caller frees it. */
whorl_status wh_ridges_new(int width, int height, int step, wh_ridges *ridges, whorl_error *error);
void wh_ridges_free(wh_ridges *ridges);

/* The pixel, along either axis, that a cell's analysis is centred on. */
WH_INLINE int wh_cell_centre(const wh_ridges *ridges, int cell)
{
    return cell * ridges->step + ridges->step / 2;
}

/* A distance in ridge periods as a number of cells, at least 1. */
WH_INLINE int wh_cells(const wh_ridges *ridges, float periods)
{
    return wh_max(1, wh_round(periods * ridges->typical_period / (float)ridges->step));
}

/* One of the grid's planes, interpolated at a pixel. */
WH_INLINE float wh_grid_sample(const wh_ridges *ridges, const wh_plane *plane, float x, float y)
{
    const float origin = (float)wh_cell_centre(ridges, 0);
    const float scale = 1 / (float)ridges->step;
    return wh_plane_sample(plane, (x - origin) * scale, (y - origin) * scale);
}

/* By way of double: atan2f rounds differently on x86 and on Arm. */
WH_INLINE float wh_direction_of(float sine, float cosine)
{
    return (float)atan2((double)sine, (double)cosine);
}

/* The ridges' direction at a pixel: radians from -pi/2 to pi/2, counter-clockwise on screen. */
WH_INLINE float wh_flow_at(const wh_ridges *ridges, float x, float y)
{
    const float sine = wh_grid_sample(ridges, &ridges->flow_sin, x, y);
    return wh_direction_of(sine, wh_grid_sample(ridges, &ridges->flow_cos, x, y)) / 2;
}

/* False beyond the image. */
WH_INLINE bool wh_on_print(const wh_ridges *ridges, int x, int y)
{
    return x >= 0 && y >= 0 && x < ridges->response.width && y < ridges->response.height &&
           wh_plane_row(&ridges->mask, y / ridges->step)[x / ridges->step] > 0;
}

#endif
