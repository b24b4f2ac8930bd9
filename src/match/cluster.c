#include "match/cluster.h"

/* How far a pair may stray from its anchor's alignment. Across the line that joins them it gets
 * more room with distance, since an error in the anchor's direction moves it that way. */
static const float ALONG_PIXELS = 12;
static const float ALONG_GROWTH = 0.06f;
static const float ACROSS_PIXELS = 12;
static const float ACROSS_GROWTH = 0.16f;
static const float MAX_TURN = WH_TURN / 12.0f;

static const float OTHER_TYPE_WEIGHT = 0.85f; /* pressure turns endings into forks */
static const float SIMILARITY_WEIGHT = 4;

enum {
    MIN_MERGED_SIZE = 3,
    MIN_SHARED_PAIRS = 2,
};

/* A set of local pairs, by their places in the list. */
__extension__ typedef unsigned __int128 pair_set;
_Static_assert(WH_MAX_LOCAL_PAIRS <= 8 * sizeof(pair_set), "a bit for every local pair");

typedef struct placed_pair {
    wh_frame in_probe, in_print;
    uint8_t turn;
    float weight;
    pair_set rivals; /* the pairs that use either of its minutiae, itself included */
} placed_pair;

typedef struct cluster {
    int anchor;
    pair_set members;
    float weight;
} cluster;

static pair_set only(int place)
{
    return (pair_set)1 << place;
}

static int set_size(pair_set set)
{
    return __builtin_popcountll((uint64_t)set) + __builtin_popcountll((uint64_t)(set >> 64));
}

static int first_of(pair_set set)
{
    return (uint64_t)set ? __builtin_ctzll((uint64_t)set)
                         : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}

static placed_pair place_pair(const wh_shape *probe, const wh_shape *print,
                              const wh_local_pairs *local, int place)
{
    const whorl_pair pair = local->pairs[place].pair;
    const wh_minutia *a = &probe->minutiae[pair.probe];
    const wh_minutia *b = &print->minutiae[pair.print];
    const bool other_type = a->type && b->type && a->type != b->type;
    placed_pair placed = {
        .in_probe = wh_frame_of(a),
        .in_print = wh_frame_of(b),
        .turn = (uint8_t)(b->angle - a->angle),
        .weight = (1 + probe->isolation[pair.probe] * print->isolation[pair.print]) / 2 *
                  (1 + SIMILARITY_WEIGHT * local->pairs[place].similarity) *
                  (other_type ? OTHER_TYPE_WEIGHT : 1),
    };
    for (int i = 0; i < local->count; i++)
        if (local->pairs[i].pair.probe == pair.probe || local->pairs[i].pair.print == pair.print)
            placed.rivals |= only(i);
    return placed;
}

/* From 1 for a pair that the anchor's alignment explains exactly, to 0 or less. */
static float agreement(const placed_pair *anchor, const placed_pair *other)
{
    const float turn = (float)wh_angle_gap(anchor->turn, other->turn) / MAX_TURN;
    if (turn >= 1)
        return 0;
    const wh_point expected = wh_frame_enter(&anchor->in_probe, other->in_probe.origin);
    const wh_point found = wh_frame_enter(&anchor->in_print, other->in_print.origin);
    const float length = sqrtf(wh_square(expected.x) + wh_square(expected.y) + 1);
    const float along = (found.x * expected.x + found.y * expected.y) / length - length;
    const float across = (found.y * expected.x - found.x * expected.y) / length;
    const float stray = wh_square(along / (ALONG_PIXELS + ALONG_GROWTH * length)) +
                        wh_square(across / (ACROSS_PIXELS + ACROSS_GROWTH * length));
    return (1 - stray) * (1 - turn * turn);
}

/* The list is in order of similarity, so the likelier of two rivals gets in. */
static cluster gather_cluster(const placed_pair *pairs, int count, int anchor)
{
    cluster gathered = {anchor, only(anchor), pairs[anchor].weight};
    for (int i = 0; i < count; i++) {
        const float agreed = agreement(&pairs[anchor], &pairs[i]);
        if (agreed > 0 && !(gathered.members & pairs[i].rivals)) {
            gathered.members |= only(i);
            gathered.weight += agreed * pairs[i].weight;
        }
    }
    return gathered;
}

static int compare_clusters(const void *first, const void *second)
{
    const cluster *a = first;
    const cluster *b = second;
    return a->weight != b->weight ? WH_ORDER(b->weight, a->weight) : a->anchor - b->anchor;
}

/* Adds to the seed those of `joining` that reuse none of its minutiae. */
static pair_set join(pair_set merged, pair_set joining, const placed_pair *pairs,
                     const wh_local_pairs *local, wh_seed *seed)
{
    for (; joining; joining &= joining - 1) {
        const int place = first_of(joining);
        if (!(merged & pairs[place].rivals)) {
            merged |= only(place);
            seed->pairs[seed->count++] = local->pairs[place].pair;
        }
    }
    return merged;
}

static pair_set merge_from(const cluster *start, const cluster *clusters, const placed_pair *pairs,
                           const wh_local_pairs *local, wh_seed *seed)
{
    seed->count = 0;
    pair_set merged = join(0, only(start->anchor), pairs, local, seed);
    merged = join(merged, start->members, pairs, local, seed);
    for (pair_set before = 0; merged != before;) {
        before = merged;
        for (const cluster *next = clusters; next < clusters + local->count; next++)
            if (merged & only(next->anchor) && set_size(next->members) >= MIN_MERGED_SIZE &&
                set_size(merged & next->members) >= MIN_SHARED_PAIRS)
                merged = join(merged, next->members & ~merged, pairs, local, seed);
    }
    return merged;
}

int wh_find_seeds(const wh_shape *probe, const wh_shape *print, const wh_local_pairs *local,
                  wh_seed seeds[WH_MAX_SEEDS])
{
    placed_pair pairs[WH_MAX_LOCAL_PAIRS];
    cluster clusters[WH_MAX_LOCAL_PAIRS];
    for (int i = 0; i < local->count; i++)
        pairs[i] = place_pair(probe, print, local, i);
    for (int i = 0; i < local->count; i++)
        clusters[i] = gather_cluster(pairs, local->count, i);
    qsort(clusters, (size_t)local->count, sizeof *clusters, compare_clusters);

    int count = 0;
    pair_set spent = 0;
    for (int i = 0; i < local->count && count < WH_MAX_SEEDS; i++)
        if (!(spent & only(clusters[i].anchor)))
            spent |= merge_from(&clusters[i], clusters, pairs, local, &seeds[count++]);
    return count;
}
