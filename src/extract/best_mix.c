/* In a small tile, ridges are one peak of the spectrum, and all else is noise or background. Given
 * the peaks, the mix with the best ratio of the two is Fisher's discriminant; given a mix, the
 * peaks can be found. The search alternates between these from several starts. A printed pattern
 * has a peak too, but the same one everywhere, so a peak counts for less the more tiles share it.
 */
#include "extract/best_mix.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"
#include "extract/colour_tiles.h"

typedef struct vector {
    double at[WH_RGB];
} vector;

typedef struct matrix {
    vector rows[WH_RGB];
} matrix;

static const vector LUMA = {{0.299, 0.587, 0.114}};

static const double FEWEST_CYCLES = 2.1, MOST_CYCLES = 7.1; /* periods of 15 to 4.5 pixels */
static const double CHANCE_SHARE = 0.35; /* of a tile's power; a peak of noise seldom has more */
static const double LEAST_SCORE = 1.5;   /* about five tiles of ridges */
static const double CLEAR_GAIN = 1.5;    /* over the luma, in the ratio of ridges to the rest */
/* A fainter mix that correlates so well with the luma is only smoother, as a JPEG's chroma is. */
static const double SAME_PICTURE = 0.78;
static const double OTHER_SCALE = 0.6; /* the credit of a scale that is not the stated one */
static const double LEAST_VOTES = 4;
/* How far the bare surface lies from a mark's mean level, in standard deviations of its ridges. */
static const double NEAREST_SURFACE = 0.4, FURTHEST_SURFACE = 4;
/* The variance of a sine wave over its power in a peak, from the window's sums. */
static const double VARIANCE_PER_POWER = 2.0 / (WH_TILE_SIDE * WH_TILE_SIDE);

enum {
    ROUNDS = 3,
    POWER_STEPS = 8,
    MOST_SHRINK = 4, /* for a photograph of unknown scale: up to about 3000 ppi */
};

static double dot(vector a, vector b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static vector cross(vector a, vector b)
{
    return (vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static vector scaled(vector a, double factor)
{
    return (vector){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

static vector normalised(vector a)
{
    const double sum = fabs(a.at[0]) + fabs(a.at[1]) + fabs(a.at[2]);
    return sum > 0 ? scaled(a, 1 / sum) : LUMA;
}

static vector times(const matrix *m, vector a)
{
    return (vector){{dot(m->rows[0], a), dot(m->rows[1], a), dot(m->rows[2], a)}};
}

/* The direction of the inverse of a covariance times `a`, by Cramer's rule. */
static vector solve(const matrix *m, vector a)
{
    const vector *row = m->rows;
    const matrix adjugate = {{cross(row[1], row[2]), cross(row[2], row[0]), cross(row[0], row[1])}};
    return normalised(times(&adjugate, a));
}

static void add(matrix *sum, const matrix *m, double factor)
{
    for (int i = 0; i < WH_RGB; i++)
        for (int k = 0; k < WH_RGB; k++)
            sum->rows[i].at[k] += factor * m->rows[i].at[k];
}

static double power_of(const matrix *m, vector mix)
{
    return dot(mix, times(m, mix));
}

static void add_bin(matrix *sum, const wh_colour_tile *tile, int bin, double factor)
{
    for (int i = 0; i < WH_RGB; i++)
        for (int k = 0; k < WH_RGB; k++)
            sum->rows[i].at[k] +=
                factor * ((double)tile->real[i][bin] * tile->real[k][bin] +
                          (double)tile->imaginary[i][bin] * tile->imaginary[k][bin]);
}

/* With noise of one level added, so that no mix gains by magnifying what rounding has left. */
static matrix all_bins(const wh_colour_tile *tile)
{
    matrix sum = {{{{WH_TILE_BINS, 0, 0}}, {{0, WH_TILE_BINS, 0}}, {{0, 0, WH_TILE_BINS}}}};
    for (int bin = 0; bin < WH_TILE_BINS; bin++)
        add_bin(&sum, tile, bin, wh_bin_across(bin) ? 1 : 0.5); /* that column holds both halves */
    return sum;
}

static matrix bins_around(const wh_colour_tile *tile, int peak)
{
    matrix sum = {0};
    for (int v = wh_bin_down(peak) - 1; v <= wh_bin_down(peak) + 1; v++)
        for (int u = wh_bin_across(peak) - 1; u <= wh_bin_across(peak) + 1; u++)
            add_bin(&sum, tile, ((u < 0 ? -v : v) + WH_TILE_REACH) * WH_TILE_COLUMNS + abs(u), 1);
    return sum;
}

static int peak_of(const wh_colour_tile *tile, vector mix)
{
    const float red = (float)mix.at[0], green = (float)mix.at[1], blue = (float)mix.at[2];
    float power[WH_TILE_BINS];
    for (int bin = 0; bin < WH_TILE_BINS; bin++)
        power[bin] = wh_square(red * tile->real[0][bin] + green * tile->real[1][bin] +
                               blue * tile->real[2][bin]) +
                     wh_square(red * tile->imaginary[0][bin] + green * tile->imaginary[1][bin] +
                               blue * tile->imaginary[2][bin]);
    int peak = 0;
    float most = 0;
    for (int bin = 0; bin < WH_TILE_BINS; bin++)
        if (power[bin] > most)
            most = power[peak = bin];
    return wh_bin_across(peak) ? peak : (WH_TILE_REACH + abs(wh_bin_down(peak))) * WH_TILE_COLUMNS;
}

/* What one mix shows in a tile. */
typedef struct reading {
    matrix all; /* the same for every mix */
    matrix ridges;
    int peak;
    double weight; /* 0 without ridges */
} reading;

typedef struct mix_search {
    wh_colour_tiles tiles;
    reading *readings;
    double credit; /* what its score counts for against a mix found at another scale */
} mix_search;

static matrix rest_of(const reading *seen)
{
    matrix rest = seen->all;
    add(&rest, &seen->ridges, -1);
    return rest;
}

/* Fills in the readings, and scores the mix by how many ridges it shows, and how varied. */
static double read_tiles(const mix_search *search, vector mix)
{
    double sharing[WH_TILE_BINS] = {0}, score = 0;
    for (size_t i = 0; i < search->tiles.count; i++) {
        reading *seen = &search->readings[i];
        seen->peak = peak_of(&search->tiles.items[i], mix);
        seen->weight = 0;
        const double cycles = hypot(wh_bin_across(seen->peak), wh_bin_down(seen->peak));
        if (cycles < FEWEST_CYCLES || cycles > MOST_CYCLES)
            continue;
        seen->ridges = bins_around(&search->tiles.items[i], seen->peak);
        const double share = power_of(&seen->ridges, mix) / power_of(&seen->all, mix);
        seen->weight = fmax(share - CHANCE_SHARE, 0) / (1 - CHANCE_SHARE);
        sharing[seen->peak] += seen->weight;
    }
    for (size_t i = 0; i < search->tiles.count; i++) {
        reading *seen = &search->readings[i];
        seen->weight /= 1 + sharing[seen->peak];
        score += seen->weight;
    }
    return score;
}

/* The best mix for the peaks that `mix` has found. Each tile counts by its weight, not contrast. */
static vector improved(const mix_search *search, vector mix)
{
    matrix ridges = {0}, rest = {0};
    for (size_t i = 0; i < search->tiles.count; i++) {
        const reading *seen = &search->readings[i];
        if (seen->weight == 0)
            continue;
        const matrix other = rest_of(seen);
        add(&ridges, &seen->ridges, seen->weight / power_of(&seen->ridges, mix));
        add(&rest, &other, seen->weight / power_of(&other, mix));
    }
    for (int step = 0; step < POWER_STEPS; step++)
        mix = solve(&rest, times(&ridges, mix));
    return mix;
}

/* The second principal component: what varies most once the strongest colour is cancelled. */
static vector second_component(const matrix *covariance)
{
    vector strongest = LUMA, weakest = {{1, -0.7, 0.2}}; /* an arbitrary start */
    for (int step = 0; step < POWER_STEPS; step++) {
        strongest = normalised(times(covariance, strongest));
        weakest = solve(covariance, weakest);
    }
    return normalised(cross(strongest, weakest));
}

/* Returns the best mix's score. */
static double search_mixes(const mix_search *search, vector *best)
{
    matrix background = {0};
    for (size_t i = 0; i < search->tiles.count; i++) {
        search->readings[i].all = all_bins(&search->tiles.items[i]);
        add(&background, &search->readings[i].all, 1);
    }
    /* The last four cancel the strongest colours of the background, which may hide the mark. */
    const vector red = {{1, 0, 0}}, green = {{0, 1, 0}}, blue = {{0, 0, 1}};
    const vector starts[] = {LUMA,
                             red,
                             green,
                             blue,
                             solve(&background, red),
                             solve(&background, green),
                             solve(&background, blue),
                             second_component(&background)};
    double most = 0;
    for (size_t i = 0; i < WH_COUNT(starts); i++) {
        vector mix = starts[i];
        double score = read_tiles(search, mix);
        for (int round = 0; round < ROUNDS && score > 0; round++) {
            mix = improved(search, mix);
            score = read_tiles(search, mix);
        }
        if (score > most) {
            most = score;
            *best = mix;
        }
    }
    return most;
}

static double level_of(const wh_colour_tile *tile, vector mix)
{
    return dot(mix, (vector){{tile->mean[0], tile->mean[1], tile->mean[2]}});
}

/* Means over the tiles in which a mix shows ridges. */
typedef struct mark_summary {
    double gain;          /* over the luma */
    double luma_likeness; /* the correlation of all that the two show */
    double log_contrast;  /* of the ridges, over that in the luma */
    double level, level_variance, ridge_variance;
    double luma_agreement; /* from -1 to 1: whether the luma shows them too, and which way round */
} mark_summary;

static mark_summary summarise(const mix_search *search, vector mix)
{
    const double total = read_tiles(search, mix);
    mark_summary mark = {0};
    double log_gain = 0, squares = 0;
    for (size_t i = 0; i < search->tiles.count; i++) {
        const reading *seen = &search->readings[i];
        if (seen->weight == 0)
            continue;
        const matrix rest = rest_of(seen);
        const double share = seen->weight / total, level = level_of(&search->tiles.items[i], mix);
        const double power = power_of(&seen->ridges, mix);
        const double in_luma = power_of(&seen->ridges, LUMA) + 1; /* never 0 */
        log_gain += share * log(power / power_of(&rest, mix) * power_of(&rest, LUMA) / in_luma);
        mark.luma_likeness += share * dot(LUMA, times(&seen->all, mix)) /
                              sqrt(power_of(&seen->all, mix) * power_of(&seen->all, LUMA));
        mark.log_contrast += share * log(power / in_luma);
        mark.level += share * level;
        squares += share * level * level;
        mark.ridge_variance += share * power * VARIANCE_PER_POWER;
        mark.luma_agreement += share * dot(LUMA, times(&seen->ridges, mix)) / sqrt(power * in_luma);
    }
    mark.gain = exp(log_gain);
    mark.level_variance = fmax(squares - mark.level * mark.level, 0);
    return mark;
}

/* The valleys have the colour of the bare surface. Returns 1 if that is lighter than the mark, -1
 * if it is darker, and 0 if too little of it is seen. */
static int surface_side(const mix_search *search, vector mix, const mark_summary *mark)
{
    double lighter = 0, darker = 0;
    for (size_t i = 0; i < search->tiles.count; i++) {
        const double away =
            (level_of(&search->tiles.items[i], mix) - mark->level) / sqrt(mark->ridge_variance);
        const double variance = power_of(&search->readings[i].all, mix) * VARIANCE_PER_POWER;
        if (search->readings[i].weight == 0 && variance < mark->ridge_variance &&
            fabs(away) > NEAREST_SURFACE && fabs(away) < FURTHEST_SURFACE)
            *(away > 0 ? &lighter : &darker) += 1;
    }
    return (lighter > 2 * darker + LEAST_VOTES) - (darker > 2 * lighter + LEAST_VOTES);
}

/* An examiner who calls the ridges light speaks of the luma, if that shows them at all. */
static double polarity(int surface, double luma_agreement, bool light_ridges)
{
    if (!surface || (light_ridges && fabs(luma_agreement) > 0.5))
        return luma_agreement < 0 ? -1 : 1;
    return light_ridges ? -surface : surface;
}

/* Takes the place of `best` if it scores more than `most`. */
static void consider(const mix_search *search, bool light_ridges, double *most, wh_best_mix *best)
{
    vector mix = LUMA;
    const double score = search_mixes(search, &mix);
    if (score * (best->found ? search->credit : 1) <= *most)
        return;
    *most = score;
    const mark_summary mark = summarise(search, mix);
    const double sign =
        polarity(surface_side(search, mix, &mark), mark.luma_agreement, light_ridges);
    mix = scaled(mix, sign);
    const bool clear = mark.gain >= CLEAR_GAIN &&
                       (mark.log_contrast > 0 || fabs(mark.luma_likeness) < SAME_PICTURE);
    *best = (wh_best_mix){.found = clear && score > read_tiles(search, LUMA),
                          .weights = {mix.at[0], mix.at[1], mix.at[2]},
                          .level = sign * mark.level,
                          .spread = sqrt(mark.level_variance + mark.ridge_variance)};
}

whorl_status wh_find_best_mix(const whorl_raster *colour, const whorl_print *print,
                              wh_best_mix *best, whorl_error *error)
{
    *best = (wh_best_mix){0};
    /* The resolution is checked against the ridges later, once they can be seen. */
    const bool given = print->ppi_origin == WHORL_PPI_GIVEN;
    const int stated = wh_max((int)lround(print->ppi_x / WHORL_PPI), 1);
    double most = LEAST_SCORE;
    for (int shrink = 1; shrink <= wh_max(stated, MOST_SHRINK); shrink++) {
        if (shrink != stated && (given || MOST_SHRINK % shrink))
            continue;
        mix_search search = {.credit = shrink == stated ? 1 : OTHER_SCALE};
        WH_TRY(wh_colour_tiles_of(colour, &print->region, shrink, &search.tiles, error));
        search.readings = calloc(search.tiles.count + 1, sizeof *search.readings);
        const whorl_status status = search.readings ? WHORL_OK : wh_fail_memory(error);
        if (search.readings)
            consider(&search, print->light_ridges, &most, best);
        free(search.readings);
        free(search.tiles.items);
        WH_TRY(status);
    }
    return WHORL_OK;
}
