/* What is kept of a video: the textures of its face in evenly spread windows of time. */
#ifndef WH_LIVENESS_CLIP_H
#define WH_LIVENESS_CLIP_H

#include "whorl/liveness.h"
#include "whorl/note.h"

enum {
    WH_FACE_SIDE = 64,
    WH_FACE_AREA = WH_FACE_SIDE * WH_FACE_SIDE,
    WH_TEXTURE_POINTS = 8,
    WH_TEXTURE_BINS = 59, /* the uniform codes of that many points, and one for the rest */
    WH_TIME_RADII = 4,
    WH_WINDOW_FRAMES = 2 * WH_TIME_RADII + 1,

    /* A window's histograms: XT and YT for each time radius, luma's XY, then Cb, Cr, H, S and V.
     * Every recipe takes an unbroken run of them. */
    WH_LUMA_HISTOGRAM = 2 * WH_TIME_RADII,
    WH_HUE_HISTOGRAM = WH_LUMA_HISTOGRAM + 3,
    WH_COLOUR_CHANNELS = 5,
    WH_HISTOGRAMS = WH_LUMA_HISTOGRAM + 1 + WH_COLOUR_CHANNELS,
    WH_MAX_FEATURES = WH_HISTOGRAMS * WH_TEXTURE_BINS,

    WH_WINDOW_STEP = 3, /* frames; it doubles whenever a clip is full */
    WH_MIN_WINDOWS = 3,
    WH_MAX_WINDOWS = 128,
};

_Static_assert(WHORL_LIVENESS_MIN_FRAMES ==
                   WH_WINDOW_FRAMES + (WH_MIN_WINDOWS - 1) * WH_WINDOW_STEP,
               "the fewest frames give the fewest windows");

/* From worst to best. Only the last two have counts. */
typedef enum wh_window_state {
    WH_WINDOW_NO_FACE,
    WH_WINDOW_SMALL_FACE,
    WH_WINDOW_BLANK,
    WH_WINDOW_FROZEN,
    WH_WINDOW_GREY,
    WH_WINDOW_COLOUR,
    WH_WINDOW_STATES,
} wh_window_state;

typedef struct wh_time_window {
    wh_window_state state;
    uint16_t counts[WH_MAX_FEATURES];
} wh_time_window;

struct whorl_face_clip {
    uint64_t frames;
    whorl_note note;
    int window_count;
    wh_time_window windows[WH_MAX_WINDOWS];
};

/* The part of a window's counts that a recipe uses. */
typedef struct wh_feature_range {
    int first, count;
} wh_feature_range;

wh_feature_range wh_recipe_features(whorl_liveness_recipe recipe);

static inline bool wh_window_suits(const wh_time_window *window, whorl_liveness_recipe recipe)
{
    return window->state >= (recipe == WHORL_RECIPE_MOTION ? WH_WINDOW_GREY : WH_WINDOW_COLOUR);
}

#endif
