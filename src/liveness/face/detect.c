#include "liveness/face/detect.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"

static const float SCALE_STEP = 1.1f;
/* A face narrower than this fraction of the frame's shorter side is not the one who stands before
 * it.
 */
static const float MIN_SHARE = 1 / 12.0f;

/* A face passes in several windows, whose edges agree to within this fraction of their size. */
static const float AGREEMENT = 0.2f;
/* Windows this much smaller than a face that has been found have nothing to add to it. */
static const float SMALLEST_OF_FACE = 0.65f;

/* How far a face may move, as a fraction of its size, and grow from one frame to the next. */
static const float MOVEMENT = 0.3f;
static const float GROWTH = 1.35f;

enum {
    MIN_WINDOWS = 4,
    MAX_WINDOWS = 2000, /* a faulty cascade may pass them all */
    /* Searching a whole frame takes longer than one lasts. */
    FRAMES_PER_SEARCH = 10,
};

typedef struct group {
    int parent;
    int count;
    wh_box sum;
} group;

static bool agree(wh_box a, wh_box b)
{
    const int gap = wh_max(wh_max(abs(a.x - b.x), abs(a.x + a.width - b.x - b.width)),
                           wh_max(abs(a.y - b.y), abs(a.y + a.height - b.y - b.height)));
    return (float)gap <=
           AGREEMENT * (float)(wh_min(a.width, b.width) + wh_min(a.height, b.height)) / 2;
}

static int root_of(group *groups, int number)
{
    while (groups[number].parent != number)
        number = groups[number].parent = groups[groups[number].parent].parent;
    return number;
}

static wh_box mean_of(const group *windows)
{
    const float share = 1 / (float)windows->count;
    const wh_box sum = windows->sum;
    return (wh_box){wh_round((float)sum.x * share), wh_round((float)sum.y * share),
                    wh_round((float)sum.width * share), wh_round((float)sum.height * share)};
}

/* The mean of the largest group of agreeing windows that has enough of them. */
static wh_box largest_face(const wh_writer *hits)
{
    const wh_box *windows = (const wh_box *)hits->data;
    const int count = (int)wh_min_size(hits->size / sizeof *windows, MAX_WINDOWS);
    group groups[MAX_WINDOWS];
    for (int i = 0; i < count; i++) {
        groups[i] = (group){.parent = i};
        for (int earlier = 0; earlier < i; earlier++)
            if (agree(windows[i], windows[earlier]))
                groups[root_of(groups, earlier)].parent = i;
    }
    for (int i = 0; i < count; i++) {
        group *own = &groups[root_of(groups, i)];
        own->count++;
        own->sum = (wh_box){own->sum.x + windows[i].x, own->sum.y + windows[i].y,
                            own->sum.width + windows[i].width, own->sum.height + windows[i].height};
    }
    wh_box largest = {0};
    for (int i = 0; i < count; i++)
        if (groups[i].count >= MIN_WINDOWS && mean_of(&groups[i]).width > largest.width)
            largest = mean_of(&groups[i]);
    return largest;
}

static wh_box within(wh_box box, wh_box bounds)
{
    const int left = wh_max(box.x, bounds.x);
    const int top = wh_max(box.y, bounds.y);
    const int width = wh_min(box.x + box.width, bounds.x + bounds.width) - left;
    const int height = wh_min(box.y + box.height, bounds.y + bounds.height) - top;
    return width > 0 && height > 0 ? (wh_box){left, top, width, height} : (wh_box){0};
}

/* From the widest windows down, since the narrow ones are many and seldom needed. */
static whorl_status search(const wh_cascade *cascade, const wh_scan_area *area, float narrowest,
                           float widest, wh_box *face, whorl_error *error)
{
    const float side = (float)cascade->width;
    const float fitting =
        wh_minf((float)area->part.width / side, (float)area->part.height / (float)cascade->height);
    int steps = -1;
    while (powf(SCALE_STEP, (float)(steps + 1)) <= wh_minf(fitting, widest / side))
        steps++;

    *face = (wh_box){0};
    wh_writer hits = {0};
    whorl_status status = WHORL_OK;
    for (; steps >= 0 && status == WHORL_OK; steps--) {
        const float scale = powf(SCALE_STEP, (float)steps);
        if (scale * side < wh_maxf(narrowest, SMALLEST_OF_FACE * (float)face->width))
            break;
        status = wh_cascade_scan(cascade, area, scale, &hits, error);
        *face = within(largest_face(&hits), area->part);
    }
    wh_writer_discard(&hits);
    return status;
}

whorl_status wh_find_face(const wh_cascade *cascade, const uint8_t *grey, int width, int height,
                          wh_box *box, whorl_error *error)
{
    const wh_scan_area frame = {grey, width, {0, 0, width, height}};
    return search(cascade, &frame, MIN_SHARE * (float)wh_min(width, height), INFINITY, box, error);
}

whorl_status wh_track_face(wh_face_track *track, const uint8_t *grey, int width, int height,
                           wh_box *box, whorl_error *error)
{
    const wh_box last = track->last;
    const int margin = wh_round(MOVEMENT * (float)last.width);
    const wh_box around = {last.x - margin, last.y - margin, last.width + 2 * margin,
                           last.height + 2 * margin};
    const wh_scan_area near = {grey, width, within(around, (wh_box){0, 0, width, height})};
    WH_TRY(search(track->cascade, &near, (float)last.width / GROWTH, (float)last.width * GROWTH,
                  box, error));

    track->wait -= track->wait > 0;
    if (!box->width && !track->wait) {
        track->wait = FRAMES_PER_SEARCH;
        WH_TRY(wh_find_face(track->cascade, grey, width, height, box, error));
    }
    if (box->width)
        track->last = *box;
    return WHORL_OK;
}
