#include "match/cluster.h"

#include <assert.h>

#include "gpu/warp.h"

/* How far a pair may stray from its anchor's alignment. Across the line that joins them it gets
 * more room with distance, since an error in the anchor's direction moves it that way. */
static const float ALONG_PIXELS = 12;
static const float ALONG_GROWTH = 0.06f;
static const float ACROSS_PIXELS = 12;
static const float ACROSS_GROWTH = 0.16f;
static const float MAX_CLUSTER_TURN = WH_TURN / 12.0f;

static const float OTHER_TYPE_WEIGHT = 0.85f; /* pressure turns endings into forks */
static const float SIMILARITY_WEIGHT = 10;

enum {
    MIN_MERGED_SIZE = 3,
    WORD = 32,
};

/* 1 << i, from a table because older vector units cannot shift each lane differently. */
#define FOUR_BITS(i) 1U << (i), 2U << (i), 4U << (i), 8U << (i)
static WH_DEVICE_FN const uint32_t SINGLE_BITS[WORD] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                        FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                        FOUR_BITS(24), FOUR_BITS(28)};

/* A set of local pairs, by their places in the list. */
__extension__ typedef unsigned __int128 pair_set;
static_assert(WH_MAX_LOCAL_PAIRS <= 8 * sizeof(pair_set), "a bit for every local pair");

typedef struct cluster {
    pair_set members;
    int size;
} cluster;

struct wh_clusters {
    /* The local pairs field by field, so that an anchor is tried on them all in vector code. */
    float probe_x[WH_MAX_LOCAL_PAIRS], probe_y[WH_MAX_LOCAL_PAIRS];
    float print_x[WH_MAX_LOCAL_PAIRS], print_y[WH_MAX_LOCAL_PAIRS];
    int turn[WH_MAX_LOCAL_PAIRS];
    float weight[WH_MAX_LOCAL_PAIRS];
    whorl_pair pair[WH_MAX_LOCAL_PAIRS];

    cluster around[WH_MAX_LOCAL_PAIRS];                            /* by anchor */
    uint64_t order[WH_MAX_LOCAL_PAIRS], spare[WH_MAX_LOCAL_PAIRS]; /* the heaviest anchor first */
};

/* Where a pair's minutia lies from the anchor's in the probe, and how far the print departs. */
typedef struct departure {
    wh_point offset, error;
    float turn;
} departure;

WH_DEVICE_FN wh_clusters *wh_clusters_lay_out(wh_bump *bump)
{
    return WH_BUMP_ALLOC(bump, wh_clusters, 1);
}

/* Not as one 128-bit shift, whose complement nvcc 13.0 gets wrong. */
WH_LOCAL pair_set only(int place)
{
    const uint64_t bit = (uint64_t)1 << (place & 63);
    return place < 64 ? bit : (pair_set)bit << 64;
}

WH_LOCAL bool has_several(pair_set set)
{
    return (set & (set - 1)) != 0;
}

WH_LOCAL int first_of(pair_set set)
{
    return (uint64_t)set ? wh_lowest_bit((uint64_t)set) : 64 + wh_lowest_bit((uint64_t)(set >> 64));
}

/* Whether a pair of the set uses either minutia of the one at `place`. */
WH_LOCAL bool has_rival(const wh_clusters *table, pair_set set, int place)
{
    const whorl_pair pair = table->pair[place];
    for (; set; set &= set - 1) {
        const whorl_pair other = table->pair[first_of(set)];
        if (other.probe == pair.probe || other.print == pair.print)
            return true;
    }
    return false;
}

WH_LOCAL void tabulate(const wh_descriptors *probe, const wh_descriptors *print,
                       const wh_local_pairs *local, wh_clusters *table)
{
    WH_WARP_FOR (i, *local->count) {
        const whorl_pair pair = table->pair[i] = wh_local_pair(local, i);
        const wh_minutia *a = &probe->minutiae[pair.probe];
        const wh_minutia *b = &print->minutiae[pair.print];
        table->probe_x[i] = a->x;
        table->probe_y[i] = a->y;
        table->print_x[i] = b->x;
        table->print_y[i] = b->y;
        table->turn[i] = wh_angle_turn(a->angle, b->angle);
        table->weight[i] = (1 + probe->isolation[pair.probe] * print->isolation[pair.print]) / 2 *
                           (1 + SIMILARITY_WEIGHT * wh_maxf(wh_local_similarity(local, i), 0)) *
                           (wh_types_differ(a, b) ? OTHER_TYPE_WEIGHT : 1);
    }
    wh_warp_sync();
}

typedef struct anchoring {
    wh_point in_probe;
    wh_frame in_print;
    int turn;
} anchoring;

WH_LOCAL departure depart(const wh_clusters *table, const anchoring *anchor, int place)
{
    const wh_point offset = {table->probe_x[place] - anchor->in_probe.x,
                             table->probe_y[place] - anchor->in_probe.y};
    const wh_point found =
        wh_frame_enter(&anchor->in_print, (wh_point){table->print_x[place], table->print_y[place]});
    const float turn =
        (float)wh_angle_turn(anchor->turn, table->turn[place]) * (1 / MAX_CLUSTER_TURN);
    return (departure){offset, {found.x - offset.x, found.y - offset.y}, turn};
}

WH_LOCAL float length_squared(wh_point vector)
{
    return vector.x * vector.x + vector.y * vector.y;
}

/* A quick test that every pair which agrees will pass. */
WH_LOCAL bool might_agree(departure pair)
{
    const float tolerance =
        2 * (wh_square(ACROSS_PIXELS) + wh_square(ACROSS_GROWTH) * length_squared(pair.offset));
    return (length_squared(pair.error) < tolerance) & (wh_square(pair.turn) < 1);
}

/* From 1 if the anchor's alignment explains the pair exactly, down to 0 or less. */
WH_LOCAL float agreement(departure pair)
{
    const float length = sqrtf(length_squared(pair.offset) + 1);
    const float along = (pair.error.x * pair.offset.x + pair.error.y * pair.offset.y) /
                        (length * (ALONG_PIXELS + ALONG_GROWTH * length));
    const float across = (pair.error.y * pair.offset.x - pair.error.x * pair.offset.y) /
                         (length * (ACROSS_PIXELS + ACROSS_GROWTH * length));
    return (1 - along * along - across * across) * (1 - wh_square(pair.turn));
}

WH_LOCAL pair_set near_agreement(const wh_clusters *table, int count, const anchoring *anchor)
{
    pair_set near = 0;
    for (int first = 0; first < count; first += WORD) {
        const int size = wh_min(WORD, count - first);
        uint32_t bits = 0;
        for (int i = 0; i < size; i++)
            bits |= SINGLE_BITS[i] & -(uint32_t)might_agree(depart(table, anchor, first + i));
        near |= (pair_set)bits << first;
    }
    return near;
}

/* The list is in order of similarity, so the likelier of two rivals gets in. */
WH_LOCAL void gather_cluster(wh_clusters *table, int count, int place)
{
    const wh_point in_print = {table->print_x[place], table->print_y[place]};
    const anchoring anchor = {{table->probe_x[place], table->probe_y[place]},
                              wh_frame_at(in_print, table->turn[place]),
                              table->turn[place]};
    cluster gathered = {only(place), 1};
    float weight = table->weight[place];
    for (pair_set near = near_agreement(table, count, &anchor) & ~only(place); near;
         near &= near - 1) {
        const int other = first_of(near);
        const float agreed = agreement(depart(table, &anchor, other));
        if (agreed > 0 && !has_rival(table, gathered.members, other)) {
            gathered.members |= only(other);
            gathered.size++;
            weight += agreed * table->weight[other];
        }
    }
    table->around[place] = gathered;
    table->order[place] = (uint64_t)~wh_float_bits(weight) << 32 | (uint64_t)place;
}

/* A seed while it is merged. */
typedef struct merger {
    pair_set members;
    whorl_pair *pairs;
    int count;
} merger;

/* Adds those of `joining` that reuse none of the seed's minutiae. */
WH_LOCAL void join(merger *seed, pair_set joining, const wh_clusters *table)
{
    for (joining &= ~seed->members; joining; joining &= joining - 1) {
        const int place = first_of(joining);
        if (!has_rival(table, seed->members, place)) {
            seed->members |= only(place);
            seed->pairs[seed->count++] = table->pair[place];
        }
    }
}

WH_LOCAL int anchor_at(const wh_clusters *table, int rank)
{
    return (uint16_t)table->order[rank];
}

WH_LOCAL bool extends(const wh_clusters *table, int anchor, pair_set merged)
{
    const cluster *next = &table->around[anchor];
    return merged & only(anchor) && next->size >= MIN_MERGED_SIZE &&
           has_several(merged & next->members) && next->members & ~merged;
}

/* The rank of the next cluster that overlaps the merged ones and has more; `count` or above if
 * there is none. */
WH_LOCAL int next_extension(const wh_clusters *table, int count, pair_set merged, int from)
{
    for (; from < count; from += WH_WARP_SIZE) {
        const int rank = from + WH_WARP_LANE;
        const int finder =
            wh_warp_first(rank < count && extends(table, anchor_at(table, rank), merged));
        if (finder < WH_WARP_SIZE)
            return from + finder;
    }
    return from;
}

WH_LOCAL pair_set merge_from(int start, const wh_clusters *table, int count, wh_seed *seed)
{
    seed->pairs[0] = table->pair[start];
    merger merged = {only(start), seed->pairs, 1};
    join(&merged, table->around[start].members, table);
    for (int before = 0; merged.count > before;) {
        before = merged.count;
        for (int rank = 0; (rank = next_extension(table, count, merged.members, rank)) < count;
             rank++)
            join(&merged, table->around[anchor_at(table, rank)].members, table);
    }
    seed->count = merged.count;
    return merged.members;
}

WH_DEVICE_FN void wh_find_seeds(const wh_descriptors *probe, const wh_descriptors *print,
                                const wh_local_pairs *local, wh_clusters *clusters, wh_seeds *seeds)
{
    const int count = *local->count;
    tabulate(probe, print, local, clusters);
    WH_WARP_FOR (i, count)
        gather_cluster(clusters, count, i);
    wh_warp_sort(clusters->order, clusters->spare, count);

    int found = 0;
    pair_set spent = 0;
    for (int rank = 0; rank < count && found < WH_MAX_SEEDS; rank++)
        if (!(spent & only(anchor_at(clusters, rank))))
            spent |= merge_from(anchor_at(clusters, rank), clusters, count, &seeds->list[found++]);
    seeds->count = found;
    wh_warp_sync();
}
