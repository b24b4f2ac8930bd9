/* Scoring a list on the GPU, in ALFI's pipeline: while the GPU matches one batch, the host's
 * threads turn the last one's evidence into scores and unpack the next. */
#ifndef WH_MATCH_CUDA_PIPELINE_H
#define WH_MATCH_CUDA_PIPELINE_H

#include "match/cuda/matcher.h"
#include "whorl/gpus.h"

enum {
    WH_WANTED = -2 /* a score still to be found */
};

/* The batches go to these in turn. */
typedef struct wh_gpu_matchers {
    int count;
    wh_gpu_matcher *items[WHORL_MAX_GPUS];
} wh_gpu_matchers;

/* One probe against a list. */
typedef struct wh_pass {
    const whorl_probe *probe;
    const void *list;
    size_t count;
    wh_span (*encoded)(const void *list, size_t number); /* one of its templates */
    int *scores;
    int threads;
    const whorl_progress *progress;
    bool in_step;    /* wait for each batch before starting the next: the benchmark's baseline */
    double deadline; /* as for wh_is_past */
    size_t next;     /* the first print that has not been dealt with */
} wh_pass;

/* Replaces WH_WANTED with the score wherever the GPU can. What it cannot take, such as palms and
 * damaged templates, stays wanted. So does everything if there is no GPU. Past the deadline, it
 * ends the batches in hand and leaves `next` short of the list's end. */
whorl_status wh_score_on_gpus(const wh_gpu_matchers *gpus, wh_pass *pass, whorl_error *error);

#endif
