/* A CUDA stream, with the memory and the events that work on it needs. */
#ifndef WH_GPU_STREAM_H
#define WH_GPU_STREAM_H

#include "gpu/device.h"

WHORL_BEGIN

typedef struct wh_gpu_buffer {
    uint8_t *bytes;
    size_t size;
} wh_gpu_buffer;

enum {
    WH_MAX_KEPT = 4
};

/* Constant bytes of the host's, and their copy on the GPU. */
typedef struct wh_gpu_kept {
    const uint8_t *original;
    uint8_t *copy;
} wh_gpu_kept;

/* A zeroed stream is ready for use, on the first GPU. Work on it needs a wh_gpu_scope. */
typedef struct wh_gpu_stream {
    wh_gpu gpu;
    struct CUstream_st *handle;
    struct CUevent_st *idle;
    struct CUevent_st *marks[2]; /* for its user to record and wait for */
    wh_gpu_buffer device; /* these two are scratch, which one call does not leave to the next */
    wh_gpu_buffer pinned; /* on the host, for transfers */
    wh_gpu_kept kept[WH_MAX_KEPT];
} wh_gpu_stream;

/* Both open the stream if need be, and grow its buffers if they are smaller. The first is for a
 * size that will not change; the second takes more than is asked. */
whorl_status wh_gpu_stream_open(wh_gpu_stream *stream, size_t pinned, whorl_error *error);
whorl_status wh_gpu_stream_reserve(wh_gpu_stream *stream, size_t device, size_t pinned,
                                   whorl_error *error);

/* Copies the bytes to the GPU, unless an earlier call has. They are known by their address, so they
 * must not change while the stream is open. */
whorl_status wh_gpu_stream_keep(wh_gpu_stream *stream, const uint8_t *bytes, size_t size,
                                const uint8_t **copy, whorl_error *error);

/* Waits for the stream, and reports a failure of anything that was put on it. */
whorl_status wh_gpu_stream_wait(const wh_gpu_stream *stream, whorl_error *error);

/* Waits asleep, so that the core can do other work. */
whorl_status wh_gpu_stream_sleep(const wh_gpu_stream *stream, whorl_error *error);

void wh_gpu_stream_free_pinned(wh_gpu_stream *stream);

/* Leaves the stream ready for use again. */
void wh_gpu_stream_close(wh_gpu_stream *stream);

WHORL_END

#endif
