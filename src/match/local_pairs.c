#include "match/local_pairs.h"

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

static int find_partners(const whorl_probe *probe, int number, const wh_shape *print, int wanted,
                         wh_local_pair *partners)
{
    const int angle = wh_probe_heading(probe, number);
    const int max_turn = wh_probe_max_turn(probe);
    int count = 0;
    for (int first = 0; first < print->count; first += BATCH) {
        const int size = wh_min(BATCH, print->count - first);
        wh_cylinder_overlap overlaps[BATCH];
        float similarities[BATCH];
        probe->kernels.overlap(&probe->shape.cylinders[number], print->cylinders + first, size,
                               overlaps);
        for (int i = 0; i < size; i++)
            similarities[i] = wh_cylinder_similarity(overlaps[i]);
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
    wh_cylinder_overlap overlap;
    probe->kernels.overlap(&probe->shape.cylinders[pair.probe], &print->cylinders[pair.print], 1,
                           &overlap);
    return wh_cylinder_similarity(overlap);
}
