/* Which clips a recipe can use, and why not the others. */
#include "liveness/clip.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"

/* A face in fewer than one window of this many may well be the finder's mistake. */
static const int RAREST_FACE = 5;
static const whorl_liveness_recipe BEST_RECIPE = WHORL_RECIPE_MOTION_YCBCR;

/* The run of histograms that each takes. */
static const struct {
    const char *name;
    int first, end;
} RECIPES[] = {
    [WHORL_RECIPE_AUTO] = {"auto", 0, 0},
    [WHORL_RECIPE_MOTION] = {"motion", 0, WH_LUMA_HISTOGRAM + 1},
    [WHORL_RECIPE_YCBCR] = {"ycbcr", WH_LUMA_HISTOGRAM, WH_HUE_HISTOGRAM},
    [WHORL_RECIPE_HSV] = {"hsv", WH_HUE_HISTOGRAM, WH_HISTOGRAMS},
    [WHORL_RECIPE_COLOUR] = {"colour", WH_LUMA_HISTOGRAM, WH_HISTOGRAMS},
    [WHORL_RECIPE_MOTION_YCBCR] = {"motion+ycbcr", 0, WH_HUE_HISTOGRAM},
    [WHORL_RECIPE_ALL] = {"all", 0, WH_HISTOGRAMS},
};

static const char *const FAULTS[] = {
    [WH_WINDOW_NO_FACE] = "no face",
    [WH_WINDOW_SMALL_FACE] = "face too small",
    [WH_WINDOW_BLANK] = "blank picture",
    [WH_WINDOW_FROZEN] = "frozen picture",
    [WH_WINDOW_GREY] = "grey video for a colour model",
};

const char *whorl_liveness_recipe_name(whorl_liveness_recipe recipe)
{
    return (size_t)recipe < WH_COUNT(RECIPES) ? RECIPES[recipe].name : "unknown";
}

const char *whorl_liveness_decision_name(whorl_liveness_decision decision)
{
    return decision == WHORL_LIVE ? "live" : decision == WHORL_ATTACK ? "attack" : "cannot-judge";
}

wh_feature_range wh_recipe_features(whorl_liveness_recipe recipe)
{
    const int first = RECIPES[recipe].first;
    return (wh_feature_range){first * WH_TEXTURE_BINS,
                              (RECIPES[recipe].end - first) * WH_TEXTURE_BINS};
}

bool whorl_face_clip_suits(const whorl_face_clip *clip, whorl_liveness_recipe recipe,
                           whorl_liveness_verdict *verdict)
{
    *verdict = (whorl_liveness_verdict){.score = NAN, .frames = clip->frames};
    if (clip->frames < WHORL_LIVENESS_MIN_FRAMES) {
        snprintf(verdict->reason, sizeof verdict->reason,
                 "too few frames: %" PRIu64 " of the %d needed", clip->frames,
                 WHORL_LIVENESS_MIN_FRAMES);
        return false;
    }
    int usable = 0;
    int faults[WH_WINDOW_STATES] = {0};
    wh_window_state commonest = WH_WINDOW_NO_FACE;
    for (const wh_time_window *each = clip->windows; each < clip->windows + clip->window_count;
         each++) {
        if (wh_window_suits(each, recipe))
            usable++;
        else if (++faults[each->state] > faults[commonest])
            commonest = each->state;
    }
    /* A still picture changes a little at each of a codec's key frames. */
    const bool frozen = faults[WH_WINDOW_FROZEN] >= usable;
    if (usable >= WH_MIN_WINDOWS && usable * RAREST_FACE >= clip->window_count && !frozen) {
        verdict->windows = usable;
        return true;
    }
    snprintf(verdict->reason, sizeof verdict->reason, "%s in %d of %d time windows",
             FAULTS[commonest], faults[commonest], clip->window_count);
    return false;
}

whorl_liveness_recipe whorl_liveness_choose_recipe(const whorl_liveness_sample *samples,
                                                   size_t count, whorl_liveness_recipe recipe)
{
    if (recipe != WHORL_RECIPE_AUTO)
        return recipe;
    size_t usable = 0, in_colour = 0;
    for (size_t i = 0; i < count; i++) {
        whorl_liveness_verdict verdict;
        usable += whorl_face_clip_suits(samples[i].clip, WHORL_RECIPE_MOTION, &verdict);
        in_colour += whorl_face_clip_suits(samples[i].clip, BEST_RECIPE, &verdict);
    }
    return 2 * in_colour > usable ? BEST_RECIPE : WHORL_RECIPE_MOTION;
}

void whorl_face_clip_free(whorl_face_clip *clip)
{
    free(clip);
}
