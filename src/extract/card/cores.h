/* Telling fingers by their cores. The ridges of a fingertip bend round one place; those of the
 * lower joints, a bar code and a neighbour's rim do not. Lengths are in cells. */
#ifndef WH_EXTRACT_CARD_CORES_H
#define WH_EXTRACT_CARD_CORES_H

#include "extract/card/field.h"

enum {
    WH_MAX_CORES = 100,
    WH_FINGER_RADIUS = 40, /* of a rolled print */
};

#define WH_SURE_STRENGTH 0.5F

typedef struct wh_core {
    whorl_point at;
    float strength;   /* about 1 for a clear whorl or loop; 0 for a patch of skin without a core */
    bool is_doubtful; /* such a patch is small or faint, or lies below a finger as a joint does */
    bool is_plain;    /* it is known to be, and so is smaller than a rolled print */
} wh_core;

typedef struct wh_cores {
    wh_core items[WH_MAX_CORES];
    int count;
} wh_cores;

/* How the ridges bend round each place of a grid over the field. */
typedef struct wh_bends {
    int width, height;
    float cells; /* that each place sees */
    struct wh_bend *places;
} wh_bends;

/* Free them after a failure too. */
whorl_status wh_measure_bends(const wh_field *field, wh_bends *bends, whorl_error *error);
void wh_bends_free(wh_bends *bends);

/* The cores that are clear whichever way they lie. WHORL_ERR_LIMIT if there are too many. */
whorl_status wh_find_clear_cores(const wh_bends *bends, wh_cores *cores, whorl_error *error);

/* Finds the cores again, for fingers that are upright in the frame of `angle`. Fainter ones can
 * then be told from the hollow between two fingers, which is a core upside down. A clear core that
 * lies otherwise is kept if it stands alone. */
whorl_status wh_refine_cores(const wh_bends *bends, double angle, wh_cores *cores,
                             whorl_error *error);

static inline double wh_core_distance(const wh_core *a, const wh_core *b)
{
    return hypot(a->at.x - b->at.x, a->at.y - b->at.y);
}

#endif
