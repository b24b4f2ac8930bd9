/* What the embedding network is shown of the skin round a minutia. train/embedding_net.py defines
 * it. */
#ifndef WH_EMBED_PATCH_H
#define WH_EMBED_PATCH_H

#include "template/template.h"

enum {
    WH_PATCH_SIDE = 32, /* samples; rows run along the minutia's direction */
    WH_PATCH_STEP = 5,  /* pixels between them */
};

/* Directions are relative to the minutia's, and the ridges' planes are scaled by their clarity. */
typedef enum wh_patch_plane {
    WH_PATCH_CLARITY,
    WH_PATCH_FLOW_COS, /* of twice the ridges' direction */
    WH_PATCH_FLOW_SIN,
    WH_PATCH_PERIOD,
    WH_PATCH_WAVE,  /* 1 on a crest */
    WH_PATCH_SLOPE, /* how the wave falls from row to row */
    WH_PATCH_MINUTIA_COS,
    WH_PATCH_MINUTIA_SIN,
    WH_PATCH_PLANES,
} wh_patch_plane;

typedef struct wh_patch {
    int8_t samples[WH_PATCH_SIDE][WH_PATCH_SIDE][WH_PATCH_PLANES];
} wh_patch;

/* For `count` minutiae from `first` on, of a template that has a map. */
void wh_cut_patches(const whorl_template *features, int first, int count, wh_patch *patches);

#endif
