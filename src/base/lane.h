/* What one thread needs to work on the card, kept from one call to the next. */
#ifndef WH_BASE_LANE_H
#define WH_BASE_LANE_H

#include "base/error.h"

WHORL_BEGIN

typedef struct wh_buffer {
    uint8_t *bytes;
    size_t size;
} wh_buffer;

/* A zeroed lane is ready for use. */
typedef struct wh_lane {
    struct CUstream_st *stream;
    wh_buffer card;   /* these two are scratch, which one call does not leave to the next */
    wh_buffer pinned; /* on the host, for transfers */
    uint8_t *kept;    /* on the card */
} wh_lane;

/* Opens the stream, and grows the buffers if they are smaller. */
whorl_status wh_lane_reserve(wh_lane *lane, size_t card, size_t pinned, whorl_error *error);

/* Copies the bytes to `kept`, unless an earlier call has: a lane keeps one thing. */
whorl_status wh_lane_keep(wh_lane *lane, const uint8_t *bytes, size_t size, whorl_error *error);

/* Waits for the stream, and reports a failure of anything that was put on it. */
whorl_status wh_lane_wait(const wh_lane *lane, whorl_error *error);

/* Leaves the lane zeroed. */
void wh_lane_close(wh_lane *lane);

WHORL_END

#endif
