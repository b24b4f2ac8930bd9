/* From an image to WSQ's subbands, and the bin widths that the FBI's first encoder gives them. */
#include <stdlib.h>

#include "base/numeric.h"
#include "formats/wsq/wsq.h"

static const double BITS_PER_PIXEL = 0.75; /* the FBI's rate for 500 ppi, about 15 to 1 */
static const double LEAST_VARIANCE = 1.01; /* of a subband that is sent */
static const double LOADING = 2.5;         /* deviations that the bins span on either side */
static const float BIN_CENTRE = 0.44f;
static const float ZERO_BIN_RATIO = 1.2f;
static const float FINEST_BIN = 1;    /* finer ones would only describe the pixels' rounding */
static const float WIDEST_BIN = 5e4f; /* its zero bin must fit in 16 bits */
static const double FINE_BAND_WEIGHTS[] = {1.32, 1.08, 1.42, 1.08, 1.32, 1.42, 1.08, 1.08};

static const wh_wsq_filters NINE_SEVEN = {
    .lengths = {9, 7},
    .taps = {{0.85269868f, 0.37740286f, -0.11062440f, -0.02384947f, 0.03782846f},
             {0.78848562f, -0.41809227f, -0.04068942f, 0.06453888f}},
};

enum {
    COARSEST_BANDS = 4,
    SAMPLE_RANGE = 128,
};

static void centre_pixels(const whorl_image *image, wh_wsq_frame *frame)
{
    const size_t area = wh_image_area(image);
    double sum = 0;
    for (size_t i = 0; i < area; i++)
        sum += image->pixels[i];
    frame->shift = (float)(round(sum / (double)area * 100) / 100); /* as the file can state it */
    float farthest = 1;
    for (size_t i = 0; i < area; i++)
        farthest = wh_maxf(farthest, fabsf((float)image->pixels[i] - frame->shift));
    frame->scale = farthest / SAMPLE_RANGE;
    for (size_t i = 0; i < area; i++)
        frame->coefficients[i] = ((float)image->pixels[i] - frame->shift) / frame->scale;
}

/* Even places get the low-pass filter, and odd ones the high-pass. */
static float filter_at(const float *line, size_t stride, int length, int at)
{
    const float *taps = NINE_SEVEN.taps[at % 2];
    float sum = taps[0] * line[(size_t)at * stride];
    for (int i = 1; i <= NINE_SEVEN.lengths[at % 2] / 2; i++)
        sum += taps[i] * (line[(size_t)wh_wsq_mirror(at - i, length) * stride] +
                          line[(size_t)wh_wsq_mirror(at + i, length) * stride]);
    return sum;
}

static void divide(const wh_wsq_split *split, float *coefficients, float *spare)
{
    const int width = split->whole.width;
    const int height = split->whole.height;
    for (int y = 0; y < height; y++) {
        const float *row = coefficients + split->whole.start + (size_t)y * (size_t)width;
        for (int x = 0; x < width; x++)
            spare[y * width + x] = filter_at(row, 1, width, x);
    }
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const wh_wsq_rectangle *part = &split->parts[y % 2][x % 2];
            coefficients[part->start + (size_t)(y / 2 * part->width + x / 2)] =
                filter_at(spare + x, (size_t)width, height, y);
        }
    }
}

static double variance_of(const float *values, size_t count)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        squares += (double)values[i] * values[i];
    }
    return count > 1 ? (squares - sum * sum / (double)count) / (double)(count - 1) : 0;
}

static double relative_bin(int band, double variance)
{
    if (variance < LEAST_VARIANCE)
        return 0;
    if (band < COARSEST_BANDS)
        return 1;
    const int fine = band - WH_WSQ_THIRD_BLOCK;
    return 10 / ((fine < 0 ? 1 : FINE_BAND_WEIGHTS[fine]) * log(variance));
}

/* The factor on the relative bins that meets the rate. A subband whose bin comes out wider than its
 * values takes no bits, so it is left out and the rest are shared again. */
static double bin_factor(const wh_wsq_layout *layout, const double *bins, const double *variances)
{
    const double area = (double)wh_wsq_area(layout->splits[WH_WSQ_SPLITS - 1].whole);
    bool idle[WH_WSQ_SENT_BANDS] = {false};
    double factor = 0;
    for (bool changed = true; changed;) {
        double shares = 0;
        double log_spread = 0;
        for (int band = 0; band < WH_WSQ_SENT_BANDS; band++) {
            if (bins[band] == 0 || idle[band])
                continue;
            const double share = (double)wh_wsq_area(layout->bands[band]) / area;
            shares += share;
            log_spread += share * log2(sqrt(variances[band]) / bins[band]);
        }
        if (shares == 0)
            break;
        factor = 2 * LOADING * exp2((log_spread - BITS_PER_PIXEL) / shares);
        changed = false;
        for (int band = 0; band < WH_WSQ_SENT_BANDS; band++)
            if (!idle[band] && bins[band] * factor >= 2 * LOADING * sqrt(variances[band]))
                changed = idle[band] = true;
    }
    return factor;
}

static void choose_bins(wh_wsq_frame *frame)
{
    double variances[WH_WSQ_SENT_BANDS];
    double bins[WH_WSQ_SENT_BANDS];
    for (int band = 0; band < WH_WSQ_SENT_BANDS; band++) {
        const wh_wsq_rectangle *place = &frame->layout.bands[band];
        variances[band] = variance_of(frame->coefficients + place->start, wh_wsq_area(*place));
        bins[band] = relative_bin(band, variances[band]);
    }
    const double factor = bin_factor(&frame->layout, bins, variances);
    frame->quantiser = (wh_wsq_quantiser){.centre = BIN_CENTRE};
    for (int band = 0; band < WH_WSQ_SENT_BANDS; band++) {
        if (bins[band] == 0)
            continue;
        const float bin = wh_clampf((float)(bins[band] * factor), FINEST_BIN, WIDEST_BIN);
        frame->quantiser.bin[band] = bin;
        frame->quantiser.zero_bin[band] = ZERO_BIN_RATIO * bin;
    }
}

whorl_status wh_wsq_analyse(const whorl_image *image, wh_wsq_frame *frame, whorl_error *error)
{
    frame->filters = NINE_SEVEN;
    frame->coefficients = calloc(wh_image_area(image), sizeof *frame->coefficients);
    float *spare = calloc(wh_image_area(image), sizeof *spare);
    const bool has_room = frame->coefficients && spare;
    if (has_room) {
        wh_wsq_lay_out(image->width, image->height, &frame->layout);
        centre_pixels(image, frame);
        for (int i = WH_WSQ_SPLITS - 1; i >= 0; i--)
            divide(&frame->layout.splits[i], frame->coefficients, spare);
        choose_bins(frame);
    }
    free(spare);
    return has_room ? WHORL_OK : wh_fail_memory(error);
}
