#include "extract/false_minutiae.h"

#include <stdlib.h>

/* Lengths are in periods. */
static const float SAME_POINT = 0.6f;
static const float FLAW_LENGTH = 1.2f; /* along the ridges */
static const float FLAW_WIDTH = 0.8f;
static const float OPPOSITE_COSINE = -0.7f;
static const float CROWD_RADIUS = 2.5f;
static const float CROWD_PENALTY = 0.12f; /* for each neighbour */
static const float NEAR_EDGE = 2.2f;
static const float NEAR_EDGE_FACTOR = 0.75f;
static const float SURE_LENGTH = 1.5f;
static const float MIN_QUALITY = 0.15f;

/* The heat is right more often, but fades where a minutia's place along the ridge is unsure. */
static const float SAME_MINUTIA = 0.8f;
static const float HEAT_WEIGHT = 0.7f;
static const float SKELETON_WEIGHT = 0.5f;
static const float MIN_FUSED_QUALITY = 0.08f;

/* Candidates are sorted into square buckets, so that neighbours are found in linear time. */
enum {
    BUCKET = 64,
    BUCKETS_PER_ROW = WHORL_IMAGE_MAX_SIDE / BUCKET + 2
};

typedef void pair_rule(wh_detection *a, wh_detection *b, float distance);

static int bucket_of(const wh_detection *detection)
{
    return (int)detection->y / BUCKET * BUCKETS_PER_ROW + (int)detection->x / BUCKET;
}

static int by_bucket(const void *left, const void *right)
{
    const wh_detection *a = left;
    const wh_detection *b = right;
    if (bucket_of(a) != bucket_of(b))
        return WH_ORDER(bucket_of(a), bucket_of(b));
    if (a->y != b->y)
        return WH_ORDER(a->y, b->y);
    if (a->x != b->x)
        return WH_ORDER(a->x, b->x);
    return a->type != b->type ? WH_ORDER(a->type, b->type) : WH_ORDER(a->detector, b->detector);
}

static void sort_by_bucket(wh_detections *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_bucket);
}

/* Applies the rule to detection `number` and each from `first` up to the end of `last_bucket`. */
static void pair_with(wh_detections *list, size_t number, size_t first, int last_bucket,
                      pair_rule *rule)
{
    wh_detection *a = &list->items[number];
    for (size_t i = first; i < list->count && bucket_of(&list->items[i]) <= last_bucket; i++) {
        wh_detection *b = &list->items[i];
        const float distance = sqrtf(wh_square(b->x - a->x) + wh_square(b->y - a->y));
        rule(a, b, 2 * distance / (a->period + b->period));
    }
}

/* Applies the rule once to every pair in the same or touching buckets. */
static void for_near_pairs(wh_detections *list, pair_rule *rule)
{
    size_t below = 0;
    for (size_t i = 0; i < list->count; i++) {
        const int bucket = bucket_of(&list->items[i]);
        while (below < list->count && bucket_of(&list->items[below]) < bucket + BUCKETS_PER_ROW - 1)
            below++;
        pair_with(list, i, i + 1, bucket + 1, rule);
        pair_with(list, i, below, bucket + BUCKETS_PER_ROW + 1, rule);
    }
}

/* Halfway between an ending and a fork, both the ridge and the valley have a tip. */
static void merge_twins(wh_detection *a, wh_detection *b, float distance)
{
    if (distance < SAME_POINT && cosf(a->direction - b->direction) > 0)
        (a->length < b->length ? a : b)->quality = 0;
}

/* Opposed tips close together cancel: the sides of a gap in a ridge, of a bridge across a valley,
 * or the ends of an island or a hole. The count of ridges is the same before and after them. */
static void cancel_flaws(wh_detection *a, wh_detection *b, float distance)
{
    if (distance > FLAW_LENGTH || cosf(a->direction - b->direction) > OPPOSITE_COSINE)
        return;
    const float across = (b->x - a->x) * (sinf(a->direction) - sinf(b->direction)) +
                         (b->y - a->y) * (cosf(a->direction) - cosf(b->direction));
    if (fabsf(across) < FLAW_WIDTH * (a->period + b->period))
        a->quality = b->quality = 0;
}

/* Noise breeds tips in clusters. */
static void doubt_crowds(wh_detection *a, wh_detection *b, float distance)
{
    if (distance < CROWD_RADIUS) {
        a->quality *= 1 - CROWD_PENALTY;
        b->quality *= 1 - CROWD_PENALTY;
    }
}

static float own_quality(const wh_ridges *ridges, const wh_detection *tip)
{
    const float clarity = wh_grid_sample(ridges, &ridges->clarity, tip->x, tip->y);
    const bool interior = wh_is_interior(ridges, tip->x, tip->y, NEAR_EDGE * tip->period);
    return clarity * tip->agreement * wh_minf(1, tip->length / SURE_LENGTH) *
           (interior ? 1 : NEAR_EDGE_FACTOR);
}

static void drop_below(wh_detections *list, float least)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].quality >= least)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

void wh_drop_false_minutiae(const wh_ridges *ridges, wh_detections *detections)
{
    sort_by_bucket(detections);
    for_near_pairs(detections, merge_twins);
    drop_below(detections, MIN_QUALITY);
    for_near_pairs(detections, doubt_crowds);
    for_near_pairs(detections, cancel_flaws);
    for (size_t i = 0; i < detections->count; i++)
        detections->items[i].quality *= own_quality(ridges, &detections->items[i]);
    drop_below(detections, MIN_QUALITY);
}

/* The peak keeps its place and direction. The skeleton knows better which kind it is. */
static void join_detectors(wh_detection *a, wh_detection *b, float distance)
{
    wh_detection *peak = a->detector == WH_BY_HEAT ? a : b;
    wh_detection *tip = peak == a ? b : a;
    if (peak->detector != WH_BY_HEAT || tip->detector != WH_BY_SKELETON ||
        distance > SAME_MINUTIA || cosf(a->direction - b->direction) <= 0)
        return;
    peak->quality = wh_minf(peak->quality + tip->quality, 1);
    peak->type = tip->type;
    peak->detector = tip->detector = WH_BY_BOTH;
    tip->quality = 0;
}

void wh_fuse_detections(wh_detections *detections)
{
    for (size_t i = 0; i < detections->count; i++) {
        wh_detection *detection = &detections->items[i];
        detection->quality *= detection->detector == WH_BY_HEAT ? HEAT_WEIGHT : SKELETON_WEIGHT;
    }
    sort_by_bucket(detections);
    for_near_pairs(detections, join_detectors);
    drop_below(detections, MIN_FUSED_QUALITY);
}
