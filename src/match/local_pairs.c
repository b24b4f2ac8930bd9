#include "match/local_pairs.h"

#include "base/team.h"
#include "match/keys.h"

static const float FLOW_WEIGHT = 0.8f; /* beside the cylinders' 1 */

enum {
    BATCH = WH_TEAM_SIZE == 1 ? 64 : 1, /* a lone thread fills its vectors instead */
    /* A small probe has few pairs to lose, so each of its minutiae may name more partners. */
    MIN_PARTNERS = 3,
    MAX_PARTNERS = 16,
};

/* A key's rank is this less the similarity, which is positive and puts the most alike first. */
static const float ABOVE_ANY_SIMILARITY = 2;
static const uint32_t NO_PARTNER = UINT32_MAX;

WH_DUAL void wh_local_pairs_lay_out(wh_local_pairs *local, const whorl_probe *probe, wh_room *room)
{
    const int count = probe->shape.count;
    local->partners = wh_clamp(WH_MAX_LOCAL_PAIRS / count + 1, MIN_PARTNERS, MAX_PARTNERS);
    local->keys = WH_TAKE(room, uint64_t, count * local->partners);
    local->spare = WH_TAKE(room, uint64_t, count * local->partners);
}

WH_DUAL whorl_pair wh_local_pair(const wh_local_pairs *local, int place)
{
    return wh_key_pair(local->keys[place]);
}

WH_DUAL float wh_local_similarity(const wh_local_pairs *local, int place)
{
    return ABOVE_ANY_SIMILARITY - wh_bits_float(wh_key_rank(local->keys[place]));
}

/* Of one of the probe's minutiae, whose cylinder is given, with some of the print's. */
WH_LOCAL void rate_pairs(const whorl_probe *probe, int number, const wh_cylinder *cylinder,
                         const wh_shape *print, const uint16_t *partners, int count,
                         float *similarities)
{
    wh_cylinder_overlap overlaps[BATCH];
#ifdef __CUDACC__
    wh_cylinder_overlap_c(cylinder, print->cylinders, partners, count, overlaps);
#else
    probe->kernels.overlap(cylinder, print->cylinders, partners, count, overlaps);
#endif
    for (int i = 0; i < count; i++)
        similarities[i] = wh_cylinder_similarity(overlaps[i]);
    if (probe->shape.rings && print->rings)
        for (int i = 0; i < count; i++)
            similarities[i] += FLOW_WEIGHT * wh_flow_rings_similarity(&probe->shape.rings[number],
                                                                      &print->rings[partners[i]]);
}

/* Returns how many of the `wanted` keys name a partner. */
WH_LOCAL int find_partners(const whorl_probe *probe, int number, const wh_shape *print, int wanted,
                           uint64_t *keys)
{
    for (int i = 0; i < wanted; i++)
        keys[i] = wh_pair_key(NO_PARTNER, number, i);
    const wh_cylinder cylinder = probe->shape.cylinders[number];
    const int heading = wh_probe_heading(probe, number);
    const int max_turn = wh_probe_max_turn(probe);
    int found = 0;
    for (int next = 0; next < print->count;) {
        uint16_t partners[BATCH];
        int count = 0;
        for (; next < print->count && count < BATCH; next++) {
            partners[count] = (uint16_t)next;
            count += wh_angle_gap(heading, print->minutiae[next].angle) <= max_turn;
        }
        float similarities[BATCH];
        rate_pairs(probe, number, &cylinder, print, partners, count, similarities);
        for (int i = 0; i < count; i++)
            wh_keep_least(keys, wanted,
                          wh_pair_key(wh_float_bits(ABOVE_ANY_SIMILARITY - similarities[i]), number,
                                      partners[i]));
        found += count;
    }
    return wh_min(found, wanted);
}

WH_DUAL void wh_find_local_pairs(const whorl_probe *probe, const wh_shape *print,
                                 wh_local_pairs *local)
{
    int found = 0;
    WH_TEAM_FOR (number, probe->shape.count)
        found += find_partners(probe, number, print, local->partners,
                               local->keys + number * local->partners);
    wh_team_sort(local->keys, local->spare, probe->shape.count * local->partners);
    local->count = wh_min(wh_team_sum(found), WH_MAX_LOCAL_PAIRS);
}

WH_DUAL float wh_pair_similarity(const whorl_probe *probe, const wh_shape *print, whorl_pair pair)
{
    float similarity;
    rate_pairs(probe, pair.probe, &probe->shape.cylinders[pair.probe], print, &pair.print, 1,
               &similarity);
    return similarity;
}
