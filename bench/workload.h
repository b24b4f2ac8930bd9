/* What the benchmarks share: a synthetic gallery, probes whose mates are in it, and timing. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "image/image.h"
#include "whorl/whorl.h"

enum {
    WORKLOAD_SEED = 1,
    WORKLOAD_PRINT_MINUTIAE = 100,
    WORKLOAD_PROBE_MINUTIAE = 25,
    WORKLOAD_BATCH = 32768,
    WORKLOAD_ID_SIZE = 24,
};

static const char *const STAGES[WHORL_STAGE_COUNT] = {"panels", "screen", "cut", "match", "report"};

static inline void must(whorl_status status, const whorl_error *error)
{
    if (status != WHORL_OK) {
        fprintf(stderr, "benchmark: %s\n", error->message);
        exit(1);
    }
}

/* Zeroed. */
static inline void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    must(memory ? WHORL_OK : WHORL_ERR_MEMORY, &(whorl_error){WHORL_ERR_MEMORY, "out of memory"});
    return memory;
}

static inline int compare_doubles(const void *first, const void *second)
{
    return WH_ORDER(*(const double *)first, *(const double *)second);
}

/* Sorts the values. */
static inline double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

static inline whorl_template *synthetic_print(size_t finger, int minutiae)
{
    whorl_error error;
    whorl_template *features;
    must(whorl_synth_template(WORKLOAD_SEED, finger, minutiae, &features, &error), &error);
    return features;
}

typedef whorl_template *print_maker(size_t finger, const void *recipe);

/* Adds `count` fingers from number `first` on. A finger's number is its id and its key. */
static inline void add_prints(whorl_index *index, size_t first, size_t count, print_maker *make,
                              const void *recipe)
{
    whorl_index_entry *entries = must_allocate(WORKLOAD_BATCH, sizeof *entries);
    char(*ids)[WORKLOAD_ID_SIZE] = must_allocate(WORKLOAD_BATCH, sizeof *ids);
    for (size_t from = first; from < first + count; from += WORKLOAD_BATCH) {
        const size_t batch = wh_min_size(WORKLOAD_BATCH, first + count - from);
#pragma omp parallel for
        for (size_t i = 0; i < batch; i++) {
            snprintf(ids[i], sizeof *ids, "%zu", from + i);
            entries[i] = (whorl_index_entry){
                .id = ids[i], .key = (int64_t)(from + i), .features = make(from + i, recipe)};
        }
        whorl_error error;
        must(whorl_index_add(index, entries, batch, 0, &error), &error);
#pragma omp parallel for
        for (size_t i = 0; i < batch; i++)
            whorl_template_free((whorl_template *)entries[i].features);
    }
    free(entries);
    free(ids);
}

static inline whorl_template *make_bare_print(size_t finger, const void *minutiae)
{
    return synthetic_print(finger, *(const int *)minutiae);
}

/* Of minutiae alone. */
static inline whorl_index *synthetic_index(size_t count, int minutiae)
{
    whorl_error error;
    whorl_index *index;
    must(whorl_index_create(&index, &error), &error);
    add_prints(index, 0, count, make_bare_print, &minutiae);
    return index;
}

/* A mark of `kept` minutiae whose mate has the key `finger`. The options may be NULL. */
static inline whorl_probe *synthetic_probe(size_t finger, int minutiae, int kept,
                                           const whorl_probe_options *options)
{
    whorl_error error;
    whorl_template *markup;
    whorl_probe *probe;
    must(whorl_synth_markup(WORKLOAD_SEED, finger, minutiae, kept, &markup, &error), &error);
    must(whorl_probe_create(markup, options, &probe, &error), &error);
    whorl_template_free(markup);
    return probe;
}

static inline whorl_searcher *must_open(const whorl_index *index, whorl_device device,
                                        size_t gpu_memory)
{
    whorl_error error;
    whorl_searcher *searcher;
    const whorl_searcher_options options = {.device = device, .gpu_memory = gpu_memory};
    must(whorl_searcher_create(index, &options, &searcher, &error), &error);
    return searcher;
}

static inline bool same_lists(const whorl_candidates *a, const whorl_candidates *b)
{
    bool same = whorl_candidates_count(a) == whorl_candidates_count(b);
    for (size_t i = 0; same && i < whorl_candidates_count(a); i++)
        same = whorl_candidates_at(a, i)->key == whorl_candidates_at(b, i)->key &&
               whorl_candidates_at(a, i)->match.score == whorl_candidates_at(b, i)->match.score;
    return same;
}

/* Copies of an impression, side by side, so that ridges fill most of any size. */
static inline whorl_image *synthetic_image(int width, int height)
{
    whorl_error error;
    whorl_synth_finger *finger;
    whorl_image *print;
    whorl_image *image;
    must(whorl_synth_finger_create(WORKLOAD_SEED, 0, &finger, &error), &error);
    must(whorl_synth_image(finger, WHORL_SYNTH_IMPRESSION, 0, &print, &error), &error);
    must(wh_image_new(width, height, &image, &error), &error);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            image->pixels[y * width + x] =
                print->pixels[y % print->height * print->width + x % print->width];
    whorl_image_free(print);
    whorl_synth_finger_free(finger);
    return image;
}

#endif
