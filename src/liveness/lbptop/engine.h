/* What counts the codes behind a whorl_lbptop: the CPU or an OpenCL device. */
#ifndef WH_LIVENESS_LBPTOP_ENGINE_H
#define WH_LIVENESS_LBPTOP_ENGINE_H

#include "liveness/lbptop/plan.h"

/* The first member of each engine's own state. The plan must outlive it. */
typedef struct wh_lbp_engine wh_lbp_engine;
struct wh_lbp_engine {
    /* Once it has before + 1 + after frames, each new one completes a frame of centres. */
    whorl_status (*add)(wh_lbp_engine *engine, const uint8_t *pixels, size_t stride,
                        whorl_error *error);
    /* Sets `counts` to those since the last reset. */
    whorl_status (*read)(wh_lbp_engine *engine, whorl_lbp_plane plane, uint64_t *counts,
                         whorl_error *error);
    void (*reset)(wh_lbp_engine *engine);
    void (*close)(wh_lbp_engine *engine);
};

/* Each may leave an engine to be closed even when it fails. */
whorl_status wh_lbp_cpu_open(const wh_lbp_plan *plan, unsigned cpu_features, wh_lbp_engine **engine,
                             whorl_error *error);
whorl_status wh_lbp_opencl_open(const wh_lbp_plan *plan, wh_lbp_engine **engine,
                                whorl_error *error);

/* whorl_lbptop_create, held to some of the processor's features. */
whorl_status wh_lbptop_create(int width, int height, const whorl_lbptop_options *options,
                              unsigned cpu_features, whorl_lbptop **lbptop, whorl_error *error);

#endif
