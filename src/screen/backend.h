/* A device that can screen an index. */
#ifndef WH_SCREEN_BACKEND_H
#define WH_SCREEN_BACKEND_H

#include "gpu/list.h"
#include "screen/kernel.h"

WHORL_BEGIN

/* One probe's panels. A print's score is the sum of those of its basis, counted from the first
 * level of that basis; or 0 if there are none. */
typedef struct wh_screening {
    const wh_panel *panels[WH_SCREEN_BASES];
    int panel_counts[WH_SCREEN_BASES];
    bool uses_codes; /* otherwise every print goes by its sketches */
    uint16_t *scores;
} wh_screening;

static inline wh_screen_basis wh_basis_of(const wh_screening *screening, const wh_sketches *prints,
                                          size_t print)
{
    return screening->uses_codes && wh_has_codes(prints, print) ? WH_BY_CODES : WH_BY_SKETCHES;
}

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
    size_t streamed_bytes; /* that lie off the device; each pass copies those that it reads */
    size_t staged_bytes;   /* of those, the ones that could not be pinned where they lie */
} wh_backend;

/* These take the sketches of an index, segment by segment. What the parts point to must outlive the
 * backend. A GPU gives up to `memory` bytes. */
whorl_status wh_backend_open_cpu(const wh_sketches *parts, size_t part_count, unsigned cpu_features,
                                 wh_backend *backend, whorl_error *error);
whorl_status wh_backend_open_cuda(wh_gpu gpu, const wh_sketches *parts, size_t part_count,
                                  size_t memory, wh_backend *backend, whorl_error *error);

/* Shares the prints out among the GPUs, each of which gives up to its `memory` bytes. */
whorl_status wh_backend_open_gpus(const wh_gpu_list *gpus, const wh_sketches *parts,
                                  size_t part_count, const size_t *memory, wh_backend *backend,
                                  whorl_error *error);

WHORL_END

#endif
