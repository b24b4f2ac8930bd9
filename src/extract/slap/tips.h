/* Where the fingertips lie in a slap. Lengths are in cells, of which an inch has WH_SLAP_CPI. */
#ifndef WH_EXTRACT_SLAP_TIPS_H
#define WH_EXTRACT_SLAP_TIPS_H

#include "enhance/plane.h"
#include "whorl/template.h"

enum {
    WH_SLAP_CPI = 50,
    WH_MAX_TIPS = 8,
};

/* 1 in the cells that show skin and 0 elsewhere. A card's lines and lettering are left out. */
whorl_status wh_slap_skin(const whorl_image *image, wh_plane *skin, whorl_error *error);

/* In the hand's frame, which is the image's turned about its centre until the fingers point up. */
typedef struct wh_tip {
    float centre, left, right;
    float top, bottom;
} wh_tip;

typedef struct wh_hand {
    float tilt;               /* radians, clockwise on screen */
    wh_tip tips[WH_MAX_TIPS]; /* from left to right */
    int count;
} wh_hand;

whorl_status wh_find_tips(const wh_plane *skin, wh_hand *hand, whorl_error *error);

/* A point of the hand's frame, as cells from the image's centre. */
static inline whorl_point wh_from_hand(float tilt, float across, float down)
{
    return (whorl_point){across * cosf(tilt) - down * sinf(tilt),
                         across * sinf(tilt) + down * cosf(tilt)};
}

#endif
