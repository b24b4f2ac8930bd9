/* Peaks are sought in the spectrum of the windowed image, where they are sharp. They are cut from
 * that of the plain image, so that the background goes right up to the edges. */
#include "picture/periodic.h"

#include <kiss_fftr.h>
#include <stdlib.h>

enum {
    /* A peak's surroundings lie this far from it, in bins. */
    NEAR = 4,
    FAR = 8,
    LEAST_SIDE = 4 * FAR, /* pixels */
    LEAST_CYCLES = 10,    /* slower waves are the lighting */
    NOTCH_REACH = 6,
    COLUMNS_AT_ONCE = 8,
    PASSES = 6, /* three transforms, each of rows and of columns */
    PASS_UNITS = 1000,
};

/* In bins. The background may drift over a tenth of the image. */
static const float NOTCH_SIGMA = 2;
static const double PADDING = 1.25;
/* The amplitude below which a peak is only rounding. */
static const double LEAST_AMPLITUDE = 1e-5;

/* Of a real image, padded with zeros: the bins from 0 to width / 2 of each row. */
typedef struct spectrum {
    wh_plane *plane;
    float mean;
    int width, height;
    kiss_fft_cpx *bins;
    wh_plane power, notches;     /* of the bins' shape */
    kiss_fftr_cfg along_rows[2]; /* forward, and inverse */
    kiss_fft_cfg along_columns[2];
    float *row, *weights;
    kiss_fft_cpx *columns;
    const whorl_progress *progress;
    int passes_done;
} spectrum;

static whorl_status tell(const spectrum *work, int done, int total, whorl_error *error)
{
    const int units = work->passes_done * PASS_UNITS + done * PASS_UNITS / total;
    return wh_progress(work->progress, (uint64_t)units, (uint64_t)PASSES * PASS_UNITS, error);
}

static kiss_fft_cpx *bins_of(const spectrum *work, int y)
{
    return work->bins + (size_t)y * (size_t)work->power.width;
}

static whorl_status transform_columns(spectrum *work, bool inverse, whorl_error *error)
{
    const size_t height = (size_t)work->height;
    kiss_fft_cpx *in = work->columns, *out = in + COLUMNS_AT_ONCE * height;
    for (int first = 0; first < work->power.width; first += COLUMNS_AT_ONCE) {
        WH_TRY(tell(work, first, work->power.width, error));
        const size_t count = (size_t)wh_min(COLUMNS_AT_ONCE, work->power.width - first);
        for (int y = 0; y < work->height; y++)
            for (size_t i = 0; i < count; i++)
                in[i * height + (size_t)y] = bins_of(work, y)[(size_t)first + i];
        for (size_t i = 0; i < count; i++)
            kiss_fft(work->along_columns[inverse], in + i * height, out + i * height);
        for (int y = 0; y < work->height; y++)
            for (size_t i = 0; i < count; i++)
                bins_of(work, y)[(size_t)first + i] = out[i * height + (size_t)y];
    }
    work->passes_done++;
    return WHORL_OK;
}

static float hann(int at, int length)
{
    return wh_square(sinf(WH_PI * ((float)at + 0.5f) / (float)length));
}

static whorl_status transform(spectrum *work, bool windowed, whorl_error *error)
{
    const wh_plane *plane = work->plane;
    memset(work->bins, 0, wh_plane_area(&work->power) * sizeof *work->bins);
    for (int x = 0; x < plane->width; x++)
        work->weights[x] = windowed ? hann(x, plane->width) : 1;
    for (int y = 0; y < plane->height; y++) {
        WH_TRY(tell(work, y, plane->height, error));
        const float weight = windowed ? hann(y, plane->height) : 1;
        for (int x = 0; x < plane->width; x++)
            work->row[x] = (wh_plane_row(plane, y)[x] - work->mean) * work->weights[x] * weight;
        kiss_fftr(work->along_rows[false], work->row, bins_of(work, y));
    }
    work->passes_done++;
    return transform_columns(work, false, error);
}

static int wrapped(int at, int length)
{
    return (at % length + length) % length;
}

/* The half that is not stored mirrors the other. */
static float power_at(const spectrum *work, int x, int y)
{
    const bool stored = wrapped(x, work->width) < work->power.width;
    return wh_plane_row(&work->power, wrapped(stored ? y : -y,
                                              work->height))[wrapped(stored ? x : -x, work->width)];
}

/* Whether over half of the surroundings, taken every `stride` bins, lie below `level`. */
static bool stands_out(const spectrum *work, int x, int y, int stride, float level)
{
    int balance = 0;
    for (int down = -FAR; down <= FAR; down += stride)
        for (int across = -FAR; across <= FAR; across += stride)
            if (abs(across) >= NEAR || abs(down) >= NEAR)
                balance += power_at(work, x + across, y + down) < level ? 1 : -1;
    return balance > 0;
}

static bool is_peak(const spectrum *work, int x, int y, float ratio)
{
    const float power = wh_plane_row(&work->power, y)[x];
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            if (power_at(work, x + across, y + down) > power)
                return false;
    return stands_out(work, x, y, FAR, power / sqrtf(ratio)) &&
           stands_out(work, x, y, 1, power / ratio);
}

/* Where between the bins a peak lies, by a parabola through the logarithms. */
static float offset_of(float before, float peak, float after)
{
    const float rise = logf(peak / wh_maxf(before, peak * 1e-6f));
    const float fall = logf(peak / wh_maxf(after, peak * 1e-6f));
    return rise + fall > 0 ? (rise - fall) / (rise + fall) / 2 : 0;
}

static void add_notch(spectrum *work, float centre_x, float centre_y)
{
    for (int y = wh_round(centre_y) - NOTCH_REACH; y <= wh_round(centre_y) + NOTCH_REACH; y++) {
        for (int x = wh_round(centre_x) - NOTCH_REACH; x <= wh_round(centre_x) + NOTCH_REACH; x++) {
            const int column = wrapped(x, work->width);
            if (column >= work->notches.width)
                continue;
            const float away = wh_square((float)x - centre_x) + wh_square((float)y - centre_y);
            float *notch = &wh_plane_row(&work->notches, wrapped(y, work->height))[column];
            *notch = wh_maxf(*notch, expf(-away / (2 * NOTCH_SIGMA * NOTCH_SIGMA)));
        }
    }
}

static whorl_status find_notches(spectrum *work, float ratio, bool *found, whorl_error *error)
{
    for (size_t i = 0; i < wh_plane_area(&work->power); i++)
        work->power.values[i] = wh_square(work->bins[i].r) + wh_square(work->bins[i].i);
    /* The window passes a quarter of a wave, and half of that goes to each of its two peaks. */
    const float least =
        wh_square((float)(LEAST_AMPLITUDE * (double)wh_plane_area(work->plane) / 8));
    for (int y = 0; y < work->height; y++) {
        WH_TRY(tell(work, 0, 1, error));
        const bool slow = wh_min(y, work->height - y) < LEAST_CYCLES;
        for (int x = slow ? LEAST_CYCLES : 0; x < work->power.width; x++) {
            const float peak = wh_plane_row(&work->power, y)[x];
            if (peak < least || !is_peak(work, x, y, ratio))
                continue;
            const float across =
                (float)x + offset_of(power_at(work, x - 1, y), peak, power_at(work, x + 1, y));
            const float down =
                (float)y + offset_of(power_at(work, x, y - 1), peak, power_at(work, x, y + 1));
            add_notch(work, across, down);
            add_notch(work, -across, -down);
            *found = true;
        }
    }
    return WHORL_OK;
}

/* A notch averages its wave over a Gaussian, of which this share lies on the image. */
static float coverage(int at, int length, int padded)
{
    const double reach = padded / (2 * WH_PI_DOUBLE * NOTCH_SIGMA) / WH_SQRT_HALF;
    return (float)(erf((at + 0.5) / reach) + erf((length - at - 0.5) / reach)) / 2;
}

static whorl_status subtract_notched(spectrum *work, whorl_error *error)
{
    const wh_plane *plane = work->plane;
    for (size_t i = 0; i < wh_plane_area(&work->notches); i++) {
        work->bins[i].r *= work->notches.values[i];
        work->bins[i].i *= work->notches.values[i];
    }
    WH_TRY(transform_columns(work, true, error));
    for (int x = 0; x < plane->width; x++)
        work->weights[x] = (float)work->width * coverage(x, plane->width, work->width);
    for (int y = 0; y < plane->height; y++) {
        WH_TRY(tell(work, y, plane->height, error));
        kiss_fftri(work->along_rows[true], bins_of(work, y), work->row);
        const float weight = (float)work->height * coverage(y, plane->height, work->height);
        for (int x = 0; x < plane->width; x++)
            wh_plane_row(plane, y)[x] -= work->row[x] / (work->weights[x] * weight);
    }
    return WHORL_OK;
}

static whorl_status allocate(spectrum *work, whorl_error *error)
{
    WH_TRY(wh_plane_new(work->width / 2 + 1, work->height, &work->power, error));
    WH_TRY(wh_plane_new(work->width / 2 + 1, work->height, &work->notches, error));
    work->bins = calloc(wh_plane_area(&work->power), sizeof *work->bins);
    work->row = calloc((size_t)work->width, sizeof *work->row);
    work->weights = calloc((size_t)work->width, sizeof *work->weights);
    work->columns = calloc((size_t)work->height * 2 * COLUMNS_AT_ONCE, sizeof *work->columns);
    bool whole = work->bins && work->row && work->weights && work->columns;
    for (int inverse = 0; inverse < 2; inverse++) {
        work->along_rows[inverse] = kiss_fftr_alloc(work->width, inverse, NULL, NULL);
        work->along_columns[inverse] = kiss_fft_alloc(work->height, inverse, NULL, NULL);
        whole &= work->along_rows[inverse] && work->along_columns[inverse];
    }
    return whole ? WHORL_OK : wh_fail_memory(error);
}

static whorl_status remove_peaks(spectrum *work, float ratio, whorl_error *error)
{
    bool found = false;
    WH_TRY(allocate(work, error));
    WH_TRY(transform(work, true, error));
    WH_TRY(find_notches(work, ratio, &found, error));
    if (!found)
        return WHORL_OK;
    WH_TRY(transform(work, false, error));
    return subtract_notched(work, error);
}

whorl_status wh_remove_periodic(wh_plane *plane, double decibels, const whorl_progress *progress,
                                whorl_error *error)
{
    if (wh_min(plane->width, plane->height) < LEAST_SIDE)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the step 'pattern' needs at least %d pixels each way, and is given %d x %d",
                       LEAST_SIDE, plane->width, plane->height);
    double sum = 0;
    for (size_t i = 0; i < wh_plane_area(plane); i++)
        sum += plane->values[i];
    spectrum work = {.plane = plane,
                     .mean = (float)(sum / (double)wh_plane_area(plane)),
                     .width = 2 * kiss_fft_next_fast_size((int)(plane->width * PADDING / 2)),
                     .height = kiss_fft_next_fast_size((int)(plane->height * PADDING)),
                     .progress = progress};
    const whorl_status status = remove_peaks(&work, (float)pow(10, decibels / 10), error);
    wh_plane_free(&work.power);
    wh_plane_free(&work.notches);
    free(work.bins);
    free(work.row);
    free(work.weights);
    free(work.columns);
    for (int inverse = 0; inverse < 2; inverse++) {
        kiss_fftr_free(work.along_rows[inverse]);
        kiss_fft_free(work.along_columns[inverse]);
    }
    return status;
}
