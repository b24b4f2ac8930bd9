/* The CPU's kernel: the codes of a run of centres that lie side by side. */
#ifndef WH_LIVENESS_LBPTOP_KERNEL_H
#define WH_LIVENESS_LBPTOP_KERNEL_H

#include "liveness/lbptop/circle.h"

enum {
    WH_LBP_RUN = 1024,  /* the most centres in a run */
    WH_LBP_VECTOR = 32, /* a kernel may round a run up to a multiple of this */
    WH_LBP_OCTET = 8,
};

/* Eight neighbours, or four: they make one byte of a code. */
typedef struct wh_lbp_octet {
    const wh_lbp_neighbour *neighbours;
    int count;
    ptrdiff_t steps[WH_LBP_OCTET][WH_LBP_CORNERS]; /* from a centre to each corner */
} wh_lbp_octet;

typedef void wh_lbp_run(const wh_lbp_octet *octet, const uint8_t *centres, int count,
                        uint8_t *codes);

wh_lbp_run wh_lbp_run_c, wh_lbp_run_avx2;

#endif
