/* Windows of several sizes are laid over the image, and each that holds one clear wave votes for
 * its period. Halftone, weave and lettering hold several waves at once, and so have no vote.
 * Ruled lines and rows of text do vote, but all run one way, and only a varied flow can win. */
#include "extract/spacing.h"

#include <stdlib.h>

#include "base/cpu.h"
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

typedef struct vote {
    bool in_region;
    int bin; /* one of its scale's, or else it does not count */
    float flow_cos, flow_sin;
} vote;

/* One size of window. */
typedef struct scale {
    int first_bin;
    float shrink;
    float period;                 /* after shrinking */
    int step;                     /* between windows, likewise */
    int columns, rows;            /* of windows */
    size_t first_row, first_vote; /* among those of all scales */
    wh_fourier_window window;
} scale;

typedef struct ballot {
    const wh_cutting *cutting;
    const whorl_region *region;
    int samples;
    int threads;
    int count;
    size_t rows, windows;
    vote *votes;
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

static vote vote_at(const ballot *poll, const scale *own, const wh_plane *detail, int x, int y)
{
    if (!wh_region_holds(poll->region, (float)poll->cutting->left + (float)x * own->shrink,
                         (float)poll->cutting->top + (float)y * own->shrink))
        return (vote){.bin = -1};
    const wh_wave wave = wh_dominant_wave(&own->window, detail, x, y);
    const int bin = wave.quality < CLEAR_WAVE
                        ? -1
                        : (int)floorf(bin_of(wave.period * own->shrink)) - own->first_bin;
    return (vote){true, bin, wave.flow_cos, wave.flow_sin};
}

static whorl_status cast_row(void *user, size_t number, whorl_error *error)
{
    (void)error;
    const ballot *poll = user;
    int which = poll->count - 1;
    while (number < poll->scales[which].first_row)
        which--;
    const scale *own = &poll->scales[which];
    const int row = (int)(number - own->first_row), step = own->step;
    vote *votes = poll->votes + own->first_vote + (ptrdiff_t)row * own->columns;
    for (int column = 0; column < own->columns; column++)
        votes[column] = vote_at(poll, own, &poll->details[which].plane, step / 2 + column * step,
                                step / 2 + row * step);
    return WHORL_OK;
}

/* In order, so that the sums do not depend on the threads. Returns the region's area in pixels, as
 * these windows find it. */
static float count_votes(ballot *poll, const scale *own)
{
    tally *bins = &poll->bins[own->first_bin];
    int voters = 0;
    for (int i = 0; i < own->rows * own->columns; i++) {
        const vote cast = poll->votes[own->first_vote + (size_t)i];
        voters += cast.in_region;
        if (cast.bin >= 0 && cast.bin < BINS_PER_SCALE)
            add(&bins[cast.bin], (tally){1, (float)(own->first_bin + cast.bin) + 0.5f,
                                         cast.flow_cos, cast.flow_sin});
    }
    for (int bin = 0; voters && bin < BINS_PER_SCALE; bin++)
        divide(&bins[bin], (float)voters);
    return (float)voters * wh_square((float)own->step * own->shrink);
}

static int windows_along(int length, int step)
{
    return (length - step / 2 + step - 1) / step;
}

static void add_scale(ballot *poll, int first_bin)
{
    const whorl_image *image = poll->cutting->image;
    const float period = period_of((float)first_bin + BINS_PER_SCALE / 2.0f);
    const float shrink = wh_maxf(period / WORKING_PERIOD, 1);
    if (WINDOW_PERIODS * period > (float)wh_min(image->width, image->height) ||
        (float)wh_image_area(image) > MAX_PIXELS * wh_square(shrink))
        return;
    const wh_plane size = {.width = wh_round((float)image->width / shrink),
                           .height = wh_round((float)image->height / shrink)};
    poll->details[poll->count] = (wh_detail){size, wh_round(period / shrink / 2)};
    scale *own = &poll->scales[poll->count++];
    own->first_bin = first_bin;
    own->shrink = shrink;
    own->period = period / shrink;
    own->step = wh_round(wh_maxf(MIN_STEP_PERIODS * own->period,
                                 sqrtf((float)wh_plane_area(&size) / (float)poll->samples)));
    own->columns = windows_along(size.width, own->step);
    own->rows = windows_along(size.height, own->step);
    own->first_row = poll->rows;
    poll->rows += (size_t)own->rows;
    own->first_vote = poll->windows;
    poll->windows += (size_t)own->rows * (size_t)own->columns;
    wh_window_init(&own->window, own->period, WINDOW_PERIODS);
}

static whorl_status find_detail(void *user, size_t number, whorl_error *error)
{
    ballot *poll = user;
    return wh_find_detail(poll->cutting->image, &poll->details[number], error);
}

static whorl_status cast_votes(ballot *poll, size_t first, size_t end, whorl_error *error)
{
    const scale *last = &poll->scales[end - 1];
    return wh_parallel_for_until(0, &(size_t){poll->scales[first].first_row},
                                 last->first_row + (size_t)last->rows, poll->threads, cast_row,
                                 poll, error);
}

/* As many scales at a time as there are threads, since a large image's details take much memory. */
static whorl_status poll_on_cpu(ballot *poll, whorl_error *error)
{
    const size_t count = (size_t)poll->count, at_once = (size_t)poll->threads;
    whorl_status status = WHORL_OK;
    for (size_t first = 0; first < count && status == WHORL_OK; first += at_once) {
        const size_t end = wh_min_size(first + at_once, count);
        for (size_t i = first; i < end; i++)
            poll->details[i].plane.values = NULL;
        status = wh_parallel_for_until(0, &(size_t){first}, end, poll->threads, find_detail, poll,
                                       error);
        if (status == WHORL_OK)
            status = cast_votes(poll, first, end, error);
        for (size_t i = first; i < end; i++)
            wh_plane_free(&poll->details[i].plane);
    }
    return status;
}

static whorl_status poll_scales(void *user, wh_gpu_stream *stream, whorl_error *error)
{
    ballot *poll = user;
    if (!stream)
        return poll_on_cpu(poll, error);
    WH_TRY(wh_find_details_cuda(stream, poll->cutting->image, poll->details, poll->count, error));
    return cast_votes(poll, 0, (size_t)poll->count, error);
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

static whorl_status hold_poll(ballot *poll, wh_period_range band, const whorl_enhance_options *how,
                              wh_spacing *spacing, whorl_error *error)
{
    const int first = wh_max(wh_round(bin_of(band.shortest)), 0);
    const int end = wh_min(wh_round(bin_of(band.longest)), BINS - BINS_PER_SCALE);
    for (int bin = first; bin < end; bin += BINS_PER_SCALE)
        add_scale(poll, bin);
    if (poll->count == 0)
        return WHORL_OK;
    poll->votes = calloc(poll->windows + 1, sizeof *poll->votes);
    if (!poll->votes)
        return wh_fail_memory(error);
    WH_TRY(wh_image_area(poll->cutting->image) <= MAX_GPU_PIXELS
               ? wh_extractor_run(how, poll_scales, poll, error)
               : poll_on_cpu(poll, error));
    float area = 0;
    for (int i = 0; i < poll->count; i++)
        area = wh_maxf(area, count_votes(poll, &poll->scales[i]));
    const tally best = winner(poll, first, end);
    if (best.share > 0) {
        const float period = period_of(best.moment / best.share);
        *spacing = (wh_spacing){period, best.share, best.share * area / wh_square(period)};
    }
    return WHORL_OK;
}

whorl_status wh_measure_spacing(const wh_cutting *cutting, const whorl_region *region,
                                wh_period_range band, int samples, const whorl_enhance_options *how,
                                wh_spacing *spacing, whorl_error *error)
{
    *spacing = (wh_spacing){0};
    ballot poll = {.cutting = cutting,
                   .region = region,
                   .samples = samples,
                   .threads = wh_thread_count(how->threads)};
    const whorl_status status = hold_poll(&poll, band, how, spacing, error);
    free(poll.votes);
    return status;
}
