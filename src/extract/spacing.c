/* Windows of several sizes are laid over the image, and each that holds one clear wave votes for
 * its period. Halftone, weave and lettering hold several waves at once, and so have no vote. */
#include "extract/spacing.h"

#include "enhance/spectrum.h"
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
static const float MAX_PIXELS = 2e7f; /* after shrinking; more would be larger than a hand */
static const float CLEAR_WAVE = 1.0f; /* wh_wave.quality */

typedef struct ballot {
    const wh_cutting *cutting;
    const whorl_region *region;
    int samples;
    float area;         /* of the region, in pixels */
    float shares[BINS]; /* of that area */
} ballot;

static float bin_of(float period)
{
    return log2f(period / SHORTEST_PERIOD) * BINS_PER_OCTAVE;
}

static float period_of(float bin)
{
    return SHORTEST_PERIOD * exp2f(bin / BINS_PER_OCTAVE);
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
    int votes[BINS_PER_SCALE] = {0};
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
                votes[bin]++;
        }
    }
    poll->area = wh_maxf(poll->area, (float)voters * wh_square((float)step * shrink));
    for (int bin = 0; voters && bin < BINS_PER_SCALE; bin++)
        poll->shares[first_bin + bin] = (float)votes[bin] / (float)voters;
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

static wh_spacing count_around(const ballot *poll, int centre)
{
    float share = 0;
    float moment = 0;
    for (int bin = wh_max(centre - PEAK_REACH, 0); bin <= wh_min(centre + PEAK_REACH, BINS - 1);
         bin++) {
        share += poll->shares[bin];
        moment += poll->shares[bin] * ((float)bin + 0.5f);
    }
    if (share == 0)
        return (wh_spacing){0};
    const float period = period_of(moment / share);
    return (wh_spacing){period, share, share * poll->area / wh_square(period)};
}

whorl_status wh_measure_spacing(const wh_cutting *cutting, const whorl_region *region, wh_band band,
                                int samples, wh_spacing *spacing, whorl_error *error)
{
    *spacing = (wh_spacing){0};
    ballot poll = {.cutting = cutting, .region = region, .samples = samples};
    const int first = wh_max(wh_round(bin_of(band.shortest)), 0);
    const int end = wh_min(wh_round(bin_of(band.longest)), BINS - BINS_PER_SCALE);
    for (int bin = first; bin < end; bin += BINS_PER_SCALE)
        WH_TRY(poll_scale(&poll, bin, error));
    for (int bin = first; bin < end; bin++) {
        const wh_spacing peak = count_around(&poll, bin);
        if (peak.share > spacing->share)
            *spacing = peak;
    }
    return WHORL_OK;
}
