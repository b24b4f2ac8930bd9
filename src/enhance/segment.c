#include "enhance/segment.h"

#include <stdlib.h>

/* Lengths are in periods and areas in square periods. */
static const float CLARITY_RADIUS = 1;
static const float MIN_CLARITY = 0.1f;
static const float OUTLINE_RADIUS = 1.5f;
static const float MIN_AREA = 40;
static const float MAX_HOLE_AREA = 60;
static const float RULED_STRAIGHTNESS = 0.998f; /* directions within about two degrees */

/* Somewhere a print is sure: its flow holds over several ridges, at about the typical period.
 * Noise and text lack the first; the edges in a photograph, the second. */
static const float STEADY_RADIUS = 1.8f;
static const float SURE_STEADINESS = 0.2f;
static const float SURE_STRETCH = 1.25f; /* local period over typical period */
static const float MIN_SURE_AREA = 10;

/* Under a mark lies clutter, whose waves are long: clarity fades to nothing between these. */
static const float LATENT_SURE_STEADINESS = 0.17f;
static const float LATENT_SURE_STRETCH = 1.4f;
static const float LATENT_MAX_STRETCH = 1.7f;

typedef struct segmenter {
    wh_ridges *ridges;
    wh_plane clarity, flow_cos, flow_sin; /* blurred */
    int *region;                          /* the cells of the region in hand */
    bool *seen;
    float cell_area;
    bool latent;
} segmenter;

/* Collects the cells connected to `start` that are on its side of the mask. */
static int flood(segmenter *work, int start, bool *touches_edge)
{
    const wh_plane *mask = &work->ridges->mask;
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    int count = 0;
    work->region[count++] = start;
    work->seen[start] = true;
    for (int next = 0; next < count; next++) {
        for (size_t i = 0; i < WH_COUNT(steps); i++) {
            const int x = work->region[next] % mask->width + steps[i][0];
            const int y = work->region[next] / mask->width + steps[i][1];
            const int cell = y * mask->width + x;
            if (x < 0 || y < 0 || x >= mask->width || y >= mask->height) {
                *touches_edge = true;
            } else if (!work->seen[cell] && mask->values[cell] == mask->values[start]) {
                work->seen[cell] = true;
                work->region[count++] = cell;
            }
        }
    }
    return count;
}

/* Rulers, bar codes and hatching are straighter than any skin. */
static bool is_ruled(const segmenter *work, int count)
{
    double cosines = 0;
    double sines = 0;
    double lengths = 0;
    for (int i = 0; i < count; i++) {
        const float cosine = work->ridges->flow_cos.values[work->region[i]];
        const float sine = work->ridges->flow_sin.values[work->region[i]];
        cosines += cosine;
        sines += sine;
        lengths += sqrtf(cosine * cosine + sine * sine);
    }
    return hypot(cosines, sines) > RULED_STRAIGHTNESS * lengths;
}

static float stretch(const wh_ridges *ridges, size_t cell)
{
    return ridges->period.values[cell] / ridges->typical_period;
}

static bool is_sure(const segmenter *work, size_t cell)
{
    const float steadiness =
        sqrtf(hypotf(work->flow_cos.values[cell], work->flow_sin.values[cell]));
    return steadiness >= (work->latent ? LATENT_SURE_STEADINESS : SURE_STEADINESS) &&
           stretch(work->ridges, cell) <= (work->latent ? LATENT_SURE_STRETCH : SURE_STRETCH);
}

static bool is_print(const segmenter *work, int count)
{
    int sure = 0;
    for (int i = 0; i < count; i++)
        sure += is_sure(work, (size_t)work->region[i]);
    return (float)count * work->cell_area >= MIN_AREA &&
           (float)sure * work->cell_area >= MIN_SURE_AREA;
}

static void paint(segmenter *work, int count, float value)
{
    for (int i = 0; i < count; i++)
        work->ridges->mask.values[work->region[i]] = value;
}

static whorl_status judge_regions(segmenter *work, whorl_error *error)
{
    const wh_plane *mask = &work->ridges->mask;
    bool any_print = false;
    bool any_ruled = false;
    for (int cell = 0; cell < (int)wh_plane_area(mask); cell++) {
        if (work->seen[cell])
            continue;
        bool touches_edge = false;
        const int count = flood(work, cell, &touches_edge);
        if (mask->values[cell] == 0) {
            if (!touches_edge && (float)count * work->cell_area <= MAX_HOLE_AREA)
                paint(work, count, 1);
        } else if (!is_print(work, count)) {
            paint(work, count, 0);
        } else if (is_ruled(work, count)) {
            paint(work, count, 0);
            any_ruled = true;
        } else {
            any_print = true;
        }
    }
    if (any_print)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_POOR, "no ridges: %s",
                   any_ruled ? "the only pattern in the image is of straight lines"
                             : "no part of the image has the pattern of a fingerprint");
}

static float credit(const segmenter *work, size_t cell)
{
    if (!work->latent)
        return 1;
    const float room = LATENT_MAX_STRETCH - stretch(work->ridges, cell);
    return wh_clampf(room / (LATENT_MAX_STRETCH - LATENT_SURE_STRETCH), 0, 1);
}

/* A majority vote rounds the outline, and takes away strips such as lines and edges. */
static whorl_status outline(segmenter *work, whorl_error *error)
{
    wh_plane *mask = &work->ridges->mask;
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        if (work->clarity.values[i] * credit(work, i) < MIN_CLARITY)
            mask->values[i] = 0;
    WH_TRY(wh_plane_blur(mask, wh_cells(work->ridges, OUTLINE_RADIUS), error));
    for (size_t i = 0; i < wh_plane_area(mask); i++)
        mask->values[i] = mask->values[i] > 0.5f ? 1 : 0;
    return WHORL_OK;
}

static whorl_status blurred(const wh_plane *source, int radius, wh_plane *result,
                            whorl_error *error)
{
    WH_TRY(wh_plane_copy(source, result, error));
    return wh_plane_blur(result, radius, error);
}

static whorl_status segment(segmenter *work, whorl_error *error)
{
    const wh_ridges *ridges = work->ridges;
    WH_TRY(blurred(&ridges->clarity, wh_cells(ridges, CLARITY_RADIUS), &work->clarity, error));
    WH_TRY(blurred(&ridges->flow_cos, wh_cells(ridges, STEADY_RADIUS), &work->flow_cos, error));
    WH_TRY(blurred(&ridges->flow_sin, wh_cells(ridges, STEADY_RADIUS), &work->flow_sin, error));
    WH_TRY(outline(work, error));
    return judge_regions(work, error);
}

whorl_status wh_segment(wh_ridges *ridges, bool latent, whorl_error *error)
{
    const size_t cells = wh_plane_area(&ridges->mask);
    segmenter work = {
        .ridges = ridges,
        .region = malloc(cells * sizeof *work.region),
        .seen = calloc(cells, sizeof *work.seen),
        .cell_area = wh_square((float)ridges->step / ridges->typical_period),
        .latent = latent,
    };
    const whorl_status status =
        work.region && work.seen ? segment(&work, error) : wh_fail_memory(error);
    wh_plane_free(&work.clarity);
    wh_plane_free(&work.flow_cos);
    wh_plane_free(&work.flow_sin);
    free(work.region);
    free(work.seen);
    return status;
}
