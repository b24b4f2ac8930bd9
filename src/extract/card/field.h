/* Where a sheet shows ridges, and how they flow. Lengths are in cells. */
#ifndef WH_EXTRACT_CARD_FIELD_H
#define WH_EXTRACT_CARD_FIELD_H

#include "enhance/plane.h"
#include "whorl/template.h"

enum {
    WH_CARD_CPI = 50 /* cells to an inch */
};

static inline int wh_cells_along(int pixels, double ppi)
{
    return wh_max((int)lround(pixels * WH_CARD_CPI / ppi), 1);
}

typedef struct wh_field {
    wh_plane skin;       /* 1 or 0 */
    wh_plane faint_skin; /* the same, more leniently: it takes in handwriting and dirt too */
    wh_plane flow_cos, flow_sin; /* of twice the ridges' direction; up to 1 long, and 0 off skin */
    wh_plane contrast;           /* in grey levels a pixel */
    wh_plane ink;         /* 1 where a narrow patch is darker than the paper round it, or else 0 */
    float usual_contrast; /* of the skin */
    whorl_point cell;     /* its size in the image's pixels */
} wh_field;

/* For an image whose true resolution is `scale` times its own. Free it after a failure too. */
whorl_status wh_field_measure(const whorl_image *image, double scale, wh_field *field,
                              whorl_error *error);
void wh_field_free(wh_field *field);

/* A sheet's own axes: `down` is turned by `angle` from the image's, clockwise on screen. */
static inline whorl_point wh_into_frame(double angle, whorl_point at)
{
    return (whorl_point){at.x * cos(angle) + at.y * sin(angle),
                         at.y * cos(angle) - at.x * sin(angle)};
}

#endif
