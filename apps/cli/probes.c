#include "probes.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"

enum {
    /* Enough to even out slow and quick files, and few enough for results to appear steadily. */
    BATCH_FILES_PER_THREAD = 4
};

typedef struct loaded_print {
    whorl_template *features;
    whorl_error failure;
} loaded_print;

typedef struct loaded_file {
    const whorl_file *file;
    whorl_input *input; /* kept only for pictures, since images are large */
    loaded_print *prints;
    size_t print_count;
    bool ppi_assumed;
    whorl_error failure;
} loaded_file;

whorl_status probes_list(const arguments *args, size_t first, whorl_file_list **files,
                         whorl_error *error)
{
    *files = NULL;
    if (args->id_from && strcmp(args->id_from, "path") != 0)
        return fail_usage(error, "--id-from takes path, not '%s'", args->id_from);
    if (args->id && args->id_from)
        return fail_usage(error, "--id and --id-from cannot be used together");
    TRY(whorl_list_files(args->operands + first, args->operand_count - first, files, error));

    const size_t count = whorl_file_list_count(*files);
    if (count == 1 || (count > 1 && !args->id))
        return WHORL_OK;
    whorl_file_list_free(*files);
    *files = NULL;
    if (count == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: holds no files", args->operands[first]);
    return fail_usage(error, "--id names one probe, but there are %zu files", count);
}

whorl_probe_options probe_options(const arguments *args)
{
    return (whorl_probe_options){.limit_rotation = args->given[FLAG_ROTATION],
                                 .rotation = args->rotation};
}

whorl_status probe_prepare(const whorl_template *features, const arguments *args,
                           whorl_probe **prepared, whorl_error *error)
{
    const whorl_probe_options options = probe_options(args);
    return whorl_probe_create(features, &options, prepared, error);
}

static void extract_print(loaded_file *loaded, size_t number, const whorl_extract_options *options)
{
    const whorl_print *print = whorl_input_print(loaded->input, number);
    loaded_print *result = &loaded->prints[number];
    whorl_error *failure = &result->failure;
    loaded->ppi_assumed |= print->ppi_assumed;
    const whorl_status status = whorl_extract_print(print, options, &result->features, failure);
    if (status != WHORL_OK && loaded->print_count > 1)
        describe(failure, status, "print %zu: %s", number + 1, failure->message);
    blame(failure, status, loaded->file->path);
}

static whorl_status load_file(loaded_file *loaded, const arguments *args, int threads,
                              whorl_error *error)
{
    const char *path = loaded->file->path;
    TRY(whorl_read_file(path, &(whorl_read_options){.ppi = args->ppi}, &loaded->input, error));
    const size_t count = whorl_input_count(loaded->input);
    loaded->prints = calloc(count, sizeof *loaded->prints);
    if (!loaded->prints)
        return blame(error, fail_memory(error), path);
    loaded->print_count = count;

    const whorl_extract_options options = {.latent = args->latent,
                                           .threads = threads,
                                           .front_end = chosen_front_end(args),
                                           .device = args->device};
    for (size_t i = 0; i < count; i++)
        extract_print(loaded, i, &options);
    if (!args->picture) {
        whorl_input_free(loaded->input);
        loaded->input = NULL;
    }
    return WHORL_OK;
}

static void unload_file(loaded_file *loaded)
{
    for (size_t i = 0; i < loaded->print_count; i++)
        whorl_template_free(loaded->prints[i].features);
    free(loaded->prints);
    whorl_input_free(loaded->input);
}

/* The threads share out the files or, if there are too few of those, the work on each. */
static void load_batch(loaded_file *batch, size_t count, const arguments *args, int threads)
{
    const bool across_files = 2 * count > (size_t)threads && count > 1;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (across_files)
    for (size_t i = 0; i < count; i++)
        batch[i].failure.status =
            load_file(&batch[i], args, across_files ? 1 : threads, &batch[i].failure);
}

static const char *probe_name(const whorl_file *file, const arguments *args)
{
    if (args->id)
        return args->id;
    return args->id_from ? file->relative : file->name;
}

static whorl_status visit_file(const loaded_file *loaded, probe_visitor visitor,
                               const arguments *args, output *out, whorl_error *error)
{
    const char *path = loaded->file->path;
    probe each = {.file = loaded->file, .name = probe_name(loaded->file, args), .number = 1};
    if (loaded->failure.status != WHORL_OK) {
        output_skipped(out, path, &loaded->failure);
        return visitor.visit(visitor.user, &each, error);
    }
    if (loaded->ppi_assumed)
        console_note_assumed_ppi(path);
    for (size_t i = 0; i < loaded->print_count; i++) {
        each.number = i + 1;
        each.features = loaded->prints[i].features;
        each.image = loaded->input ? whorl_input_print(loaded->input, i)->image : NULL;
        TRY(visitor.visit(visitor.user, &each, error));
        if (each.features)
            output_done(out, path);
        else
            output_skipped(out, path, &loaded->prints[i].failure);
    }
    return WHORL_OK;
}

whorl_status probes_visit(const whorl_file_list *files, const char *label, probe_visitor visitor,
                          const arguments *args, output *out, whorl_error *error)
{
    const int threads = args->threads ? args->threads : omp_get_max_threads();
    const size_t capacity = (size_t)threads * BATCH_FILES_PER_THREAD;
    const size_t total = whorl_file_list_count(files);
    loaded_file *batch = calloc(capacity, sizeof *batch);
    if (!batch)
        return fail_memory(error);

    whorl_status status = WHORL_OK;
    console_show_progress(label, 0, total);
    for (size_t next = 0; next < total && status == WHORL_OK && output_flush(out);) {
        const size_t count = total - next < capacity ? total - next : capacity;
        for (size_t i = 0; i < count; i++)
            batch[i] = (loaded_file){.file = whorl_file_list_at(files, next + i)};
        load_batch(batch, count, args, threads);
        for (size_t i = 0; i < count; i++) {
            if (status == WHORL_OK)
                status = visit_file(&batch[i], visitor, args, out, error);
            unload_file(&batch[i]);
            console_show_progress(label, ++next, total);
        }
    }
    free(batch);
    return status;
}
