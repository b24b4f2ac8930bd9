/* A gallery kept loaded, for programs that search it again and again while it changes. */
#ifndef WHORL_RESIDENT_H
#define WHORL_RESIDENT_H

#include "whorl/common.h"
#include "whorl/search.h"

WHORL_BEGIN

/* Any number of threads may use it at once. It only reads: change the gallery through a
 * whorl_gallery, in this program or another. */
typedef struct whorl_resident whorl_resident;

typedef struct whorl_resident_options {
    whorl_device device;     /* WHORL_DEVICE_AUTO takes a usable GPU, however small the gallery */
    size_t gpu_memory;       /* as for a searcher */
    int threads;             /* for all the searches together; 0 uses every core */
    whorl_progress progress; /* of building the index while opening */
    /* A removed print is hidden at once. After this long the index is loaded anew, which also takes
     * it out of memory. The default is a minute, and another for every million prints. */
    double erasure_seconds;
    whorl_gpus gpus;
    uint64_t spare[5];
} whorl_resident_options;

whorl_status whorl_resident_open(const char *path, const whorl_resident_options *options,
                                 whorl_resident **resident, whorl_error *error);

/* No other call may be under way. Candidates stay valid. */
void whorl_resident_close(whorl_resident *resident);

/* Gives what a new index of the gallery would, with every change committed before this call. A long
 * search takes turns with the others, and does not hold them up. The options' `progress` is called
 * on the caller's thread, ten times a second and at the end, and so can cancel a search that is
 * still waiting; their `threads` and `stage_seconds` are not used. `prints`, unless NULL, gets the
 * size of the gallery that was searched. */
whorl_status whorl_resident_search(whorl_resident *resident, const whorl_query *query,
                                   const whorl_search_options *options,
                                   whorl_candidates **candidates, size_t *prints,
                                   whorl_error *error);

/* The same for whorl_search_together. */
whorl_status whorl_resident_search_together(whorl_resident *resident, const whorl_query *queries,
                                            size_t query_count, const whorl_search_options *options,
                                            whorl_fused_list **people, whorl_error *error);

/* Catches up now, as every search does first, and an idle resident does every second. */
whorl_status whorl_resident_refresh(whorl_resident *resident, whorl_error *error);

typedef struct whorl_resident_info {
    size_t prints;     /* when it last caught up */
    char device[256];  /* "cpu", or the GPU's name */
    size_t waiting;    /* the calls not yet answered */
    uint64_t searches; /* so far */
    uint64_t batches;  /* the groups in which they ran */
    uint64_t loads;    /* how often the whole index was put on the device */
    WHORL_SPARE;
} whorl_resident_info;

/* It never waits for a search. */
whorl_resident_info whorl_resident_describe(whorl_resident *resident);

WHORL_END

#endif
