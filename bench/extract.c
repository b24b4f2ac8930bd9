/* Times extraction from synthetic images, by each front end on one core and with the network on
 * the GPU.
 *
 * Usage: bench-extract
 * Exits with 1 if the GPU gives another template than the CPU. */
#include <string.h>

#include "image/image.h"
#include "workload.h"

enum {
    RUNS = 7
};

/* Prints the median time, and returns the encoded template. */
static whorl_bytes measure(const whorl_image *image, whorl_extract_options options)
{
    whorl_error error;
    whorl_template *features = NULL;
    double seconds[RUNS];
    for (int run = 0; run < RUNS; run++) {
        whorl_template_free(features);
        const double start = omp_get_wtime();
        must(whorl_extract(image, &options, &features, &error), &error);
        seconds[run] = omp_get_wtime() - start;
    }
    printf("%4d x %-4d %-6s %-9s %-7s %8.1f\n", image->width, image->height,
           options.latent ? "mark" : "print",
           options.front_end == WHORL_FRONT_END_LEARNED ? "learned" : "adaptive",
           options.device == WHORL_DEVICE_CUDA ? "cuda" : "1 core", 1000 * median(seconds, RUNS));
    whorl_bytes encoded;
    must(whorl_template_encode(features, &encoded, &error), &error);
    whorl_template_free(features);
    return encoded;
}

static bool measure_all_ways(const whorl_image *image, bool latent, bool has_gpu)
{
    whorl_extract_options options = {
        .latent = latent, .threads = 1, .front_end = WHORL_FRONT_END_ADAPTIVE};
    whorl_bytes on_cpu = measure(image, options);
    whorl_bytes_free(&on_cpu);
    options.front_end = WHORL_FRONT_END_LEARNED;
    on_cpu = measure(image, options);
    bool same = true;
    if (has_gpu) {
        options.device = WHORL_DEVICE_CUDA;
        whorl_error error;
        must(whorl_extractor_create(&options.extractor, &error), &error);
        whorl_bytes on_gpu = measure(image, options);
        whorl_extractor_free(options.extractor);
        same = on_gpu.size == on_cpu.size && memcmp(on_gpu.data, on_cpu.data, on_cpu.size) == 0;
        whorl_bytes_free(&on_gpu);
    }
    whorl_bytes_free(&on_cpu);
    return same;
}

int main(void)
{
    static const struct {
        int width, height;
        bool latent;
    } cases[] = {{388, 374, false}, {800, 768, false}, {800, 768, true}};

    whorl_error error;
    const bool has_gpu = whorl_device_check(WHORL_DEVICE_CUDA, &error) == WHORL_OK;
    if (!has_gpu)
        printf("%s\n", error.message);
    printf("%-11s %-6s %-9s %-7s %8s\n", "size", "kind", "front end", "device", "ms");
    bool same = true;
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_image *image = synthetic_image(cases[i].width, cases[i].height);
        same &= measure_all_ways(image, cases[i].latent, has_gpu);
        whorl_image_free(image);
    }
    if (!same)
        fprintf(stderr, "bench-extract: the GPU and the CPU disagree\n");
    return !same;
}
