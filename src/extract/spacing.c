/* Windows of several sizes are laid over the image, and each that holds one clear wave votes for
 * its period. Halftone, weave and lettering hold several waves at once, and so have no vote.
 * Ruled lines and rows of text do vote, but all run one way, and only a varied flow can win. */
#include "extract/spacing.h"

#include "enhance/adaptive/spectrum.h"
#include "enhance/extractor_run.h"
#include "extract/detail.h"
#include "os/parallel.h"

enum {
    BINS_PER_OCTAVE = 24,
    BINS_PER_SCALE = BINS_PER_OCTAVE / 2, /* each size of window answers for this many */
    BINS = 5 * BINS_PER_OCTAVE,
    MAX_GPU_PIXELS = 1 << 22, /* so that a stream's pinned buffer stays small */
    PEAK_REACH = 7,           /* bins each way: the period varies this much over one finger */
};

_Static_assert(BINS / BINS_PER_SCALE <= WH_MAX_DETAILS, "each scale has a detail");

static const float SHORTEST_PERIOD = 3; /* where the first bin starts */
static const float WORKING_PERIOD = 6;  /* an image with longer waves is shrunk to this */
static const float WINDOW_PERIODS = 5;
static const float MIN_STEP_PERIODS = 1.5f;
static const float MAX_PIXELS = 2e7f;        /* after shrinking; more would be larger than a hand */
static const float CLEAR_WAVE = 1.0f;        /* wh_wave.quality */
static const float MAX_STRAIGHTNESS = 0.98f; /* the length of the votes' mean flow */
static const float CURVED_ENOUGH = 0.8f;     /* of the most that any period is */

typedef struct tally {
    float share;                      /* of the region */
    float moment, flow_cos, flow_sin; /* bin and flow, weighted by that share */
} tally;

/* One size of window. */
typedef struct scale {
    int first_bin;
    float shrink;
    float period; /* after shrinking */
    float area;   /* of the region, in pixels, as its windows find it */
} scale;

typedef struct ballot {
    const wh_cutting *cutting;
    const whorl_region *region;
    int samples;
    int threads;
    int count;
    scale scales[WH_MAX_DETAILS];
    wh_detail details[WH_MAX_DETAILS];
    tally bins[BINS];
} ballot;

static float bin_of(float period)
{
    return log2f(period / SHORTEST_PERIOD) * BINS_PER_OCTAVE;
}

static float period_of(float bin)
{
    return SHORTEST_PERIOD * exp2f(bin / BINS_PER_OCTAVE);
}

static void add(tally *sum, tally more)
{
    *sum = (tally){sum->share + more.share, sum->moment + more.moment,
                   sum->flow_cos + more.flow_cos, sum->flow_sin + more.flow_sin};
}

static void divide(tally *sum, float by)
{
    *sum = (tally){sum->share / by, sum->moment / by, sum->flow_cos / by, sum->flow_sin / by};
}

static void cast_votes(ballot *poll, size_t number, const wh_plane *detail)
{
    scale *own = &poll->scales[number];
    const float shrink = own->shrink;
    const float period = own->period;
    const int first_bin = own->first_bin;
    wh_window window;
    wh_window_init(&window, period, WINDOW_PERIODS);
    const int step = wh_round(wh_maxf(MIN_STEP_PERIODS * period,
                                      sqrtf((float)wh_plane_area(detail) / (float)poll->samples)));
    tally *votes = &poll->bins[first_bin];
    int voters = 0;
    for (int y = step / 2; y < detail->height; y += step) {
        for (int x = step / 2; x < detail->width; x += step) {
            if (!wh_region_holds(poll->region, (float)poll->cutting->left + (float)x * shrink,
                                 (float)poll->cutting->top + (float)y * shrink))
                continue;
            voters++;
            const wh_wave wave = wh_dominant_wave(&window, detail, x, y);
            const int bin = wave.quality < CLEAR_WAVE
                                ? -1
                                : (int)floorf(bin_of(wave.period * shrink)) - first_bin;
            if (bin >= 0 && bin < BINS_PER_SCALE)
                add(&votes[bin],
                    (tally){1, (float)(first_bin + bin) + 0.5f, wave.flow_cos, wave.flow_sin});
        }
    }
    own->area = (float)voters * wh_square((float)step * shrink);
    for (int bin = 0; voters && bin < BINS_PER_SCALE; bin++)
        divide(&votes[bin], (float)voters);
}

static void add_scale(ballot *poll, int first_bin)
{
    const whorl_image *image = poll->cutting->image;
    const float period = period_of((float)first_bin + BINS_PER_SCALE / 2.0f);
    const float shrink = wh_maxf(period / WORKING_PERIOD, 1);
    if (WINDOW_PERIODS * period > (float)wh_min(image->width, image->height) ||
        (float)wh_image_area(image) > MAX_PIXELS * wh_square(shrink))
        return;
    poll->scales[poll->count] =
        (scale){.first_bin = first_bin, .shrink = shrink, .period = period / shrink};
    poll->details[poll->count++] =
        (wh_detail){.plane = {.width = wh_round((float)image->width / shrink),
                              .height = wh_round((float)image->height / shrink)},
                    .radius = wh_round(period / shrink / 2)};
}

static whorl_status poll_on_cpu(void *user, size_t number, whorl_error *error)
{
    ballot *poll = user;
    wh_detail detail = poll->details[number];
    detail.plane.values = NULL;
    const whorl_status status = wh_find_detail(poll->cutting->image, &detail, error);
    if (status == WHORL_OK)
        cast_votes(poll, number, &detail.plane);
    wh_plane_free(&detail.plane);
    return status;
}

/* Each scale has bins of its own, so they may vote in any order. */
static whorl_status poll_scales(void *user, wh_gpu_stream *stream, whorl_error *error)
{
    ballot *poll = user;
    if (!stream)
        return wh_parallel_for((size_t)poll->count, poll->threads, poll_on_cpu, poll, error);
    WH_TRY(wh_find_details_cuda(stream, poll->cutting->image, poll->details, poll->count, error));
    for (size_t i = 0; i < (size_t)poll->count; i++)
        cast_votes(poll, i, &poll->details[i].plane);
    return WHORL_OK;
}

static tally count_around(const ballot *poll, int centre)
{
    tally sum = {0};
    for (int bin = wh_max(centre - PEAK_REACH, 0); bin <= wh_min(centre + PEAK_REACH, BINS - 1);
         bin++)
        add(&sum, poll->bins[bin]);
    return sum;
}

/* What is left of a share once its one prevailing direction is taken out. */
static float curved_share(tally votes)
{
    return MAX_STRAIGHTNESS * votes.share - hypotf(votes.flow_cos, votes.flow_sin);
}

/* The most curved period is not simply the answer: a core's ridges are finer than the rest. */
static tally winner(const ballot *poll, int first, int end)
{
    float most_curved = 0;
    for (int bin = first; bin < end; bin++)
        most_curved = wh_maxf(most_curved, curved_share(count_around(poll, bin)));
    tally best = {0};
    for (int bin = first; bin < end; bin++) {
        const tally peak = count_around(poll, bin);
        if (curved_share(peak) > CURVED_ENOUGH * most_curved && peak.share > best.share)
            best = peak;
    }
    return best;
}

whorl_status wh_measure_spacing(const wh_cutting *cutting, const whorl_region *region,
                                wh_period_range band, int samples, const whorl_enhance_options *how,
                                wh_spacing *spacing, whorl_error *error)
{
    *spacing = (wh_spacing){0};
    ballot poll = {
        .cutting = cutting, .region = region, .samples = samples, .threads = how->threads};
    const int first = wh_max(wh_round(bin_of(band.shortest)), 0);
    const int end = wh_min(wh_round(bin_of(band.longest)), BINS - BINS_PER_SCALE);
    for (int bin = first; bin < end; bin += BINS_PER_SCALE)
        add_scale(&poll, bin);
    if (poll.count == 0)
        return WHORL_OK;
    WH_TRY(wh_image_area(cutting->image) <= MAX_GPU_PIXELS
               ? wh_extractor_run(how, poll_scales, &poll, error)
               : poll_scales(&poll, NULL, error));
    float area = 0;
    for (int i = 0; i < poll.count; i++)
        area = wh_maxf(area, poll.scales[i].area);
    const tally best = winner(&poll, first, end);
    if (best.share > 0) {
        const float period = period_of(best.moment / best.share);
        *spacing = (wh_spacing){period, best.share, best.share * area / wh_square(period)};
    }
    return WHORL_OK;
}
