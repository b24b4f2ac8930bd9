/* A device that can screen an index. */
#ifndef WH_SCREEN_BACKEND_H
#define WH_SCREEN_BACKEND_H

#include "gpu/device.h"
#include "screen/kernel.h"

WHORL_BEGIN

/* One probe's panels, and where each print's sum of their scores goes. */
typedef struct wh_screening {
    const wh_panel *panels;
    int panel_count;
    uint16_t *scores;
} wh_screening;

typedef struct wh_backend {
    char name[WH_DEVICE_NAME_SIZE];
    void *state;
    /* Safe to call from many threads. */
    whorl_status (*screen)(const void *state, const wh_screening *screenings, size_t count,
                           int threads, whorl_error *error);
    void (*close)(void *state);
    /* Like malloc and free, for the memory that scores reach soonest. */
    void *(*allocate)(size_t size);
    void (*release)(void *memory);
    size_t device_bytes;
    size_t streamed_bytes; /* copied to the device in every pass */
    size_t staged_bytes;   /* of those, the ones that could not be pinned where they lie */
} wh_backend;

/* Both take the sketches of an index, segment by segment. What the parts point to must outlive the
 * backend. A GPU gives up to `memory` bytes. */
whorl_status wh_backend_open_cpu(const wh_sketches *parts, size_t part_count, unsigned cpu_features,
                                 wh_backend *backend, whorl_error *error);
whorl_status wh_backend_open_cuda(wh_gpu gpu, const wh_sketches *parts, size_t part_count,
                                  size_t memory, wh_backend *backend, whorl_error *error);

WHORL_END

#endif
