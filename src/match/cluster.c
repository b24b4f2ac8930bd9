#include "match/cluster.h"

/* How far a pair may stray from its anchor's alignment. Across the line that joins them it gets
 * more room with distance, since an error in the anchor's direction moves it that way. */
static const float ALONG_PIXELS = 12;
static const float ALONG_GROWTH = 0.06f;
static const float ACROSS_PIXELS = 12;
static const float ACROSS_GROWTH = 0.16f;
static const float MAX_TURN = WH_TURN / 12.0f;

static const float OTHER_TYPE_WEIGHT = 0.85f; /* pressure turns endings into forks */
static const float SIMILARITY_WEIGHT = 10;

enum {
    MIN_MERGED_SIZE = 3,
};

/* A set of local pairs, by their places in the list. */
__extension__ typedef unsigned __int128 pair_set;
_Static_assert(WH_MAX_LOCAL_PAIRS <= 8 * sizeof(pair_set), "a bit for every local pair");

/* The local pairs field by field, so that an anchor is tried on them all in vector code. */
typedef struct pair_table {
    const wh_local_pairs *local;
    float probe_x[WH_MAX_LOCAL_PAIRS], probe_y[WH_MAX_LOCAL_PAIRS];
    float print_x[WH_MAX_LOCAL_PAIRS], print_y[WH_MAX_LOCAL_PAIRS];
    int turn[WH_MAX_LOCAL_PAIRS];
    float weight[WH_MAX_LOCAL_PAIRS];
    pair_set rivals[WH_MAX_LOCAL_PAIRS]; /* the pairs that use either minutia, itself included */
} pair_table;

typedef struct cluster {
    pair_set members;
    int anchor, size;
    float weight;
} cluster;

static pair_set only(int place)
{
    return (pair_set)1 << place;
}

static bool has_several(pair_set set)
{
    return (set & (set - 1)) != 0;
}

static int first_of(pair_set set)
{
    return (uint64_t)set ? __builtin_ctzll((uint64_t)set)
                         : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}

static void tabulate(const wh_shape *probe, const wh_shape *print, const wh_local_pairs *local,
                     pair_table *table)
{
    table->local = local;
    for (int i = 0; i < local->count; i++) {
        const whorl_pair pair = local->pairs[i].pair;
        const wh_minutia *a = &probe->minutiae[pair.probe];
        const wh_minutia *b = &print->minutiae[pair.print];
        table->probe_x[i] = a->x;
        table->probe_y[i] = a->y;
        table->print_x[i] = b->x;
        table->print_y[i] = b->y;
        table->turn[i] = wh_angle_turn(a->angle, b->angle);
        table->weight[i] = (1 + probe->isolation[pair.probe] * print->isolation[pair.print]) / 2 *
                           (1 + SIMILARITY_WEIGHT * wh_maxf(local->pairs[i].similarity, 0)) *
                           (wh_types_differ(a, b) ? OTHER_TYPE_WEIGHT : 1);
        table->rivals[i] = only(i);
        for (int j = 0; j < i; j++) {
            if (local->pairs[j].pair.probe == pair.probe ||
                local->pairs[j].pair.print == pair.print) {
                table->rivals[i] |= only(j);
                table->rivals[j] |= only(i);
            }
        }
    }
}

/* For each pair, from 1 if the anchor's alignment explains it exactly, down to 0. */
static void rate_agreement(const pair_table *table, int anchor, float *agreement)
{
    const wh_frame in_print =
        wh_frame_at((wh_point){table->print_x[anchor], table->print_y[anchor]},
                    wh_angle_radians(table->turn[anchor]));
#pragma omp simd
    for (int i = 0; i < table->local->count; i++) {
        const float x = table->probe_x[i] - table->probe_x[anchor];
        const float y = table->probe_y[i] - table->probe_y[anchor];
        const float dx = table->print_x[i] - in_print.origin.x;
        const float dy = table->print_y[i] - in_print.origin.y;
        const float error_x = dx * in_print.cos - dy * in_print.sin - x;
        const float error_y = dx * in_print.sin + dy * in_print.cos - y;
        const float length = sqrtf(x * x + y * y + 1);
        const float along =
            (error_x * x + error_y * y) / (length * (ALONG_PIXELS + ALONG_GROWTH * length));
        const float across =
            (error_y * x - error_x * y) / (length * (ACROSS_PIXELS + ACROSS_GROWTH * length));
        const float turn = (float)wh_angle_turn(table->turn[anchor], table->turn[i]) / MAX_TURN;
        agreement[i] =
            wh_maxf(1 - along * along - across * across, 0) * wh_maxf(1 - turn * turn, 0);
    }
}

/* The list is in order of similarity, so the likelier of two rivals gets in. */
static cluster gather_cluster(const pair_table *table, int anchor)
{
    float agreement[WH_MAX_LOCAL_PAIRS];
    rate_agreement(table, anchor, agreement);
    cluster gathered = {only(anchor), anchor, 1, table->weight[anchor]};
    for (int i = 0; i < table->local->count; i++) {
        if (agreement[i] > 0 && !(gathered.members & table->rivals[i])) {
            gathered.members |= only(i);
            gathered.size++;
            gathered.weight += agreement[i] * table->weight[i];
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
static pair_set join(pair_set merged, pair_set joining, const pair_table *table, wh_seed *seed)
{
    for (; joining; joining &= joining - 1) {
        const int place = first_of(joining);
        if (!(merged & table->rivals[place])) {
            merged |= only(place);
            seed->pairs[seed->count++] = table->local->pairs[place].pair;
        }
    }
    return merged;
}

static pair_set merge_from(const cluster *start, const cluster *clusters, const pair_table *table,
                           wh_seed *seed)
{
    seed->count = 0;
    pair_set merged = join(0, only(start->anchor), table, seed);
    merged = join(merged, start->members, table, seed);
    for (pair_set before = 0; merged != before;) {
        before = merged;
        for (const cluster *next = clusters; next < clusters + table->local->count; next++)
            if (merged & only(next->anchor) && next->size >= MIN_MERGED_SIZE &&
                has_several(merged & next->members))
                merged = join(merged, next->members & ~merged, table, seed);
    }
    return merged;
}

int wh_find_seeds(const whorl_probe *probe, const wh_shape *print, wh_seed seeds[WH_MAX_SEEDS])
{
    wh_local_pairs local;
    wh_find_local_pairs(probe, print, &local);
    pair_table table;
    cluster clusters[WH_MAX_LOCAL_PAIRS];
    tabulate(&probe->shape, print, &local, &table);
    for (int i = 0; i < local.count; i++)
        clusters[i] = gather_cluster(&table, i);
    qsort(clusters, (size_t)local.count, sizeof *clusters, compare_clusters);

    int count = 0;
    pair_set spent = 0;
    for (int i = 0; i < local.count && count < WH_MAX_SEEDS; i++)
        if (!(spent & only(clusters[i].anchor)))
            spent |= merge_from(&clusters[i], clusters, &table, &seeds[count++]);
    return count;
}
