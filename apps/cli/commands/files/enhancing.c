#include "cli/commands/files/enhancing.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/console.h"
#include "common/json.h"
#include "common/paths.h"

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
    char output[PATH_MAX];
    enhancement job;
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

whorl_status enhance_in_memory(const source *in, const arguments *args, enhancement *job,
                               whorl_image **enhanced, whorl_error *error)
{
    TRY(source_check_image(in, error));
    const whorl_enhance_options options = {
        .step = args->step,
        .latent = args->latent,
        .threads = job->threads,
        .front_end = chosen_front_end(args),
        .device = args->device,
        .extractor = args->extractor,
        .stages = job->stages,
    };
    return blame(error, whorl_enhance(in->print->image, &options, enhanced, &job->info, error),
                 in->path);
}

whorl_status enhance_source(const source *in, const arguments *args, enhancement *job,
                            whorl_error *error)
{
    whorl_image *enhanced;
    TRY(enhance_in_memory(in, args, job, &enhanced, error));
    const whorl_status written = whorl_write_image(enhanced, job->output, args->to, error);
    whorl_image_free(enhanced);
    return written;
}

void enhancement_show(const enhancement *job, bool alone, output *out)
{
    const cell cells[] = {
        {.text = job->output}, {.real = job->info.period}, {.real = job->info.foreground}};
    if (alone)
        output_record(out, COLUMNS, COUNT_OF(COLUMNS), cells);
    else
        output_row(out, cells);
}

/* Refuses a name that would overwrite any input, a user's image, or an earlier file's result. */
static whorl_status name_output(const folder_run *run, size_t number, char *path,
                                whorl_error *error)
{
    const arguments *args = run->args;
    const whorl_file *file = whorl_file_list_at(run->files, number);
    const bool has_slash = args->output[strlen(args->output) - 1] == '/';
    if (snprintf(path, PATH_MAX, "%s%s%s.%s", args->output, has_slash ? "" : "/", file->relative,
                 args->to ? args->to : "png") >= PATH_MAX)
        return fail(error, WHORL_ERR_LIMIT, "the output's path is too long");
    if (json_object_get(run->inputs, identify_file(path).text))
        return fail(error, WHORL_ERR_CONFLICT, "%s is an input, and will not be overwritten", path);
    const json_t *earlier = json_object_get(run->outputs, path);
    if (earlier)
        return fail(error, WHORL_ERR_CONFLICT, "%s is already the output for %s", path,
                    whorl_file_list_at(run->files, (size_t)json_integer_value(earlier))->path);
    TRY(check_overwrite(path, args->overwrite, error));
    if (json_object_set_new_nocheck(run->outputs, path, json_integer((json_int_t)number)) != 0)
        return fail_memory(error);

    char *last_slash = strrchr(path, '/');
    *last_slash = '\0';
    const whorl_status status = make_folders(path, error);
    *last_slash = '/';
    return status;
}

static void do_task(task *next, const arguments *args)
{
    source in;
    whorl_status status = source_read(&in, next->path, false, args, &next->failure);
    if (status == WHORL_OK) {
        next->notes = notes_of(in.input);
        next->resolution = in.examined.resolution;
        status = enhance_source(&in, args, &next->job, &next->failure);
    }
    next->failure.status = status;
    source_close(&in);
}

static void report(const folder_run *run, const task *done)
{
    output_notes(run->out, done->path, done->notes);
    note_resolution(run->out, done->path, &done->resolution);
    if (done->failure.status != WHORL_OK) {
        output_skipped(run->out, done->path, &done->failure);
        return;
    }
    enhancement_show(&done->job, false, run->out);
    output_done(run->out, done->path);
}

/* While some threads wait for the GPU, the others decode and write. */
static void enhance_some(const folder_run *run, size_t first, size_t count)
{
    const bool across_files = 2 * count > (size_t)run->threads && count > 1;
    for (size_t i = 0; i < count; i++) {
        task *next = &run->tasks[i];
        *next = (task){.path = whorl_file_list_at(run->files, first + i)->path,
                       .job = {.output = next->output, .threads = across_files ? 1 : run->threads}};
        const whorl_status named = name_output(run, first + i, next->output, &next->failure);
        blame(&next->failure, named, next->path);
    }
#pragma omp parallel for schedule(dynamic) num_threads(run->threads) if (across_files)
    for (size_t i = 0; i < count; i++)
        if (run->tasks[i].failure.status == WHORL_OK)
            do_task(&run->tasks[i], run->args);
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

whorl_status enhance_into_folder(const arguments *args, output *out, whorl_error *error)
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
