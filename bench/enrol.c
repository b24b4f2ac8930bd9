/* Times the default enrolment of rolled prints, from WSQ files to a durable gallery, and how long
 * an image of a latent takes to become a query.
 *
 * Usage: bench-enrol cpu|gpu [ROLLED.wsq [LATENT]]
 * Without files the images are synthetic: a print of 800 x 750, and a latent of 800 x 768. */
#include "formats/wsq/wsq.h"
#include "os/heap.h"
#include "scratch.h"

enum {
    FILES_PER_CORE = 16,
    FILES_PER_CORE_WITH_GPU = 256,
    QUERY_RUNS = 9,
    MARKER_SIZE = 2,
    HEAP_BLOCK = 16 << 20, /* as the command has it */
};

enum {
    DECODING,
    OPENING,
    EXTRACTING,
    PREPARING,
    QUERY_STEPS,
};
static const char *const STEP_NAMES[QUERY_STEPS] = {"decoding", "checking the resolution",
                                                    "extracting", "preparing"};

/* The file, or else a synthetic image in WSQ. */
static whorl_bytes image_file(const char *path, int width, int height)
{
    whorl_error error;
    whorl_bytes file;
    if (path) {
        must(whorl_load_file(path, &file, &error), &error);
        return file;
    }
    whorl_image *image = synthetic_image(width, height);
    wh_writer writer = {0};
    must(wh_wsq_encode(image, &writer, &error), &error);
    must(wh_writer_finish(&writer, &file, &error), &error);
    whorl_image_free(image);
    return file;
}

/* A gallery stores equal files once, so each copy has its number in a comment. */
static whorl_file_list *write_copies(whorl_bytes wsq, const char *folder, int count)
{
#pragma omp parallel for
    for (int number = 0; number < count; number++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%06d.wsq", folder, number);
        FILE *file = fopen(path, "wb");
        const size_t rest = wsq.size - MARKER_SIZE;
        const bool written = file && fprintf(file, "\xFF\xA0\xFF\xA8%c\x08%06d", 0, number) > 0 &&
                             fwrite(wsq.data + MARKER_SIZE, 1, rest, file) == rest;
        must(file && fclose(file) == 0 && written ? WHORL_OK : WHORL_ERR_IO,
             &(whorl_error){.message = "cannot write the prints"});
    }
    whorl_error error;
    whorl_file_list *files;
    must(whorl_list_files(&folder, 1, &files, &error), &error);
    return files;
}

static void require_stored(void *user, const whorl_ingested *file)
{
    (void)user;
    must(file->error ? file->error->status : WHORL_OK, file->error);
}

/* The GPU has started, but its streams and buffers are new. An image whose position is
 * unknown is first searched for several fingers. */
static void time_enrolment(whorl_bytes wsq, whorl_device device, int threads, int count,
                           const int *position)
{
    char folder[sizeof SCRATCH_NAME];
    make_scratch(folder);
    whorl_file_list *files = write_copies(wsq, folder, count);
    char gallery[PATH_MAX];
    snprintf(gallery, sizeof gallery, "%s/gallery", folder);
    const whorl_ingest_options options = {
        .device = device, .threads = threads, .position = position, .report = require_stored};
    whorl_error error;
    const double start = omp_get_wtime();
    must(whorl_ingest(gallery, files, &options, &error), &error);
    const double seconds = omp_get_wtime() - start;
    printf("Enrolling %d prints of %s position on %d core%s%s: %.1f a second, %.1f ms of a core "
           "each\n",
           count, position ? "known" : "unknown", threads, threads == 1 ? "" : "s",
           device == WHORL_DEVICE_CUDA ? " and the GPU" : "", count / seconds,
           1000 * seconds * threads / count);
    whorl_file_list_free(files);
    remove_folder(folder);
}

static double lap(double *clock)
{
    const double before = *clock;
    *clock = omp_get_wtime();
    return *clock - before;
}

static void time_query(whorl_bytes file, whorl_device device)
{
    whorl_error error;
    whorl_extract_options options = {.device = device};
    must(whorl_extractor_create(&options.extractor, &error), &error);
    const whorl_overrides overrides = {
        .latent = true, .device = device, .extractor = options.extractor};
    double seconds[QUERY_STEPS][QUERY_RUNS];
    for (int run = 0; run < QUERY_RUNS; run++) {
        whorl_probe_file decoded;
        whorl_probe_input probe;
        whorl_query query;
        double clock = omp_get_wtime();
        must(whorl_probe_file_decode((whorl_named_bytes){"latent", file.data, file.size},
                                     &overrides, &decoded, &error),
             &error);
        seconds[DECODING][run] = lap(&clock);
        must(whorl_probe_input_open(&decoded, 1, &overrides, &probe, &error), &error);
        seconds[OPENING][run] = lap(&clock);
        must(whorl_probe_input_extract(&probe, &options, &error), &error);
        seconds[EXTRACTING][run] = lap(&clock);
        must(whorl_probe_input_query(&probe, &query, &error), &error);
        seconds[PREPARING][run] = lap(&clock);
        whorl_query_free(&query);
        whorl_probe_input_free(&probe);
        whorl_input_free(decoded.input);
    }
    printf("From a latent's file to a query, ms:");
    double total = 0;
    for (int step = 0; step < QUERY_STEPS; step++) {
        const double taken = 1000 * median(seconds[step], QUERY_RUNS);
        printf(" %s %.1f,", STEP_NAMES[step], taken);
        total += taken;
    }
    printf(" in all %.1f\n", total);
    whorl_extractor_free(options.extractor);
}

int main(int argc, char **argv)
{
    if (argc < 2 || (strcmp(argv[1], "cpu") != 0 && strcmp(argv[1], "gpu") != 0)) {
        fprintf(stderr, "usage: bench-enrol cpu|gpu [ROLLED.wsq [LATENT]]\n");
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    wh_heap_keep_blocks(HEAP_BLOCK);
    const whorl_device device = strcmp(argv[1], "gpu") == 0 ? WHORL_DEVICE_CUDA : WHORL_DEVICE_CPU;
    const int cores = omp_get_max_threads();
    whorl_bytes rolled = image_file(argc > 2 ? argv[2] : NULL, 800, 750);
    whorl_bytes latent = image_file(argc > 3 ? argv[3] : NULL, 800, 768);
    time_query(latent, device);
    const int each = device == WHORL_DEVICE_CUDA ? FILES_PER_CORE_WITH_GPU : FILES_PER_CORE;
    if (device == WHORL_DEVICE_CPU)
        time_enrolment(rolled, device, 1, each, NULL);
    time_enrolment(rolled, device, cores, cores * each, &(int){1});
    time_enrolment(rolled, device, cores, cores * each, NULL);
    whorl_bytes_free(&rolled);
    whorl_bytes_free(&latent);
    return 0;
}
