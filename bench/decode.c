/* Times the decoding of each image of a ten-print card, in each format, on one core. The images are
 * synthetic unless a file is named.
 *
 * Usage: bench-decode [IMAGE] */
#include <time.h>

#include "formats/format.h"
#include "image/original.h"
#include "workload.h"

enum {
    RUNS = 9
};

static const wh_format *const FORMATS[] = {&wh_format_wsq, &wh_format_jpeg2000, &wh_format_png};

static void measure(const whorl_image *image, const wh_format *format)
{
    whorl_error error;
    wh_writer file = {0};
    const whorl_raster raster = wh_image_samples(image);
    must(format->write_image ? format->write_image(image, &file, &error)
                             : format->write_raster(&raster, &file, &error),
         &error);
    double seconds[RUNS];
    for (int run = 0; run < RUNS; run++) {
        whorl_input *input;
        const clock_t start = clock();
        must(whorl_read_bytes(file.data, file.size, NULL, &input, &error), &error);
        seconds[run] = (double)(clock() - start) / CLOCKS_PER_SEC;
        whorl_input_free(input);
    }
    printf("%4d x %-4d %-6s %9zu %8.1f\n", image->width, image->height, format->name, file.size,
           1000 * median(seconds, RUNS));
    wh_writer_discard(&file);
}

static void measure_formats(const whorl_image *image)
{
    for (size_t i = 0; i < sizeof FORMATS / sizeof(const wh_format *); i++)
        measure(image, FORMATS[i]);
}

int main(int count, char **arguments)
{
    static const int sizes[][2] = {{800, 750}, {1600, 1000}}; /* a rolled finger and a slap */
    printf("%-11s %-6s %9s %8s\n", "image", "format", "bytes", "CPU ms");
    for (size_t i = 0; count == 1 && i < sizeof sizes / sizeof *sizes; i++) {
        whorl_image *image = synthetic_image(sizes[i][0], sizes[i][1]);
        measure_formats(image);
        whorl_image_free(image);
    }
    if (count > 1) {
        whorl_error error;
        whorl_input *input;
        must(whorl_read_file(arguments[1], NULL, &input, &error), &error);
        if (whorl_input_print(input, 0)->image)
            measure_formats(whorl_input_print(input, 0)->image);
        whorl_input_free(input);
    }
    return 0;
}
