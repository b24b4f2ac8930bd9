/* The histograms of one window of time. */
#ifndef WH_LIVENESS_TEXTURE_H
#define WH_LIVENESS_TEXTURE_H

#include "liveness/face/crop.h"
#include "whorl/lbptop.h"

/* Starts zeroed, and is for one thread at a time. */
typedef struct wh_texture {
    whorl_lbptop *in_space;
    whorl_lbptop *in_time[WH_TIME_RADII];
    uint8_t lumas[WH_WINDOW_FRAMES][WH_FACE_AREA];
    uint8_t colours[WH_COLOUR_CHANNELS][WH_FACE_AREA];
} wh_texture;

whorl_status wh_texture_begin(wh_texture *texture, whorl_error *error);
void wh_texture_end(wh_texture *texture);

/* Cuts every frame with the one box, so that the finder's jitter is not taken for motion. */
whorl_status wh_texture_describe(wh_texture *texture,
                                 const whorl_frame *const frames[WH_WINDOW_FRAMES], wh_box box,
                                 wh_time_window *window, whorl_error *error);

#endif
