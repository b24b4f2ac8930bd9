/* The text of the OpenCL kernel, specialised for a plan. It does not depend on the frames' size. */
#ifndef WH_LIVENESS_LBPTOP_OPENCL_SOURCE_H
#define WH_LIVENESS_LBPTOP_OPENCL_SOURCE_H

#include "base/writer.h"
#include "liveness/lbptop/plan.h"

enum {
    WH_LBP_TILE_X = 64,
    WH_LBP_TILE_Y = 16,
};

/* Writes it with a final zero. The kernel keeps the planes' counts end to end. */
void wh_lbp_source(const wh_lbp_plan *plan, wh_writer *text);

#endif
