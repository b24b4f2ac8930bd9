#include "match/local_pairs.h"

#include "gpu/warp.h"
#include "match/keys.h"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#include "match/cuda/cylinder_tiles.cuh"
#define HAS_TENSOR_CORES 1
#else
#define HAS_TENSOR_CORES 0
#endif

static const float FLOW_WEIGHT = 0.8f; /* beside the cylinders' 1 */

/* Embeddings give log odds, which these put on the scale of the cylinders. */
static const float EVEN_ODDS = 0.03f;
static const float PER_NAT = 0.06f;
static const float MOST_NATS = 25;

enum {
    /* A small probe has few pairs to lose, so each of its minutiae may name more partners. */
    MIN_PARTNERS = 3,
    MAX_PARTNERS = 16,
};

/* A key's rank is this less the similarity, which is positive and puts the most alike first. */
static const float ABOVE_ANY_SIMILARITY = 2;
static const uint32_t NO_PARTNER = UINT32_MAX;

WH_DEVICE_FN void wh_local_pairs_lay_out(wh_local_pairs *local, const whorl_probe *probe,
                                         wh_bump *bump)
{
    const int count = probe->descriptors.count;
    local->partners = wh_clamp(WH_MAX_LOCAL_PAIRS / count + 1, MIN_PARTNERS, MAX_PARTNERS);
    local->keys = WH_BUMP_ALLOC(bump, uint64_t, count * local->partners);
    local->spare = WH_BUMP_ALLOC(bump, uint64_t, count * local->partners);
    local->count = WH_BUMP_ALLOC(bump, int, 1);
}

WH_DEVICE_FN whorl_pair wh_local_pair(const wh_local_pairs *local, int place)
{
    return wh_key_pair(local->keys[place]);
}

WH_DEVICE_FN float wh_local_similarity(const wh_local_pairs *local, int place)
{
    return ABOVE_ANY_SIMILARITY - wh_bits_float(wh_key_rank(local->keys[place]));
}

WH_LOCAL const wh_flow_rings *rings_of(const wh_descriptors *descriptors, int number)
{
    return descriptors->rings ? &descriptors->rings[number] : NULL;
}

WH_LOCAL float rate(wh_cylinder_overlap overlap, const wh_flow_rings *a, const wh_flow_rings *b)
{
    const float similarity = wh_cylinder_similarity(overlap);
    return a && b ? similarity + FLOW_WEIGHT * wh_flow_rings_similarity(a, b) : similarity;
}

WH_LOCAL float rate_agreement(int32_t agreement)
{
    return EVEN_ODDS + PER_NAT * wh_clampf(wh_embedding_odds(agreement), -MOST_NATS, MOST_NATS);
}

WH_LOCAL uint64_t key_of(float similarity, int number, int partner)
{
    return wh_pair_key(wh_float_bits(ABOVE_ANY_SIMILARITY - similarity), number, partner);
}

WH_LOCAL void count_overlaps(wh_overlap_kernel *on_host, const wh_cylinder *first,
                             const wh_cylinder *others, const uint16_t *numbers, int count,
                             wh_cylinder_overlap *overlaps)
{
#ifdef __CUDACC__
    wh_cylinder_overlap_c(first, others, numbers, count, overlaps);
#else
    on_host(first, others, numbers, count, overlaps);
#endif
}

enum {
    BATCH = WH_WARP_SIZE == 1 ? 64 : 1 /* a lone thread fills its vectors instead */
};

/* A minutia of the probe against at most BATCH of the print's. */
WH_LOCAL void rate_by_cylinders(const whorl_probe *probe, const wh_descriptors *print, int number,
                                const uint16_t *partners, int count, float *similarities)
{
    wh_cylinder_overlap overlaps[BATCH];
    count_overlaps(probe->kernels.overlap, &probe->descriptors.cylinders[number], print->cylinders,
                   partners, count, overlaps);
    for (int i = 0; i < count; i++)
        similarities[i] =
            rate(overlaps[i], rings_of(&probe->descriptors, number), rings_of(print, partners[i]));
}

WH_LOCAL void rate_by_embeddings(const whorl_probe *probe, const wh_descriptors *print, int number,
                                 const uint16_t *partners, int count, float *similarities)
{
    const wh_embedding *own = &probe->descriptors.features.embeddings[number];
    int32_t agreements[BATCH];
#ifdef __CUDACC__
    wh_embedding_agreement_c(own, print->features.embeddings, partners, count, agreements);
#else
    probe->kernels.agreement(own, print->features.embeddings, partners, count, agreements);
#endif
    for (int i = 0; i < count; i++)
        similarities[i] = rate_agreement(agreements[i]);
}

/* To offer partners, each lane takes a minutia from `first_number` on, and keeps the best of the
 * partners that face its way in its `keys`. It returns how many there were. */
#if HAS_TENSOR_CORES

/* The warp counts the bits of a whole tile of pairs at once; then each lane rates its own row. */
WH_LOCAL int offer_by_tiles(const whorl_probe *probe, const wh_descriptors *print, int first_number,
                            int wanted, uint64_t *keys)
{
    const int number = first_number + WH_WARP_LANE;
    const bool taking_part = number < probe->descriptors.count;
    const int heading = wh_probe_heading(probe, taking_part ? number : 0);
    const int max_turn = taking_part ? wh_probe_max_turn(probe) : -1;
    const wh_cylinder_tiles tiles(probe->descriptors.cylinders + first_number,
                                  probe->descriptors.count - first_number);
    uint64_t worst = UINT64_MAX;
    int offered = 0;
    for (int first = 0; first < print->count; first += WH_TILE_COLUMNS) {
        const int columns = wh_min(WH_TILE_COLUMNS, print->count - first);
        const wh_cylinder_overlap *row = tiles.overlap(print->cylinders + first, columns);
        uint32_t facing = 0;
        for (int i = 0; i < columns; i++)
            facing |= (wh_angle_gap(heading, print->minutiae[first + i].angle) <= max_turn) << i;
        for (offered += wh_count_bits(facing); facing; facing &= facing - 1) {
            const int column = wh_lowest_bit(facing);
            const float similarity = rate(row[column], rings_of(&probe->descriptors, number),
                                          rings_of(print, first + column));
            const uint64_t key = key_of(similarity, number, first + column);
            if (key < worst) {
                wh_keep_least(keys, wanted, key);
                worst = keys[wanted - 1];
            }
        }
    }
    return offered;
}

#endif

WH_LOCAL int offer_partners(const whorl_probe *probe, const wh_descriptors *print, int first_number,
                            int wanted, uint64_t *keys)
{
#if HAS_TENSOR_CORES
    if (print->cylinders)
        return offer_by_tiles(probe, print, first_number, wanted, keys);
#endif
    const int number = first_number + WH_WARP_LANE;
    if (number >= probe->descriptors.count)
        return 0;
    const int heading = wh_probe_heading(probe, number);
    const int max_turn = wh_probe_max_turn(probe);
    int offered = 0;
    for (int next = 0; next < print->count;) {
        uint16_t partners[BATCH];
        int count = 0;
        for (; next < print->count && count < BATCH; next++) {
            partners[count] = (uint16_t)next;
            count += wh_angle_gap(heading, print->minutiae[next].angle) <= max_turn;
        }
        float similarities[BATCH];
        if (print->cylinders)
            rate_by_cylinders(probe, print, number, partners, count, similarities);
        else
            rate_by_embeddings(probe, print, number, partners, count, similarities);
        for (int i = 0; i < count; i++)
            wh_keep_least(keys, wanted, key_of(similarities[i], number, partners[i]));
        offered += count;
    }
    return offered;
}

WH_DEVICE_FN void wh_find_local_pairs(const whorl_probe *probe, const wh_descriptors *print,
                                      const wh_local_pairs *local)
{
    const int count = probe->descriptors.count;
    const int wanted = local->partners;
    WH_WARP_FOR (number, count)
        for (int i = 0; i < wanted; i++)
            local->keys[number * wanted + i] = wh_pair_key(NO_PARTNER, number, i);
    int found = 0;
    for (int first = 0; first < count; first += WH_WARP_SIZE)
        found += wh_min(wanted, offer_partners(probe, print, first, wanted,
                                               local->keys + (first + WH_WARP_LANE) * wanted));
    *local->count = wh_min(wh_warp_sum(found), WH_MAX_LOCAL_PAIRS);
    wh_warp_sort(local->keys, local->spare, count * wanted);
}

WH_NOINLINE float rate_cylinders(wh_overlap_kernel *on_host, const wh_cylinder *a,
                                 const wh_cylinder *b, const wh_flow_rings *rings_a,
                                 const wh_flow_rings *rings_b)
{
    const uint16_t only = 0;
    wh_cylinder_overlap overlap;
    count_overlaps(on_host, a, b, &only, 1, &overlap);
    return rate(overlap, rings_a, rings_b);
}

WH_DEVICE_FN float wh_pair_similarity(const whorl_probe *probe, const wh_descriptors *print,
                                      whorl_pair pair)
{
    if (print->cylinders)
        return rate_cylinders(probe->kernels.overlap, &probe->descriptors.cylinders[pair.probe],
                              &print->cylinders[pair.print],
                              rings_of(&probe->descriptors, pair.probe),
                              rings_of(print, pair.print));
    float similarity;
    rate_by_embeddings(probe, print, pair.probe, &pair.print, 1, &similarity);
    return similarity;
}
