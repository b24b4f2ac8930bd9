#include <stdlib.h>
#include <string.h>

#include "cli/commands/command.h"
#include "cli/commands/files/stages.h"
#include "cli/input/notes.h"
#include "cli/input/single_print.h"
#include "common/json.h"
#include "common/paths.h"
#include "os/folder.h"

enum {
    FILES_PER_THREAD = 16 /* between reports */
};

static const column COLUMNS[] = {
    {.name = "output", .kind = COLUMN_TEXT},
    {.name = "period", .kind = COLUMN_FIXED, .decimals = 1},
    {.name = "foreground", .kind = COLUMN_FIXED, .decimals = 2},
};

typedef struct task {
    const char *path;
    char output[WH_PATH_SIZE];
    whorl_enhance_info info;
    whorl_resolution resolution;
    json_t *notes; /* until reported */
    whorl_error failure;
} task;

typedef struct folder_run {
    const arguments *args;
    output *out;
    whorl_file_list *files;
    int threads;
    json_t *inputs;  /* a set of identities */
    json_t *outputs; /* for each one given out, the number of its file */
    task *tasks;
} folder_run;

/* It says nothing, so any thread may call it. */
static whorl_status write_enhanced(const whorl_probe_input *in,
                                   const whorl_enhance_options *options, const char *path,
                                   const char *format, whorl_enhance_info *info, whorl_error *error)
{
    TRY(check_has_image(in, error));
    whorl_image *enhanced;
    TRY(prefix_error(error, whorl_enhance(in->print.image, options, &enhanced, info, error),
                     in->file.name));
    const whorl_status written = whorl_write_image(enhanced, path, format, error);
    whorl_image_free(enhanced);
    return written;
}

static whorl_status enhance_one(whorl_probe_input *in, const arguments *args, output *out,
                                whorl_error *error)
{
    stage_writer stages;
    whorl_enhance_options options = enhance_options(args);
    options.stages = stages_begin(&stages, args);
    whorl_enhance_info info;
    TRY(write_enhanced(in, &options, args->output, args->to, &info, error));
    TRY(stages_end(&stages, error));
    if (!is_standard_output(args->output))
        output_record(
            out, COLUMNS, COUNT_OF(COLUMNS),
            (cell[]){{.text = args->output}, {.real = info.period}, {.real = info.foreground}});
    return WHORL_OK;
}

/* Refuses a name that would overwrite any input, a user's image, or an earlier file's result. */
static whorl_status name_output(const folder_run *run, size_t number, char *path,
                                whorl_error *error)
{
    const arguments *args = run->args;
    const whorl_file *file = whorl_file_list_at(run->files, number);
    const bool has_slash = !*wh_file_name(args->output);
    if (snprintf(path, WH_PATH_SIZE, "%s%s%s.%s", args->output, has_slash ? "" : "/",
                 file->relative, args->to ? args->to : "png") >= WH_PATH_SIZE)
        return fail(error, WHORL_ERR_LIMIT, "the output's path is too long");
    if (json_object_get(run->inputs, identify_file(path).text))
        return fail(error, WHORL_ERR_CONFLICT, "%s is an input, and will not be overwritten", path);
    char key[WH_PATH_SIZE];
    const json_t *earlier = json_object_get(run->outputs, wh_path_folded(path, key));
    if (earlier)
        return fail(error, WHORL_ERR_CONFLICT, "%s is already the output for %s", path,
                    whorl_file_list_at(run->files, (size_t)json_integer_value(earlier))->path);
    TRY(check_overwrite(path, args->overwrite, error));
    if (json_object_set_new_nocheck(run->outputs, key, json_integer((json_int_t)number)) != 0)
        return fail_memory(error);

    char folder[WH_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s", (int)folder_length(path), path);
    return make_folders(folder, error);
}

static whorl_overrides image_overrides(const arguments *args)
{
    whorl_overrides overrides = probe_overrides(args);
    overrides.unsplit = true;
    return overrides;
}

static void do_task(task *next, const arguments *args, int threads)
{
    const whorl_overrides overrides = image_overrides(args);
    whorl_enhance_options options = enhance_options(args);
    options.threads = threads;
    whorl_probe_input in;
    whorl_status status = whorl_probe_input_read(next->path, &overrides, &in, &next->failure);
    if (status == WHORL_OK) {
        next->notes = notes_of(in.file.input);
        next->resolution = in.resolution;
        status = write_enhanced(&in, &options, next->output, args->to, &next->info, &next->failure);
    }
    next->failure.status = status;
    whorl_probe_input_free(&in);
}

static void report(const folder_run *run, const task *done)
{
    output_notes(run->out, done->path, done->notes);
    note_resolution(run->out, done->path, &done->resolution);
    if (done->failure.status != WHORL_OK) {
        output_skipped(run->out, done->path, &done->failure);
        return;
    }
    output_row(run->out, (cell[]){{.text = done->output},
                                  {.real = done->info.period},
                                  {.real = done->info.foreground}});
    output_done(run->out, done->path);
}

/* While some threads wait for the GPU, the others decode and write. */
static void enhance_some(const folder_run *run, size_t first, size_t count)
{
    const bool across_files = 2 * count > (size_t)run->threads && count > 1;
    for (size_t i = 0; i < count; i++) {
        task *next = &run->tasks[i];
        *next = (task){.path = whorl_file_list_at(run->files, first + i)->path};
        const whorl_status named = name_output(run, first + i, next->output, &next->failure);
        prefix_error(&next->failure, named, next->path);
    }
#pragma omp parallel for schedule(dynamic) num_threads(run->threads) if (across_files)
    for (size_t i = 0; i < count; i++)
        if (run->tasks[i].failure.status == WHORL_OK)
            do_task(&run->tasks[i], run->args, across_files ? 1 : run->threads);
    for (size_t i = 0; i < count; i++)
        report(run, &run->tasks[i]);
}

static whorl_status enhance_all(folder_run *run, whorl_error *error)
{
    const arguments *args = run->args;
    TRY(whorl_list_files(args->operands, args->operand_count, &run->files, error));
    const size_t total = whorl_file_list_count(run->files);
    if (total == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: holds no files", args->operands[0]);
    const size_t capacity = (size_t)run->threads * FILES_PER_THREAD;
    run->tasks = calloc(capacity, sizeof *run->tasks);
    if (!run->tasks || !run->inputs || !run->outputs)
        return fail_memory(error);
    for (size_t i = 0; i < total; i++) {
        const file_identity identity = identify_file(whorl_file_list_at(run->files, i)->path);
        if (identity.text[0] && json_object_set_new(run->inputs, identity.text, json_true()) != 0)
            return fail_memory(error);
    }
    TRY(make_folders(args->output, error));

    output_columns(run->out, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t first = 0; first < total && output_flush(run->out); first += capacity) {
        console_show_progress("Enhancing", first, total);
        enhance_some(run, first, total - first < capacity ? total - first : capacity);
    }
    return WHORL_OK;
}

static whorl_status enhance_into_folder(const arguments *args, output *out, whorl_error *error)
{
    folder_run run = {.args = args,
                      .out = out,
                      .threads = thread_count(args),
                      .inputs = json_object(),
                      .outputs = json_object()};
    const whorl_status status = enhance_all(&run, error);
    free(run.tasks);
    json_decref(run.outputs);
    json_decref(run.inputs);
    whorl_file_list_free(run.files);
    return status;
}

static bool names_folder(const char *path)
{
    return wh_is_folder(path) || (path[0] && !*wh_file_name(path));
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    if (args->operand_count == 1 && !wh_is_folder(args->operands[0]) &&
        !names_folder(args->output)) {
        TRY(check_output(args, args->output, whorl_is_image_format, IMAGE_FORMATS, error));
        return with_print(enhance_one, image_overrides(args), args, out, error);
    }
    if (args->stages)
        return fail_usage(error, "--stages is for one print and one output file");
    if (args->to && !whorl_is_image_format(args->to))
        return fail_usage(error, "--to takes " IMAGE_FORMATS ", not '%s'", args->to);
    if (!names_folder(args->output) && (!args->output[0] || whorl_is_image_format(args->output)))
        return fail_usage(error, "%s: several prints need a folder as their output", args->output);
    return enhance_into_folder(args, out, error);
}

const command enhance_command = {
    .name = "enhance",
    .operands = "IN...",
    .summary = "Make a print's ridges clear",
    .description =
        "Writes the print IN as dark ridges on white, at the same size. Reports the\n"
        "distance between ridges in pixels, and the share of the image that has ridges.\n"
        "With --latent a small network finds them, unless --fast or --step is given.\n"
        "\n"
        "Given several files or a folder, it writes each under its own name into the\n"
        "folder OUT, as PNG or as --to says.\n",
    .examples = "whorl enhance faint.png -o clear.png --step 1\n"
                "whorl enhance mark.png -o clear.png --latent\n"
                "whorl enhance cards/ -o clear/ --device cuda\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_TO, FLAG_OVERWRITE, FLAG_LATENT, FLAG_CHANNEL, FLAG_ADJUST, FLAG_STEP,
                 FLAG_STAGES, FLAG_PRINT, READ_FLAGS, FLAG_FAST, DEVICE_FLAGS, FLAG_THREADS,
                 FLAG_FORMAT},
    .run = run,
};
