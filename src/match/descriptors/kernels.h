/* The fastest ways that a processor has to compare descriptors. */
#ifndef WH_MATCH_DESCRIPTORS_KERNELS_H
#define WH_MATCH_DESCRIPTORS_KERNELS_H

#include "match/descriptors/cylinder.h"
#include "match/descriptors/embedding.h"

typedef struct wh_descriptor_kernels {
    wh_overlap_kernel *overlap;
    wh_agreement_kernel *agreement;
} wh_descriptor_kernels;

wh_descriptor_kernels wh_descriptor_kernels_for(unsigned cpu_features);

#endif
