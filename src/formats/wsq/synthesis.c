/* WSQ's inverse wavelet transform. Down the columns and along the rows alike, a merge is a weighted
 * sum of whole lines, which compilers turn into vector code. */
#include <stdlib.h>

#include "base/numeric.h"
#include "base/vectorised.h"
#include "formats/wsq/synthesis_common.h"
#include "image/raster.h"

enum {
    LANES = 16,
    USUAL_TERMS = 9, /* the most that the standard filters make */
    LINES = 5,
};

/* How a row of one half goes on past both its ends. */
typedef struct extension {
    int count;
    int outside[2 * REACH], inside[2 * REACH];
    float signs[2 * REACH];
} extension;

typedef struct merger {
    const wh_wsq_frame *frame;
    wh_wsq_merging merging;
    extension extensions[2]; /* for the split in hand */
    float *halves[2];        /* one row of each, with REACH to spare at both ends */
    float *samples[2];       /* the even and the odd ones of the merged row */
} merger;

typedef struct line_sum {
    int count;
    const float *lines[MAX_TERMS];
    float weights[MAX_TERMS];
} line_sum;

/* What sample k of a half gives to sample 2k + distance. Synthesis swaps the analysis filters and
 * alternates their signs. */
static float weight_at(const wh_wsq_filters *filters, int half, int distance)
{
    int tap = abs(distance - half);
    float sign = 1;
    if (filters->lengths[0] % 2 == 0) {
        tap = distance > 0 ? distance - 1 : -distance;
        sign = distance > 0 && half == WH_WSQ_HIGH ? -1 : 1;
    }
    if (tap >= WH_WSQ_MAX_TAPS / 2)
        return 0;
    return (tap % 2 ? -sign : sign) * filters->taps[!half][tap];
}

static wh_wsq_phase phase_of(const wh_wsq_filters *filters, int parity)
{
    wh_wsq_phase terms = {0};
    for (int half = 0; half < 2; half++) {
        for (int offset = -REACH; offset <= REACH; offset++) {
            const float weight = weight_at(filters, half, parity - 2 * offset);
            if (weight == 0)
                continue;
            terms.halves[terms.count] = half;
            terms.offsets[terms.count] = offset;
            terms.weights[terms.count++] = weight;
        }
    }
    return terms;
}

void wh_wsq_plan_merging(const wh_wsq_filters *filters, wh_wsq_merging *merging)
{
    *merging = (wh_wsq_merging){.even_filters = filters->lengths[0] % 2 == 0,
                                .phases = {phase_of(filters, 0), phase_of(filters, 1)}};
}

static inline void add_terms(const float *const *lines, const float *weights, int first, int end,
                             float *restrict out)
{
#pragma omp simd
    for (int i = first; i < end; i++) {
        float total = 0;
#pragma GCC unroll 9
        for (int term = 0; term < USUAL_TERMS; term++)
            total += weights[term] * lines[term][i];
        out[i] = total;
    }
}

static void add_lines(const line_sum *sum, int length, float *restrict out)
{
    if (length < LANES || sum->count < 1 || sum->count > USUAL_TERMS) {
        memset(out, 0, (size_t)length * sizeof *out);
        for (int term = 0; term < sum->count; term++)
            for (int i = 0; i < length; i++)
                out[i] += sum->weights[term] * sum->lines[term][i];
        return;
    }
    const float *lines[USUAL_TERMS];
    float weights[USUAL_TERMS];
    for (int term = 0; term < USUAL_TERMS; term++) {
        lines[term] = sum->lines[term < sum->count ? term : 0];
        weights[term] = term < sum->count ? sum->weights[term] : 0;
    }
    /* Whole vectors only: the last overlaps the one before. */
    add_terms(lines, weights, 0, (length - 1) / LANES * LANES, out);
    add_terms(lines, weights, length - LANES, length, out);
}

static void begin_split(merger *merge, const wh_wsq_split *split)
{
    const int *lengths = merge->frame->filters.lengths;
    const int reach = wh_max(lengths[0], lengths[1]) / 4 + 1;
    for (int half = 0; half < 2; half++) {
        extension *beyond = &merge->extensions[half];
        beyond->count = 2 * reach;
        for (int i = 0; i < 2 * reach; i++) {
            beyond->inside[i] = beyond->outside[i] =
                i - reach + (i < reach ? 0 : split->parts[0][half].width);
            beyond->signs[i] =
                wh_wsq_fold(&merge->merging, half, split->whole.width, &beyond->inside[i]);
        }
    }
}

/* Row `y` of one horizontal half, extended past both ends. */
static void merge_columns(const merger *merge, const wh_wsq_split *split, int half, int y)
{
    const wh_wsq_phase *terms = &merge->merging.phases[y % 2];
    const int width = split->parts[0][half].width;
    line_sum sum;
    sum.count = 0;
    for (int i = 0; i < terms->count; i++) {
        int row = y / 2 + terms->offsets[i];
        const float sign =
            wh_wsq_fold(&merge->merging, terms->halves[i], split->whole.height, &row);
        if (sign == 0)
            continue;
        const size_t start = split->parts[terms->halves[i]][half].start;
        sum.lines[sum.count] = merge->frame->coefficients + start + (size_t)row * (size_t)width;
        sum.weights[sum.count++] = sign * terms->weights[i];
    }
    float *line = merge->halves[half];
    add_lines(&sum, width, line);

    const extension *beyond = &merge->extensions[half];
    for (int i = 0; i < beyond->count; i++)
        line[beyond->outside[i]] =
            beyond->signs[i] == 0 ? 0 : beyond->signs[i] * line[beyond->inside[i]];
}

WH_VECTORISED static void merge_row(const merger *merge, const wh_wsq_split *split, int y,
                                    float *restrict out)
{
    const int width = split->whole.width;
    for (int half = 0; half < 2; half++)
        merge_columns(merge, split, half, y);
    for (int parity = 0; parity < 2; parity++) {
        const wh_wsq_phase *terms = &merge->merging.phases[parity];
        line_sum sum;
        sum.count = terms->count;
        for (int i = 0; i < terms->count; i++) {
            sum.lines[i] = merge->halves[terms->halves[i]] + terms->offsets[i];
            sum.weights[i] = terms->weights[i];
        }
        add_lines(&sum, (width + !parity) / 2, merge->samples[parity]);
    }
    for (size_t i = 0; i < (size_t)width / 2; i++) {
        out[2 * i] = merge->samples[0][i];
        out[2 * i + 1] = merge->samples[1][i];
    }
    if (width % 2)
        out[width - 1] = merge->samples[0][width / 2];
}

static void merge_in_place(merger *merge, const wh_wsq_split *split, float *spare)
{
    const wh_wsq_rectangle whole = split->whole;
    if (split->first_band >= WH_WSQ_SENT_BANDS)
        return;
    begin_split(merge, split);
    for (int y = 0; y < whole.height; y++)
        merge_row(merge, split, y, spare + (size_t)y * (size_t)whole.width);
    memcpy(merge->frame->coefficients + whole.start, spare, wh_wsq_area(whole) * sizeof *spare);
}

WH_VECTORISED static void to_pixels(const wh_wsq_frame *frame, const float *row, int width,
                                    uint8_t *restrict out)
{
    for (int x = 0; x < width; x++)
        out[x] = (uint8_t)wh_nearest_level(row[x] * frame->scale + frame->shift, UINT8_MAX);
}

whorl_status wh_wsq_synthesise(const wh_wsq_frame *frame, whorl_image *image, whorl_error *error)
{
    const wh_wsq_split *last = &frame->layout.splits[WH_WSQ_SPLITS - 1];
    const size_t line = (size_t)image->width + (size_t)2 * REACH;
    float *buffer = malloc((LINES * line + wh_wsq_area(last->parts[0][0])) * sizeof *buffer);
    if (!buffer)
        return wh_fail_memory(error);
    merger merge = {
        .frame = frame,
        .halves = {buffer + REACH, buffer + line + REACH},
        .samples = {buffer + 2 * line, buffer + 3 * line},
    };
    float *spare = buffer + (LINES - 1) * line; /* holds a row of the image, or a quarter of it */
    wh_wsq_plan_merging(&frame->filters, &merge.merging);

    for (const wh_wsq_split *split = frame->layout.splits; split < last; split++)
        merge_in_place(&merge, split, spare);
    begin_split(&merge, last);
    for (int y = 0; y < image->height; y++) {
        merge_row(&merge, last, y, spare);
        to_pixels(frame, spare, image->width, image->pixels + (size_t)y * (size_t)image->width);
    }
    free(buffer);
    return WHORL_OK;
}
