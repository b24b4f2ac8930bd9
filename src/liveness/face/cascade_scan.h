/* Trying a cascade on every window of one size. */
#ifndef WH_LIVENESS_FACE_CASCADE_SCAN_H
#define WH_LIVENESS_FACE_CASCADE_SCAN_H

#include "base/writer.h"
#include "liveness/face/cascade.h"

typedef struct wh_box {
    int x, y, width, height;
} wh_box;

/* A part of a frame, whose rows are `stride` apart. */
typedef struct wh_scan_area {
    const uint8_t *frame;
    int stride;
    wh_box part;
} wh_scan_area;

/* Appends a wh_box, in the frame's pixels, for each window that passes. The windows are `scale`
 * times the cascade's own. */
whorl_status wh_cascade_scan(const wh_cascade *cascade, const wh_scan_area *area, float scale,
                             wh_writer *hits, whorl_error *error);

#endif
