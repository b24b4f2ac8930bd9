/* A device that can screen an index. */
#ifndef WH_SEARCH_BACKEND_H
#define WH_SEARCH_BACKEND_H

#include "base/cuda.h"
#include "search/screen.h"

WHORL_BEGIN

typedef struct wh_backend {
    char name[WH_DEVICE_NAME_SIZE];
    void *state;
    /* Gives each print the sum of the panels' scores. Safe to call from many threads. */
    whorl_status (*screen)(const void *state, const wh_panel *panels, int panel_count, int threads,
                           uint16_t *scores, whorl_error *error);
    void (*close)(void *state);
} wh_backend;

/* Both take the sketches of an index, part by part. What the parts point to must outlive the
 * backend. */
whorl_status wh_backend_open_cpu(const wh_sketches *parts, size_t part_count, unsigned cpu_features,
                                 wh_backend *backend, whorl_error *error);
whorl_status wh_backend_open_cuda(const wh_sketches *parts, size_t part_count, size_t memory,
                                  wh_backend *backend, whorl_error *error);

WHORL_END

#endif
