/* Whorl's side of bench/filters.py: times kernels on random square images, and prints a line of
 * JSON for each pair.
 *
 *     bench-filter cpu|gpu THREADS SIDE[,SIDE...] KERNEL-FILE...
 */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "filter_cuda.h"
#include "gpu/device.h"
#include "whorl/formats.h"

enum {
    FIRST_KERNEL = 4,
    MIN_RUNS = 3,
};

static const double MIN_SECONDS = 0.04;

#ifndef WHORL_HAS_CUDA
#define time_resident(filter, image, seconds, error) whorl_device_check(WHORL_DEVICE_CUDA, error)
#define measure_copy(rate, error) whorl_device_check(WHORL_DEVICE_CUDA, error)
#endif

typedef struct images {
    whorl_raster bytes, floats, result;
} images;

static whorl_status make_images(int side, images *made, whorl_error *error)
{
    const whorl_raster shape = {.width = side, .height = side, .channels = 1};
    WH_TRY(whorl_raster_create(&shape, WHORL_DEPTH_8, &made->bytes, error));
    WH_TRY(whorl_raster_create(&shape, WHORL_DEPTH_8, &made->result, error));
    WH_TRY(whorl_raster_create(&shape, WHORL_DEPTH_FLOAT, &made->floats, error));
    unsigned seed = 1;
    for (size_t i = 0; i < (size_t)side * (size_t)side; i++)
        ((float *)made->floats.samples)[i] = ((uint8_t *)made->bytes.samples)[i] =
            (uint8_t)rand_r(&seed);
    return WHORL_OK;
}

static whorl_status time_calls(whorl_filter *filter, const images *data, double *best,
                               whorl_error *error)
{
    *best = INFINITY;
    const double start = omp_get_wtime();
    for (int run = 0; run < MIN_RUNS || omp_get_wtime() < start + MIN_SECONDS; run++) {
        const double before = omp_get_wtime();
        WH_TRY(whorl_filter_apply(filter, &data->bytes, &data->result, error));
        *best = fmin(*best, omp_get_wtime() - before);
    }
    return WHORL_OK;
}

static whorl_status time_kernel(const char *path, const whorl_filter_options *options,
                                const images *data, whorl_error *error)
{
    whorl_kernel kernel;
    whorl_filter *filter;
    WH_TRY(whorl_read_kernel(path, &kernel, error));
    WH_TRY(whorl_filter_create(&kernel, options, &filter, error));
    double call = 0;
    double bytes = 0;
    double floats = 0;
    whorl_status status = time_calls(filter, data, &call, error);
    if (status == WHORL_OK && options->device == WHORL_DEVICE_CUDA)
        status = time_resident(filter, &data->bytes, &bytes, error);
    if (status == WHORL_OK && options->device == WHORL_DEVICE_CUDA)
        status = time_resident(filter, &data->floats, &floats, error);
    printf("{\"call\": %g, \"bytes\": %g, \"floats\": %g}\n", call, bytes, floats);
    whorl_filter_free(filter);
    return status;
}

static whorl_status describe_gpu(whorl_error *error)
{
    double rate = 0;
    const double before = omp_get_wtime();
    size_t free_bytes;
    WH_TRY(wh_gpu_free_memory(WH_FIRST_GPU, &free_bytes, error));
    const double start = omp_get_wtime() - before;
    WH_TRY(measure_copy(&rate, error));
    printf("{\"start\": %g, \"copy\": %g}\n", start, rate);
    return WHORL_OK;
}

static whorl_status run(int argc, char **argv, whorl_error *error)
{
    if (argc <= FIRST_KERNEL)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "run this through bench/filters.py");
    const bool on_gpu = strcmp(argv[1], "gpu") == 0;
    const whorl_filter_options options = {.device = on_gpu ? WHORL_DEVICE_CUDA : WHORL_DEVICE_CPU,
                                          .threads = atoi(argv[2])};
    whorl_status status = on_gpu ? describe_gpu(error) : WHORL_OK;
    for (char *side = strtok(argv[3], ","); side && status == WHORL_OK; side = strtok(NULL, ",")) {
        images data = {0};
        status = make_images(atoi(side), &data, error);
        for (int i = FIRST_KERNEL; i < argc && status == WHORL_OK; i++)
            status = time_kernel(argv[i], &options, &data, error);
        whorl_raster_free(&data.bytes);
        whorl_raster_free(&data.floats);
        whorl_raster_free(&data.result);
    }
    return status;
}

int main(int argc, char **argv)
{
    whorl_error error;
    if (run(argc, argv, &error) == WHORL_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
