/* Images of prints, both in memory and as files, with a folder for a benchmark to write in. */
#ifndef BENCH_PRINT_SET_H
#define BENCH_PRINT_SET_H

#include "image/image.h"
#include "scratch.h"

enum {
    SIDE = 300,
    SYNTHETIC_FINGERS = 16,
    SYNTHETIC_PRINTS = 1024,
};

typedef struct print_set {
    char scratch[sizeof SCRATCH_NAME];
    whorl_file_list *files;
    whorl_input **inputs;
    size_t count;
} print_set;

static inline const whorl_image *image_at(const print_set *set, size_t number)
{
    return whorl_input_print(set->inputs[number % set->count], 0)->image;
}

static inline void write_synthetic_prints(const char *folder)
{
#pragma omp parallel for
    for (int number = 0; number < SYNTHETIC_FINGERS; number++) {
        whorl_error error;
        whorl_synth_finger *finger;
        must(whorl_synth_finger_create(WORKLOAD_SEED, (uint64_t)number, &finger, &error), &error);
        for (int print = number; print < SYNTHETIC_PRINTS; print += SYNTHETIC_FINGERS) {
            whorl_image *whole, *middle;
            must(whorl_synth_image(finger, WHORL_SYNTH_IMPRESSION, (uint32_t)print, &whole, &error),
                 &error);
            const int corner =
                (whole->height - SIDE) / 2 * whole->width + (whole->width - SIDE) / 2;
            must(whorl_image_create(whole->pixels + corner, SIDE, SIDE, (size_t)whole->width,
                                    WHORL_PPI, &middle, &error),
                 &error);
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%s/%04d.png", folder, print);
            must(whorl_write_image(middle, path, NULL, &error), &error);
            whorl_image_free(middle);
            whorl_image_free(whole);
        }
        whorl_synth_finger_free(finger);
    }
}

/* Without a folder, synthetic ones. */
static inline void load_prints(print_set *set, const char *folder)
{
    *set = (print_set){0};
    make_scratch(set->scratch);
    if (!folder)
        write_synthetic_prints(folder = set->scratch);
    whorl_error error;
    must(whorl_list_files(&folder, 1, &set->files, &error), &error);
    set->count = whorl_file_list_count(set->files);
    must(set->count ? WHORL_OK : WHORL_ERR_NOT_FOUND, &(whorl_error){.message = "no prints"});
    set->inputs = must_allocate(set->count, sizeof(whorl_input *));
    for (size_t i = 0; i < set->count; i++) {
        must(
            whorl_read_file(whorl_file_list_at(set->files, i)->path, NULL, &set->inputs[i], &error),
            &error);
        must(image_at(set, i) ? WHORL_OK : WHORL_ERR_FORMAT,
             &(whorl_error){.message = "a file holds no image"});
    }
}

static inline void free_prints(print_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        whorl_input_free(set->inputs[i]);
    free(set->inputs);
    whorl_file_list_free(set->files);
    remove_folder(set->scratch);
}

#endif
