/* Finding the largest face in a frame, and following it through a clip. */
#ifndef WH_LIVENESS_FACE_DETECT_H
#define WH_LIVENESS_FACE_DETECT_H

#include "liveness/face/cascade_scan.h"

/* Give the cascade, and start the rest as zeros. */
typedef struct wh_face_track {
    const wh_cascade *cascade;
    wh_box last; /* where the face was last seen */
    int wait;    /* frames until the whole of one may be searched again */
} wh_face_track;

/* In both, a box of width 0 means no face. Any other lies within the frame. */
whorl_status wh_find_face(const wh_cascade *cascade, const uint8_t *grey, int width, int height,
                          wh_box *box, whorl_error *error);

/* For the frames of one clip, in order. It looks near the last face first. */
whorl_status wh_track_face(wh_face_track *track, const uint8_t *grey, int width, int height,
                           wh_box *box, whorl_error *error);

#endif
