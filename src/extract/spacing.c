/* Windows of several sizes are laid over the image, and each that holds one clear wave votes for
 * its period. Halftone, weave and lettering hold several waves at once, and so have no vote.
 * Ruled lines and rows of text do vote, but all run one way, and only a varied flow can win. */
#include "extract/spacing.h"

#include "enhance/adaptive/spectrum.h"
#include "image/resample.h"

enum {
    BINS_PER_OCTAVE = 24,
    BINS_PER_SCALE = BINS_PER_OCTAVE / 2, /* each size of window answers for this many */
    BINS = 5 * BINS_PER_OCTAVE,
    PEAK_REACH = 7, /* bins each way: the period varies this much over one finger */
};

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

typedef struct ballot {
    const wh_cutting *cutting;
    const whorl_region *region;
    int samples;
    float area; /* of the region, in pixels */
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

/* The image made `shrink` times smaller, less its local mean. */
static whorl_status find_detail(const whorl_image *image, float shrink, float period,
                                wh_plane *detail, whorl_error *error)
{
    whorl_image *small = NULL;
    if (shrink > 1)
        WH_TRY(wh_image_resample(image, wh_round((float)image->width / shrink),
                                 wh_round((float)image->height / shrink), &small, error));
    wh_plane mean = {0};
    whorl_status status = wh_plane_from_image(small ? small : image, detail, error);
    if (status == WHORL_OK)
        status = wh_plane_copy(detail, &mean, error);
    if (status == WHORL_OK)
        status = wh_plane_blur(&mean, wh_round(period / 2), error);
    for (size_t i = 0; status == WHORL_OK && i < wh_plane_area(detail); i++)
        detail->values[i] -= mean.values[i];
    wh_plane_free(&mean);
    whorl_image_free(small);
    return status;
}

static void cast_votes(ballot *poll, const wh_plane *detail, float shrink, float period,
                       int first_bin)
{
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
    poll->area = wh_maxf(poll->area, (float)voters * wh_square((float)step * shrink));
    for (int bin = 0; voters && bin < BINS_PER_SCALE; bin++)
        divide(&votes[bin], (float)voters);
}

static whorl_status poll_scale(ballot *poll, int first_bin, whorl_error *error)
{
    const whorl_image *image = poll->cutting->image;
    const float period = period_of((float)first_bin + BINS_PER_SCALE / 2.0f);
    const float shrink = wh_maxf(period / WORKING_PERIOD, 1);
    if (WINDOW_PERIODS * period > (float)wh_min(image->width, image->height) ||
        (float)wh_image_area(image) > MAX_PIXELS * wh_square(shrink))
        return WHORL_OK;
    wh_plane detail = {0};
    const whorl_status status = find_detail(image, shrink, period / shrink, &detail, error);
    if (status == WHORL_OK)
        cast_votes(poll, &detail, shrink, period / shrink, first_bin);
    wh_plane_free(&detail);
    return status;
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
                                wh_period_range band, int samples, wh_spacing *spacing,
                                whorl_error *error)
{
    *spacing = (wh_spacing){0};
    ballot poll = {.cutting = cutting, .region = region, .samples = samples};
    const int first = wh_max(wh_round(bin_of(band.shortest)), 0);
    const int end = wh_min(wh_round(bin_of(band.longest)), BINS - BINS_PER_SCALE);
    for (int bin = first; bin < end; bin += BINS_PER_SCALE)
        WH_TRY(poll_scale(&poll, bin, error));
    const tally best = winner(&poll, first, end);
    if (best.share > 0) {
        const float period = period_of(best.moment / best.share);
        *spacing = (wh_spacing){period, best.share, best.share * poll.area / wh_square(period)};
    }
    return WHORL_OK;
}
