#include "match/descriptors/flow_rings.h"

#include "template/frame.h"

/* Rings of radius 22, 44, 68 and 94 pixels. */
static WH_DEVICE_FN const int8_t RING_OFFSETS[WH_RING_SAMPLES][2] = {
    {22, 0},    {16, 16},  {0, 22},    {-16, 16},  {-22, 0},   {-16, -16}, {0, -22},   {16, -16},
    {44, 0},    {38, 22},  {22, 38},   {0, 44},    {-22, 38},  {-38, 22},  {-44, 0},   {-38, -22},
    {-22, -38}, {0, -44},  {22, -38},  {38, -22},  {68, 0},    {61, 30},   {42, 53},   {15, 66},
    {-15, 66},  {-42, 53}, {-61, 30},  {-68, 0},   {-61, -30}, {-42, -53}, {-15, -66}, {15, -66},
    {42, -53},  {61, -30}, {94, 0},    {85, 41},   {59, 73},   {21, 92},   {-21, 92},  {-59, 73},
    {-85, 41},  {-94, 0},  {-85, -41}, {-59, -73}, {-21, -92}, {21, -92},  {59, -73},  {85, -41},
};

/* In steps of the doubled angle: a sample counts against a pair beyond the first gap, and no more
 * so beyond the second. */
enum {
    NEUTRAL_GAP = 16,
    WORST_GAP = 2 * NEUTRAL_GAP,
    DOUBT = 10 * WH_MAX_QUALITY, /* as if this much neutral flow were shared too */
};

WH_DEVICE_FN void wh_flow_rings_build(const whorl_template *features, int number,
                                      wh_flow_rings *rings)
{
    const wh_minutia minutia = features->minutiae[number];
    const wh_frame frame = wh_frame_of(&minutia);
    for (int i = 0; i < WH_RING_SAMPLES; i++) {
        const wh_point at = wh_frame_leave(
            &frame, (wh_point){(float)RING_OFFSETS[i][0], (float)RING_OFFSETS[i][1]});
        const wh_map_cell *cell = wh_template_cell(features, (int)at.x, (int)at.y);
        rings->flow[i] = cell ? (uint8_t)(cell->flow - 2 * minutia.angle) : 0;
        rings->quality[i] = cell ? cell->quality : 0;
    }
}

WH_DEVICE_FN float wh_flow_rings_similarity(const wh_flow_rings *a, const wh_flow_rings *b)
{
    int32_t shared = 0;
    int32_t gaps = 0;
#ifdef __CUDA_ARCH__
    const unsigned each_byte = 0x01010101;
    for (int i = 0; i < WH_RING_SAMPLES / 4; i++) {
        const unsigned gap =
            __vabs4(__vsub4(((const unsigned *)a->flow)[i], ((const unsigned *)b->flow)[i]));
        const unsigned weight =
            __vminu4(((const unsigned *)a->quality)[i], ((const unsigned *)b->quality)[i]);
        shared += (int32_t)__dp4a(weight, each_byte, 0U);
        gaps += (int32_t)__dp4a(weight, __vminu4(gap, WORST_GAP * each_byte), 0U);
    }
#else
    /* Narrow types and plain comparisons, which compilers turn into vector code. */
    for (int i = 0; i < WH_RING_SAMPLES; i++) {
        const uint8_t ahead = a->flow[i] - b->flow[i];
        const uint8_t behind = b->flow[i] - a->flow[i];
        const uint8_t gap = ahead < behind ? ahead : behind;
        const uint8_t capped = gap < WORST_GAP ? gap : WORST_GAP;
        const uint8_t weight = a->quality[i] < b->quality[i] ? a->quality[i] : b->quality[i];
        shared += weight;
        gaps += (uint16_t)(weight * capped);
    }
#endif
    return (float)(shared * NEUTRAL_GAP - gaps) / (float)((shared + DOUBT) * NEUTRAL_GAP);
}
