/* Times extraction on one core beside MINDTCT, as libfprint carries it, on the same images.
 *
 * Usage: bench-mindtct PATH...
 * libfprint is loaded at run time (Debian: libfprint-2-2), so nothing is built against it. */
#include <dlfcn.h>
#include <string.h>
#include <time.h>

#include "workload.h"

enum {
    RUNS = 3 /* of each image; the quickest counts */
};

/* The few calls of libfprint and GLib that are needed. */
typedef struct fprint {
    void *(*image_new)(int width, int height);
    uint8_t *(*image_data)(void *image, size_t *size);
    void (*detect)(void *image, void *cancel, void (*done)(void *, void *, void *), void *user);
    void *(*minutiae)(void *image);
    int (*iterate)(void *context, int may_block);
    void (*unref)(void *object);
} fprint;

static bool bind(void *library, const char *name, void *function)
{
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool load(fprint *peer)
{
    void *library = dlopen("libfprint-2.so.2", RTLD_NOW);
    return bind(library, "fp_image_new", &peer->image_new) &&
           bind(library, "fp_image_get_data", &peer->image_data) &&
           bind(library, "fp_image_detect_minutiae", &peer->detect) &&
           bind(library, "fp_image_get_minutiae", &peer->minutiae) &&
           bind(library, "g_main_context_iteration", &peer->iterate) &&
           bind(library, "g_object_unref", &peer->unref);
}

/* Of the whole process, since libfprint works on a thread of its own. */
static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void note_done(void *image, void *result, void *done)
{
    (void)image, (void)result;
    *(bool *)done = true;
}

/* These two return a negative time if there were no minutiae. */
static double time_mindtct(const fprint *peer, const whorl_image *image)
{
    void *copy = peer->image_new(whorl_image_width(image), whorl_image_height(image));
    size_t size;
    uint8_t *pixels = peer->image_data(copy, &size);
    memcpy(pixels, whorl_image_pixels(image), size);
    bool done = false;
    const double start = cpu_seconds();
    peer->detect(copy, NULL, note_done, &done);
    while (!done)
        peer->iterate(NULL, true);
    const double seconds = peer->minutiae(copy) ? cpu_seconds() - start : -1;
    peer->unref(copy);
    return seconds;
}

static double time_whorl(whorl_front_end front_end, const whorl_image *image)
{
    whorl_template *features;
    const whorl_extract_options options = {
        .threads = 1, .front_end = front_end, .device = WHORL_DEVICE_CPU};
    const double start = cpu_seconds();
    const whorl_status status = whorl_extract(image, &options, &features, NULL);
    const double seconds = status == WHORL_OK ? cpu_seconds() - start : -1;
    whorl_template_free(features);
    return seconds;
}

typedef struct totals {
    double mindtct, fast, standard;
    int images;
} totals;

/* An image counts only if all three find minutiae in it. */
static void time_image(const fprint *peer, const whorl_image *image, totals *sum)
{
    double mindtct = INFINITY;
    double fast = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        mindtct = fmin(mindtct, time_mindtct(peer, image));
        fast = fmin(fast, time_whorl(WHORL_FRONT_END_ADAPTIVE, image));
    }
    const double standard = time_whorl(WHORL_FRONT_END_DEFAULT, image);
    if (mindtct >= 0 && fast >= 0 && standard >= 0)
        *sum = (totals){sum->mindtct + mindtct, sum->fast + fast, sum->standard + standard,
                        sum->images + 1};
}

static void print_row(const char *name, double seconds, const totals *sum)
{
    printf("  %-16s %7.1f ms an image %6.2f times MINDTCT's\n", name, 1e3 * seconds / sum->images,
           seconds / sum->mindtct);
}

int main(int argc, char **argv)
{
    fprint peer;
    if (!load(&peer)) {
        printf("skipped: libfprint is not installed\n");
        return 0;
    }
    whorl_error error;
    whorl_file_list *files;
    must(whorl_list_files((const char *const *)argv + 1, (size_t)argc - 1, &files, &error), &error);
    totals sum = {0};
    for (size_t i = 0; i < whorl_file_list_count(files); i++) {
        whorl_input *input;
        if (whorl_read_file(whorl_file_list_at(files, i)->path, NULL, &input, NULL) == WHORL_OK &&
            whorl_input_print(input, 0)->image)
            time_image(&peer, whorl_input_print(input, 0)->image, &sum);
        whorl_input_free(input);
    }
    printf("%s%d of %zu files gave minutiae\n", sum.images ? "" : "skipped: ", sum.images,
           whorl_file_list_count(files));
    whorl_file_list_free(files);
    if (sum.images) {
        print_row("MINDTCT", sum.mindtct, &sum);
        print_row("Whorl --fast", sum.fast, &sum);
        print_row("Whorl", sum.standard, &sum);
    }
    return 0;
}
