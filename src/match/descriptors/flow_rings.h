/* The ridge flow on rings around a minutia, relative to its direction (after Tico and
 * Kuosmanen, 2003). It tells minutiae apart where a mark has too few for cylinders to do so. */
#ifndef WH_MATCH_DESCRIPTORS_FLOW_RINGS_H
#define WH_MATCH_DESCRIPTORS_FLOW_RINGS_H

#include <stdalign.h>

#include "template/template.h"

enum {
    WH_RING_SAMPLES = 48
};

typedef struct wh_flow_rings {
    alignas(16) uint8_t flow[WH_RING_SAMPLES]; /* doubled, as in the map */
    uint8_t quality[WH_RING_SAMPLES];          /* 0 off the print */
} wh_flow_rings;

/* The template must have a map. */
WH_DEVICE_FN void wh_flow_rings_build(const whorl_template *features, int number,
                                      wh_flow_rings *rings);

/* From -1 to 1: positive if the flow agrees better than usual, and near 0 if little is shared. */
WH_DEVICE_FN float wh_flow_rings_similarity(const wh_flow_rings *a, const wh_flow_rings *b);

#endif
