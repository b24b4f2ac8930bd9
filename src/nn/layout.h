/* Where each tensor of levels lies in a single block of memory. A tensor's place is used again once
 * the last layer that reads it has run. */
#ifndef WH_NN_LAYOUT_H
#define WH_NN_LAYOUT_H

#include "nn/network.h"

WHORL_BEGIN

typedef struct wh_placement {
    int width, height; /* of one image, padded to the granule */
    int border;        /* pixels on every side of it */
    size_t offset, size;
} wh_placement;

typedef struct wh_layout {
    size_t size;
    wh_placement tensors[WH_MAX_LAYERS + 1]; /* the outputs take no room */
} wh_layout;

/* For `count` images of this size. With `borders`, no kernel reaches outside a tensor's room. */
void wh_lay_out(const wh_network *network, int count, int width, int height, bool borders,
                wh_layout *layout);

WHORL_END

#endif
