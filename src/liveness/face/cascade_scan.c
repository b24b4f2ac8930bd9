/* The steps, the sampling and the test for flatness are those that OpenCV's cascades expect. */
#include "liveness/face/cascade_scan.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"

static const float MIN_DEVIATION = 10; /* greys; a flatter window holds no face */
static const float FINE_SCALE = 2;     /* from here on, every position is tried */

/* Of everything above and to the left. They wrap around, which their differences survive. */
typedef struct integrals {
    int width, height; /* one more than the shrunk image's */
    uint32_t *sums, *squares;
} integrals;

/* A box, as the places of its corners in the integrals. */
typedef struct corners {
    int at[4];
} corners;

typedef struct placed_feature {
    corners boxes[WH_FEATURE_PATCHES];
    float weights[WH_FEATURE_PATCHES];
} placed_feature;

typedef struct scan {
    const wh_cascade *cascade;
    integrals table;
    placed_feature *features; /* for each node */
    corners inner;
} scan;

/* Where the centre of a shrunk pixel lies among `length` old ones. */
static float source_of(int at, int shrunk, int length)
{
    return wh_clampf(((float)at + 0.5f) * (float)length / (float)shrunk - 0.5f, 0,
                     (float)(length - 1));
}

/* Shrinks the area, bilinearly, as it goes. */
static void integrate(const wh_scan_area *area, const integrals *table)
{
    const wh_box part = area->part;
    for (int y = 1; y < table->height; y++) {
        const float down = source_of(y - 1, table->height - 1, part.height);
        const uint8_t *upper =
            area->frame + (ptrdiff_t)(part.y + (int)down) * area->stride + part.x;
        const uint8_t *lower = upper + ((int)down + 1 < part.height ? area->stride : 0);
        uint32_t sum = 0;
        uint32_t squares = 0;
        for (int x = 1, at = y * table->width + 1; x < table->width; x++, at++) {
            const float across = source_of(x - 1, table->width - 1, part.width);
            const int left = (int)across;
            const int right = wh_min(left + 1, part.width - 1);
            const float share = across - (float)left;
            const float above = (float)upper[left] + (float)(upper[right] - upper[left]) * share;
            const float below = (float)lower[left] + (float)(lower[right] - lower[left]) * share;
            const uint32_t grey =
                (uint32_t)(above + (below - above) * (down - (float)(int)down) + 0.5f);
            table->sums[at] = table->sums[at - table->width] + (sum += grey);
            table->squares[at] = table->squares[at - table->width] + (squares += grey * grey);
        }
    }
}

static corners corners_of(int x, int y, int width, int height, int stride)
{
    const int top = y * stride + x;
    const int bottom = top + height * stride;
    return (corners){{top, top + width, bottom, bottom + width}};
}

static uint32_t sum_within(const uint32_t *window, corners box)
{
    return window[box.at[0]] - window[box.at[1]] - window[box.at[2]] + window[box.at[3]];
}

static void place_features(scan *work)
{
    const wh_cascade *cascade = work->cascade;
    const int stride = work->table.width;
    work->inner = corners_of(1, 1, cascade->width - 2, cascade->height - 2, stride);
    for (int node = 0; node < cascade->node_count; node++) {
        for (int i = 0; i < WH_FEATURE_PATCHES; i++) {
            const wh_haar_patch patch = cascade->features[cascade->nodes[node].feature].patches[i];
            work->features[node].boxes[i] =
                corners_of(patch.x, patch.y, patch.width, patch.height, stride);
            work->features[node].weights[i] = patch.weight;
        }
    }
}

static float vote(const scan *work, int node, const uint32_t *window, float contrast)
{
    for (;;) {
        const placed_feature *feature = &work->features[node];
        float value = 0;
        for (int i = 0; i < WH_FEATURE_PATCHES && (i < 2 || feature->weights[i] != 0); i++)
            value += feature->weights[i] * (float)(int32_t)sum_within(window, feature->boxes[i]);
        const wh_tree_node *split = &work->cascade->nodes[node];
        const wh_tree_branch branch = split->branches[value >= split->threshold * contrast];
        if (!branch.onward)
            return branch.vote;
        node += branch.onward;
    }
}

/* Negative for a flat window. */
static int stages_passed(const scan *work, int at)
{
    const wh_cascade *cascade = work->cascade;
    const double area = (cascade->width - 2) * (cascade->height - 2);
    const double sum = sum_within(work->table.sums + at, work->inner);
    const double contrast =
        sqrt(area * sum_within(work->table.squares + at, work->inner) - sum * sum);
    if (contrast <= MIN_DEVIATION * area)
        return -1;
    int node = 0;
    for (int stage = 0; stage < cascade->stage_count; stage++) {
        float votes = 0;
        for (; node < cascade->stages[stage].end; node += cascade->nodes[node].tree_size)
            votes += vote(work, node, work->table.sums + at, (float)contrast);
        if (votes < cascade->stages[stage].threshold)
            return stage;
    }
    return cascade->stage_count;
}

static void try_windows(const scan *work, wh_box part, float scale, wh_writer *hits)
{
    const wh_cascade *cascade = work->cascade;
    const int step = scale < FINE_SCALE ? 2 : 1;
    for (int y = 0; y + cascade->height < work->table.height; y += step) {
        for (int x = 0; x + cascade->width < work->table.width; x += step) {
            const int passed = stages_passed(work, y * work->table.width + x);
            if (passed == cascade->stage_count) {
                const wh_box hit = {part.x + wh_round((float)x * scale),
                                    part.y + wh_round((float)y * scale),
                                    wh_round((float)cascade->width * scale),
                                    wh_round((float)cascade->height * scale)};
                wh_write_bytes(hits, &hit, sizeof hit);
            }
            x += passed == 0 ? step : 0; /* the neighbour of a hopeless window is little better */
        }
    }
}

whorl_status wh_cascade_scan(const wh_cascade *cascade, const wh_scan_area *area, float scale,
                             wh_writer *hits, whorl_error *error)
{
    scan work = {.cascade = cascade,
                 .table = {.width = wh_round((float)area->part.width / scale) + 1,
                           .height = wh_round((float)area->part.height / scale) + 1}};
    const size_t size = (size_t)work.table.width * (size_t)work.table.height;
    work.table.sums = calloc(2 * size, sizeof *work.table.sums);
    work.features = calloc((size_t)cascade->node_count, sizeof *work.features);
    const bool ready = work.table.sums && work.features;
    if (ready) {
        work.table.squares = work.table.sums + size;
        integrate(area, &work.table);
        place_features(&work);
        try_windows(&work, area->part, scale, hits);
    }
    free(work.table.sums);
    free(work.features);
    return ready && !hits->failed ? WHORL_OK : wh_fail_memory(error);
}
