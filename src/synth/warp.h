/* How skin lands on a surface: stretched smoothly, then turned and moved. */
#ifndef WH_SYNTH_WARP_H
#define WH_SYNTH_WARP_H

#include "synth/flow.h"

enum {
    WH_WARP_WAVES = 3
};

typedef struct wh_warp {
    wh_xy from, to; /* the pivot, and where it lands */
    wh_xy turn;     /* cosine and sine */
    struct wh_warp_wave {
        wh_xy frequency, push;
        float phase;
    } waves[WH_WARP_WAVES];
} wh_warp;

/* Turns by up to `max_turn` radians either way, and displaces by about `stretch` pixels. */
wh_warp wh_warp_random(wh_random *random, wh_xy from, wh_xy to, float max_turn, float stretch);

wh_xy wh_warp_point(const wh_warp *warp, wh_xy point);

#endif
