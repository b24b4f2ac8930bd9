#include "match/flow_rings.h"

#include "match/frame.h"

static const struct {
    float radius;
    int samples;
} RINGS[] = {{22, 8}, {44, 12}, {68, 14}, {94, 14}};

/* In steps of the doubled angle: a sample counts against a pair beyond the first gap, and no more
 * so beyond the second. */
enum {
    NEUTRAL_GAP = 16,
    WORST_GAP = 2 * NEUTRAL_GAP,
    DOUBT = 10 * WH_MAX_QUALITY, /* as if this much neutral flow were shared too */
};

void wh_flow_rings_build(const whorl_template *features, wh_flow_rings *rings)
{
    wh_point offsets[WH_RING_SAMPLES];
    wh_point *next = offsets;
    for (size_t ring = 0; ring < WH_COUNT(RINGS); ring++) {
        for (int i = 0; i < RINGS[ring].samples; i++) {
            const float radians = 2 * WH_PI * (float)i / (float)RINGS[ring].samples;
            *next++ =
                (wh_point){RINGS[ring].radius * cosf(radians), RINGS[ring].radius * sinf(radians)};
        }
    }
    for (int number = 0; number < features->minutia_count; number++) {
        const wh_minutia *minutia = &features->minutiae[number];
        const wh_frame frame = wh_frame_of(minutia);
        for (int i = 0; i < WH_RING_SAMPLES; i++) {
            const wh_point at = wh_frame_leave(&frame, offsets[i]);
            const wh_map_cell *cell = wh_template_cell(features, (int)at.x, (int)at.y);
            rings[number].flow[i] = cell ? (uint8_t)(cell->flow - 2 * minutia->angle) : 0;
            rings[number].quality[i] = cell ? cell->quality : 0;
        }
    }
}

float wh_flow_rings_similarity(const wh_flow_rings *a, const wh_flow_rings *b)
{
    /* Narrow types and plain comparisons, which compilers turn into vector code. */
    int32_t shared = 0;
    int32_t gaps = 0;
    for (int i = 0; i < WH_RING_SAMPLES; i++) {
        const uint8_t ahead = a->flow[i] - b->flow[i];
        const uint8_t behind = b->flow[i] - a->flow[i];
        const uint8_t gap = ahead < behind ? ahead : behind;
        const uint8_t capped = gap < WORST_GAP ? gap : WORST_GAP;
        const uint8_t weight = a->quality[i] < b->quality[i] ? a->quality[i] : b->quality[i];
        shared += weight;
        gaps += (uint16_t)(weight * capped);
    }
    return (float)(shared * NEUTRAL_GAP - gaps) / (float)((shared + DOUBT) * NEUTRAL_GAP);
}
