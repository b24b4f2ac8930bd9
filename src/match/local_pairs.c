#include "match/local_pairs.h"

static const float FLOW_WEIGHT = 0.8f; /* beside the cylinders' 1 */

enum {
    BATCH = 128,
    /* A small probe has few pairs to lose, so each of its minutiae may name more partners. */
    MIN_PARTNERS = 3,
    MAX_PARTNERS = 16,
};

/* Keeps `list` as the best `capacity` pairs offered so far; of equals, the earlier. */
static void offer(wh_local_pair *list, int *count, int capacity, wh_local_pair candidate)
{
    if (*count == capacity && candidate.similarity <= list[capacity - 1].similarity)
        return;
    int slot = *count < capacity ? (*count)++ : capacity - 1;
    for (; slot > 0 && list[slot - 1].similarity < candidate.similarity; slot--)
        list[slot] = list[slot - 1];
    list[slot] = candidate;
}

/* Of one of the probe's minutiae with `count` of the print's, from number `first`. */
static void rate_pairs(const whorl_probe *probe, int number, const wh_shape *print, int first,
                       int count, float *similarities)
{
    wh_cylinder_overlap overlaps[BATCH];
    probe->kernels.overlap(&probe->shape.cylinders[number], print->cylinders + first, count,
                           overlaps);
    for (int i = 0; i < count; i++)
        similarities[i] = wh_cylinder_similarity(overlaps[i]);
    if (probe->shape.rings && print->rings)
        for (int i = 0; i < count; i++)
            similarities[i] += FLOW_WEIGHT * wh_flow_rings_similarity(&probe->shape.rings[number],
                                                                      &print->rings[first + i]);
}

static int find_partners(const whorl_probe *probe, int number, const wh_shape *print, int wanted,
                         wh_local_pair *partners)
{
    const int angle = wh_probe_heading(probe, number);
    const int max_turn = wh_probe_max_turn(probe);
    int count = 0;
    for (int first = 0; first < print->count; first += BATCH) {
        const int size = wh_min(BATCH, print->count - first);
        float similarities[BATCH];
        rate_pairs(probe, number, print, first, size, similarities);
        for (int i = 0; i < size; i++)
            if (wh_angle_gap(angle, print->minutiae[first + i].angle) <= max_turn)
                offer(partners, &count, wanted,
                      (wh_local_pair){{(uint16_t)number, (uint16_t)(first + i)}, similarities[i]});
    }
    return count;
}

void wh_find_local_pairs(const whorl_probe *probe, const wh_shape *print, wh_local_pairs *local)
{
    const int wanted =
        wh_clamp(WH_MAX_LOCAL_PAIRS / probe->shape.count + 1, MIN_PARTNERS, MAX_PARTNERS);
    local->count = 0;
    for (int number = 0; number < probe->shape.count; number++) {
        wh_local_pair partners[MAX_PARTNERS];
        const int count = find_partners(probe, number, print, wanted, partners);
        for (int i = 0; i < count; i++)
            offer(local->pairs, &local->count, WH_MAX_LOCAL_PAIRS, partners[i]);
    }
}

float wh_pair_similarity(const whorl_probe *probe, const wh_shape *print, whorl_pair pair)
{
    float similarity;
    rate_pairs(probe, pair.probe, print, pair.print, 1, &similarity);
    return similarity;
}
