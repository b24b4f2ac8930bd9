#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/command.h"
#include "common/paths.h"
#include "os/folder.h"

static const column columns[] = {
    {.name = "output", .kind = COLUMN_TEXT},      {.name = "width", .kind = COLUMN_INTEGER},
    {.name = "height", .kind = COLUMN_INTEGER},   {.name = "channels", .kind = COLUMN_INTEGER},
    {.name = "depth", .kind = COLUMN_TEXT},       {.name = "kernel", .kind = COLUMN_TEXT},
    {.name = "products", .kind = COLUMN_INTEGER}, {.name = "device", .kind = COLUMN_TEXT},
};

static const char *const depth_names[] = {"8", "16", "float"};

/* Leaves `*kernel` after the weight, or where it is if the term starts with none. */
static whorl_status take_weight(const char **kernel, double *weight, whorl_error *error)
{
    const char *term = *kernel;
    const char *colon = strchr(term, ':');
    char *end;
    *weight = strtod(term, &end);
    if (!colon || (end == term && colon != term)) {
        *weight = 1;
        return WHORL_OK;
    }
    if (*end == '/')
        *weight /= strtod(end + 1, &end);
    if (end != colon || end == term || !isfinite(*weight) || !colon[1])
        return fail_usage(error,
                          "--term takes WEIGHT:KERNEL with a finite weight, such as 0.5:box, "
                          "-1:sobel-x or 1/16:kernel.txt, not '%s'",
                          term);
    *kernel = colon + 1;
    return WHORL_OK;
}

/* A name comes before a file, so that a command means the same in any folder. */
static whorl_status find_kernel(const char *name, const arguments *args, whorl_kernel *kernel,
                                whorl_error *error)
{
    const whorl_status named = whorl_kernel_named(name, kernel, error);
    if (named != WHORL_ERR_NOT_FOUND)
        return named;
    if (!strpbrk(name, "./") && !wh_path_exists(name))
        return fail_usage(error, "%s; nor is there such a file", error->message);
    TRY(check_not_input(args->output, name, error));
    return whorl_read_kernel(name, kernel, error);
}

static whorl_status fold_terms(const arguments *args, whorl_kernel *sum, whorl_error *error)
{
    *sum = (whorl_kernel){0};
    for (size_t i = 0; i < args->terms.count; i++) {
        const char *name = args->terms.items[i];
        double weight;
        whorl_kernel kernel;
        TRY(take_weight(&name, &weight, error));
        TRY(find_kernel(name, args, &kernel, error));
        TRY(prefix_error(error, whorl_kernel_add(sum, weight, &kernel, error),
                         args->terms.items[i]));
    }
    return WHORL_OK;
}

typedef struct work {
    whorl_kernel kernel;
    whorl_filter *filter;
    whorl_raster source, result;
} work;

static void report(const work *done, const char *path, output *out)
{
    const whorl_filter_info info = whorl_filter_describe(done->filter);
    char size[sizeof "31x31"];
    snprintf(size, sizeof size, "%dx%d", done->kernel.width, done->kernel.height);
    output_record(out, columns, COUNT_OF(columns),
                  (cell[]){{.text = path},
                           {.integer = done->result.width},
                           {.integer = done->result.height},
                           {.integer = done->result.channels},
                           {.text = depth_names[done->result.depth]},
                           {.text = size},
                           {.integer = info.products},
                           {.text = info.device == WHORL_DEVICE_CUDA ? "cuda" : "cpu"}});
}

static whorl_status filter_file(work *job, const arguments *args, whorl_error *error)
{
    const char *format = args->to ? args->to : args->output;
    const whorl_filter_options options = {.border = args->border,
                                          .device = args->device,
                                          .threads = args->threads,
                                          .gpus = args->gpus};
    TRY(prefix_error(error, whorl_raster_format_check(format, 1, args->depth, error), format));
    TRY(check_not_input(args->output, args->operands[0], error));
    TRY(fold_terms(args, &job->kernel, error));
    TRY(check_overwrite(args->output, args->overwrite, error));
    TRY(whorl_filter_create(&job->kernel, &options, &job->filter, error));
    TRY(whorl_read_raster(args->operands[0], (size_t)args->print, &job->source, error));

    const whorl_depth depth = args->given[FLAG_DEPTH]
                                  ? args->depth
                                  : whorl_raster_format_depth(format, job->source.depth);
    TRY(prefix_error(error, whorl_raster_format_check(format, job->source.channels, depth, error),
                     args->output));
    TRY(whorl_raster_create(&job->source, depth, &job->result, error));
    TRY(whorl_filter_apply(job->filter, &job->source, &job->result, error));
    whorl_raster_free(&job->source);
    return whorl_write_raster(&job->result, args->output, args->to, error);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    work job = {0};
    const whorl_status status = filter_file(&job, args, error);
    if (status == WHORL_OK && !is_standard_output(args->output))
        report(&job, args->output, out);
    if (status == WHORL_OK)
        output_done(out, args->operands[0]);
    whorl_raster_free(&job.source);
    whorl_raster_free(&job.result);
    whorl_filter_free(job.filter);
    return status;
}

const command filter_command = {
    .name = "filter",
    .operands = "IN",
    .summary = "Apply a weighted sum of convolutions",
    .description =
        "Convolves IN, an image or a text matrix, with each term's kernel and adds up\n"
        "the weighted results, all in one pass. Colour is filtered channel by channel.\n"
        "\n"
        "KERNEL is a text matrix with odd sides up to 31, or one of: identity,\n"
        "box[:SIDE], box:WxH, gaussian[:SIGMA[:SIDE]], binomial[:SIDE], sobel-x[:SIDE],\n"
        "sobel-y[:SIDE], laplacian[:4|8], sharpen[:AMOUNT].\n"
        "\n"
        "Unless --depth is given, txt, csv, tsv and pfm get floats, and an image keeps\n"
        "the depth of IN if it can. 8 and 16 bits are rounded and clamped.\n",
    .examples = "whorl filter scan.png -o sharp.png --term 2:identity --term -1:gaussian:1.5\n"
                "whorl filter scan.png -o slope.pfm --term 1/8:sobel-x --border nearest\n"
                "whorl filter a.txt -o b.txt --term 0.3:k1.txt --term 0.7:k2.txt --depth 8\n",
    .required = {FLAG_OUTPUT, FLAG_TERM},
    .optional = {FLAG_BORDER, FLAG_DEPTH, FLAG_TO, FLAG_OVERWRITE, FLAG_PRINT, DEVICE_FLAGS,
                 FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
