/* The inside of a finger grown as ridges. Points are in the pixels of its master. */
#ifndef WH_SYNTH_FINGER_H
#define WH_SYNTH_FINGER_H

#include "synth/flow.h"
#include "whorl/synth.h"

enum {
    WH_MASTER_WIDTH = 416,
    WH_MASTER_HEIGHT = 512,
    WH_MAX_CREASES = 5,
};

/* A straight fold in the skin, which never touches the surface. */
typedef struct wh_crease {
    wh_xy middle, direction;
    float half_length, half_width;
} wh_crease;

struct whorl_synth_finger {
    uint64_t identity; /* seeds its textures and its pictures */
    wh_finger_flow flow;
    float unit;   /* pixels to a finger unit */
    float period; /* of the ridges, on average */
    int crease_count;
    wh_crease creases[WH_MAX_CREASES];
    float relief[WH_MASTER_HEIGHT][WH_MASTER_WIDTH]; /* 1 on a ridge, -1 in a valley */
};

static inline wh_xy wh_finger_place(const whorl_synth_finger *finger, wh_xy point)
{
    return (wh_xy){(point.x - WH_MASTER_WIDTH / 2.0f) / finger->unit,
                   (WH_MASTER_HEIGHT / 2.0f - point.y) / finger->unit};
}

/* Fills in the relief. */
whorl_status wh_finger_grow(whorl_synth_finger *finger, wh_random *random, whorl_error *error);

/* The relief between pixels, with pores and creases sunk into it. */
float wh_finger_skin(const whorl_synth_finger *finger, wh_xy point);

#endif
