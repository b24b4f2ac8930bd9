#include "extract/detect.h"

#include <stdlib.h>

/* Lengths are in periods. */
static const float TRACE_LENGTH = 2;
static const float MIN_LENGTH = 0.7f; /* a shorter line is a spur, an island or a pore */
static const float EDGE_MARGIN = 0.9f;
static const float MAX_TIP_ADVANCE = 0.6f;
static const float FLOW_LOOKBACK = 0.5f;
static const float TRACE_SHARE = 0.15f; /* of the direction; the flow gives the rest */

static const float TIP_STEP = 0.5f; /* pixels */
enum {
    INTERIOR_PROBES = 8,
    FIRST_CAPACITY = 256
};

bool wh_is_interior(const wh_ridges *ridges, float x, float y, float radius)
{
    for (int i = 0; i < INTERIOR_PROBES; i++) {
        const float angle = 2 * WH_PI * (float)i / INTERIOR_PROBES;
        if (!wh_on_print(ridges, wh_round(x + radius * cosf(angle)),
                         wh_round(y + radius * sinf(angle))))
            return false;
    }
    return true;
}

/* The next pixel of a line, or -1. Straight steps come first, so that no corner is skipped. */
static int step_on(const wh_skeleton *skeleton, int pixel, int previous, int earlier)
{
    static const int order[WH_NEIGHBOURS] = {0, 2, 4, 6, 1, 3, 5, 7};
    for (int i = 0; i < WH_NEIGHBOURS; i++) {
        const int next = pixel + skeleton->around[order[i]];
        if (wh_skeleton_has(skeleton, next) && next != previous && next != earlier)
            return next;
    }
    return -1;
}

/* Where the line from a tip ends, meets another or has gone `steps` pixels. */
static int trace(const wh_skeleton *skeleton, int tip, int steps)
{
    int pixel = tip;
    int previous = -1;
    int earlier = -1;
    for (int i = 0; i < steps; i++) {
        const int next = step_on(skeleton, pixel, previous, earlier);
        if (next < 0)
            break;
        earlier = previous;
        previous = pixel;
        pixel = next;
        if (wh_skeleton_branches(skeleton, pixel) != 2)
            break;
    }
    return pixel;
}

/* The trace says which way along the flow, and corrects it a little where ridges curve. */
static void orient(const wh_ridges *ridges, float traced, wh_detection *tip)
{
    const float back = FLOW_LOOKBACK * tip->period;
    const float flow =
        wh_flow_at(ridges, tip->x + back * cosf(traced), tip->y - back * sinf(traced));
    const float turn = remainderf(flow - traced, WH_PI);
    tip->direction = traced + (1 - TRACE_SHARE) * turn;
    tip->agreement = cosf(turn);
}

/* Moves out to where the response changes sign. That point stays put when more ink joins an
 * ending to its neighbour, and so turns a ridge's tip into a valley's. */
static void advance(const wh_plane *response, wh_polarity polarity, wh_detection *tip)
{
    const float dx = -TIP_STEP * cosf(tip->direction);
    const float dy = TIP_STEP * sinf(tip->direction);
    for (int left = wh_round(MAX_TIP_ADVANCE * tip->period / TIP_STEP); left > 0; left--) {
        if (wh_plane_sample(response, tip->x, tip->y) * (float)polarity <= 0)
            break;
        tip->x += dx;
        tip->y += dy;
    }
}

static bool examine_tip(const wh_ridges *ridges, const wh_skeleton *skeleton, int pixel,
                        wh_detection *tip)
{
    const div_t start = div(pixel, skeleton->pitch);
    *tip = (wh_detection){
        .x = (float)start.rem,
        .y = (float)start.quot,
        .type = skeleton->polarity == WH_RIDGES ? WHORL_MINUTIA_ENDING : WHORL_MINUTIA_BIFURCATION,
        .quality = 1,
    };
    tip->period = wh_grid_sample(ridges, &ridges->period, tip->x, tip->y);
    const div_t end =
        div(trace(skeleton, pixel, wh_round(TRACE_LENGTH * tip->period)), skeleton->pitch);
    const float dx = (float)(end.rem - start.rem);
    const float dy = (float)(end.quot - start.quot);
    tip->length = hypotf(dx, dy) / tip->period;
    if (tip->length < MIN_LENGTH)
        return false;
    orient(ridges, wh_direction_of(-dy, dx), tip);
    advance(&ridges->response, skeleton->polarity, tip);
    return wh_is_interior(ridges, tip->x, tip->y, EDGE_MARGIN * tip->period);
}

whorl_status wh_add_detection(wh_detections *list, const wh_detection *tip, whorl_error *error)
{
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity ? 2 * list->capacity : FIRST_CAPACITY;
        wh_detection *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return wh_fail_memory(error);
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = *tip;
    return WHORL_OK;
}

whorl_status wh_detect_minutiae(const wh_ridges *ridges, const wh_skeleton *skeleton,
                                wh_detections *detections, whorl_error *error)
{
    for (int word = 0; word < skeleton->height * skeleton->tips.stride; word++) {
        for (uint64_t bits = skeleton->tips.words[word]; bits; bits &= bits - 1) {
            wh_detection tip;
            if (examine_tip(ridges, skeleton, word * WH_WORD_BITS + wh_lowest_bit(bits), &tip))
                WH_TRY(wh_add_detection(detections, &tip, error));
        }
    }
    return WHORL_OK;
}
