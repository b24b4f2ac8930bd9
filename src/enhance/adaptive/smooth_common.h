/* What smooth.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_SMOOTH_COMMON_H
#define WH_ENHANCE_ADAPTIVE_SMOOTH_COMMON_H

#include "enhance/adaptive/stages.h"

/* The trimmed mean takes a square of samples, so its cost does not depend on the step. */
enum {
    REACH = 2,
    SAMPLES = (2 * REACH + 1) * (2 * REACH + 1)
};
static const float SAMPLE_SPACING = 0.8f; /* periods */
static const float TRIMMED_SHARE = 0.25f; /* alpha */
static const float BEST_QUALITY = 2;

/* Where the waves are unsure, the flow of the wider surroundings takes over. */
static const float CONTEXT_RADIUS = 2.5f; /* periods */
static const float CONTEXT_WEIGHT = 0.1f;
static const float PERIOD_RADIUS = 1.5f; /* periods */
static const float TYPICAL_PERIOD_WEIGHT = 0.002f;

typedef struct sample {
    const wh_wave *wave;
    float weight;
    float agreement;
} sample;

typedef struct mean_wave {
    float flow_cos, flow_sin, period, weight; /* the first three are weighted sums */
} mean_wave;

WH_INLINE void add(mean_wave *sum, const sample *next, float weight)
{
    sum->flow_cos += weight * next->wave->flow_cos;
    sum->flow_sin += weight * next->wave->flow_sin;
    sum->period += weight * next->wave->period;
    sum->weight += weight;
}

/* Weights are such that perfect waves all round would add up to 1. */
WH_INLINE int gather(const wh_wave *waves, const wh_ridges *ridges, int column, int row,
                     sample *samples)
{
    const float tapers[REACH + 1] = {1, 0.6f, 0.15f}; /* weight by distance */
    const int spacing = wh_cells(ridges, SAMPLE_SPACING);
    int count = 0;
    float total = 0;
    for (int j = -REACH; j <= REACH; j++) {
        for (int i = -REACH; i <= REACH; i++) {
            const int x = column + i * spacing;
            const int y = row + j * spacing;
            if (x < 0 || y < 0 || x >= ridges->mask.width || y >= ridges->mask.height)
                continue;
            const wh_wave *wave = &waves[y * ridges->mask.width + x];
            const float taper = tapers[i < 0 ? -i : i] * tapers[j < 0 ? -j : j];
            total += taper;
            if (wave->quality > 0)
                samples[count++] =
                    (sample){wave, taper * wh_square(wave->quality / BEST_QUALITY), 0};
        }
    }
    for (int i = 0; i < count; i++)
        samples[i].weight /= total;
    return count;
}

/* Directions have no ends to trim, so the samples left out are those farthest from the mean. */
WH_INLINE mean_wave trimmed_mean(sample *samples, int count)
{
    mean_wave all = {0};
    for (int i = 0; i < count; i++)
        add(&all, &samples[i], samples[i].weight);
    for (int i = 0; i < count; i++) {
        sample next = samples[i];
        next.agreement = next.wave->flow_cos * all.flow_cos + next.wave->flow_sin * all.flow_sin;
        int place = i;
        for (; place > 0 && samples[place - 1].agreement < next.agreement; place--)
            samples[place] = samples[place - 1];
        samples[place] = next;
    }
    mean_wave kept = {0};
    const float wanted = all.weight * (1 - TRIMMED_SHARE);
    for (int i = 0; i < count && kept.weight < wanted; i++)
        add(&kept, &samples[i], wh_minf(samples[i].weight, wanted - kept.weight));
    return kept;
}

WH_INLINE void smooth_cell(const wh_wave *waves, wh_ridges *ridges, int column, int row)
{
    sample samples[SAMPLES];
    const mean_wave mean = trimmed_mean(samples, gather(waves, ridges, column, row, samples));
    if (mean.weight <= 0)
        return;
    const float strength = sqrtf(wh_square(mean.flow_cos) + wh_square(mean.flow_sin));
    const float clarity = strength / (1 - TRIMMED_SHARE);
    const int cell = row * ridges->mask.width + column;
    ridges->flow_cos.values[cell] = mean.flow_cos * clarity;
    ridges->flow_sin.values[cell] = mean.flow_sin * clarity;
    ridges->period.values[cell] = mean.period / mean.weight * clarity;
    ridges->clarity.values[cell] = clarity;
}

WH_INLINE float with_context(float flow, float context, float clarity)
{
    return flow + CONTEXT_WEIGHT * wh_square(1 - clarity) * context;
}

/* From the local means of period * clarity and of the clarity. */
WH_INLINE float mean_period(float weighted, float weight, float typical)
{
    return (weighted + TYPICAL_PERIOD_WEIGHT * typical) / (weight + TYPICAL_PERIOD_WEIGHT);
}

#endif
