#include "cli/input/probe_batch.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/input/mpi_ranks.h"
#include "common/console.h"
#include "common/json.h"
#include "common/options.h"
#include "common/paths.h"

enum {
    /* Enough to even out slow and quick files, and few enough for results to appear steadily. */
    BATCH_FILES_PER_THREAD = 4,
    /* Not by batches, or a table's widths would depend on the number of threads. */
    FILES_PER_FLUSH = 8,
    MAX_DELEGATED_THREADS = 128, /* a batch's images lie in this process's memory */
};

typedef struct batch_run {
    const whorl_file_list *files;
    batch_job job;
    const arguments *args;
    whorl_overrides overrides;
    output *out;
    size_t files_done;
    bool writing;
} batch_run;

typedef struct loaded_file {
    batch_run *run;
    whorl_bytes content;
    whorl_probe_file decoded;
    char id_field[WHORL_MAX_NAME + 1]; /* empty unless --id-from names a field */
    json_t *notes; /* they outlive its images, and are told once for all its prints */
    bool several;
    probe *probes; /* NULL if memory ran out */
    size_t count;
} loaded_file;

static whorl_status check_count(const arguments *args, size_t first, size_t count,
                                whorl_error *error)
{
    if (count == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: holds no files", args->operands[first]);
    if (count > 1 && args->id && !args->together)
        return fail_usage(error, "--id names one probe, but there are %zu files", count);
    if (count > 1 && args->markup)
        return fail_usage(error, "--markup belongs to one image, but there are %zu files", count);
    return check_not_input(args->picture, args->markup, error);
}

whorl_status probes_list(const arguments *args, size_t first, whorl_file_list **files,
                         whorl_error *error)
{
    TRY(whorl_list_files(args->operands + first, args->operand_count - first, files, error));
    const whorl_status status = check_count(args, first, whorl_file_list_count(*files), error);
    if (status != WHORL_OK) {
        whorl_file_list_free(*files);
        *files = NULL;
    }
    return status;
}

static const char *probe_name(const whorl_file *file, const char *field, const arguments *args)
{
    if (field[0])
        return field;
    if (args->id && !args->together)
        return args->id;
    return wants_id_from_path(args) ? file->relative : file->name;
}

static whorl_status read_file(loaded_file *loaded, const char *path, whorl_error *error)
{
    const batch_run *run = loaded->run;
    whorl_bytes *content = &loaded->content;
    TRY(whorl_load_file(path, content, error));
    TRY(whorl_probe_file_decode((whorl_named_bytes){path, content->data, content->size},
                                &run->overrides, &loaded->decoded, error));
    const whorl_input *input = loaded->decoded.input;
    loaded->notes = notes_of(input);
    const char *tag = id_field(run->args);
    if (tag)
        TRY(prefix_error(
            error, whorl_input_name(input, tag, loaded->id_field, sizeof loaded->id_field, error),
            path));
    loaded->several = whorl_input_count(input) > 1;
    return WHORL_OK;
}

static void open_file(loaded_file *loaded, const whorl_file *file)
{
    const batch_run *run = loaded->run;
    whorl_error failure = {0};
    failure.status = read_file(loaded, file->path, &failure);
    if (!run->job.keep_files)
        whorl_bytes_free(&loaded->content);
    const size_t chosen = run->overrides.print;
    const size_t count = loaded->several && !chosen ? whorl_input_count(loaded->decoded.input) : 1;
    loaded->probes = calloc(count, sizeof *loaded->probes);
    loaded->count = loaded->probes ? count : 0;
    for (size_t i = 0; i < loaded->count; i++) {
        probe *each = &loaded->probes[i];
        *each = (probe){file, probe_name(file, loaded->id_field, run->args), .failure = failure,
                        .loaded = loaded};
        const size_t number = chosen ? chosen : i + 1;
        snprintf(each->label, sizeof each->label, loaded->several ? "%s#%zu" : "%s", each->name,
                 number);
        if (failure.status == WHORL_OK)
            each->failure.status = whorl_probe_input_open(&loaded->decoded, number, &run->overrides,
                                                          &each->input, &each->failure);
    }
}

/* Once its prints have been extracted. */
static void drop_images(loaded_file *loaded)
{
    if (loaded->run->job.keep_files)
        return;
    whorl_input_free(loaded->decoded.input);
    loaded->decoded.input = NULL;
    for (probe *each = loaded->probes; each < loaded->probes + loaded->count; each++) {
        each->input.file.input = NULL;
        whorl_image_free(each->input.mixed);
        each->input.print.image = each->input.grey = each->input.mixed = NULL;
    }
}

static void extract_here(loaded_file *loaded, int threads)
{
    whorl_extract_options options = extract_options(loaded->run->args);
    options.threads = threads;
    for (probe *each = loaded->probes; each < loaded->probes + loaded->count; each++)
        if (each->failure.status == WHORL_OK)
            each->failure.status =
                whorl_probe_input_extract(&each->input, &options, &each->failure);
    drop_images(loaded);
}

static whorl_status extract_on_ranks(probe *const *batch, size_t count, const arguments *args,
                                     whorl_error *error)
{
    whorl_probe_input **sent = calloc(count, sizeof(whorl_probe_input *));
    whorl_error *faults = calloc(count, sizeof *faults);
    whorl_status status = sent && faults ? WHORL_OK : fail_memory(error);
    size_t sent_count = 0;
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        if (batch[i]->failure.status == WHORL_OK)
            sent[sent_count++] = &batch[i]->input;
    const whorl_extract_options options = extract_options(args);
    if (status == WHORL_OK)
        status = whorl_probe_input_delegate(sent, sent_count, &args->ranks->extracting, &options,
                                            faults, error);
    for (size_t i = 0, next = 0; i < count && status == WHORL_OK; i++)
        if (batch[i]->failure.status == WHORL_OK)
            batch[i]->failure = faults[next++];
    free(sent);
    free(faults);
    return status;
}

static void unload_file(loaded_file *loaded)
{
    for (size_t i = 0; i < loaded->count; i++)
        whorl_probe_input_free(&loaded->probes[i].input);
    free(loaded->probes);
    json_decref(loaded->notes);
    whorl_input_free(loaded->decoded.input);
    whorl_bytes_free(&loaded->content);
}

/* The threads share out the files or, if there are too few of those, the work on each. */
static whorl_status run_batch(batch_run *run, loaded_file *files, size_t first, size_t file_count,
                              whorl_error *error)
{
    const arguments *args = run->args;
    const int threads = thread_count(args);
    const bool on_ranks = args->ranks && args->ranks->cluster.size > 1 && file_count > 1;
    const bool across_files = on_ranks || (2 * file_count > (size_t)threads && file_count > 1);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (across_files)
    for (size_t i = 0; i < file_count; i++) {
        files[i] = (loaded_file){.run = run};
        open_file(&files[i], whorl_file_list_at(run->files, first + i));
        if (!on_ranks)
            extract_here(&files[i], across_files ? 1 : threads);
    }

    size_t count = 0;
    for (size_t i = 0; i < file_count; i++) {
        if (!files[i].probes)
            return fail_memory(error);
        count += files[i].count;
    }
    probe **batch = calloc(count + 1, sizeof(probe *));
    if (!batch)
        return fail_memory(error);
    for (size_t i = 0, next = 0; i < file_count; i++)
        for (size_t k = 0; k < files[i].count; k++)
            batch[next++] = &files[i].probes[k];
    whorl_status status = on_ranks ? extract_on_ranks(batch, count, args, error) : WHORL_OK;
    if (status == WHORL_OK)
        status = run->job.work(run->job.user, batch, count, error);
    free(batch);
    return status;
}

static size_t files_per_batch(const arguments *args)
{
    const int own = thread_count(args), all = args->ranks ? args->ranks->extracting.threads : 0;
    const int delegated = all < MAX_DELEGATED_THREADS ? all : MAX_DELEGATED_THREADS;
    return (size_t)(delegated > own ? delegated : own) * BATCH_FILES_PER_THREAD;
}

whorl_status probes_run(const whorl_file_list *files, batch_job job, const arguments *args,
                        output *out, whorl_error *error)
{
    const size_t total = whorl_file_list_count(files);
    const size_t capacity = job.one_batch ? total : files_per_batch(args);
    loaded_file *loaded = calloc(capacity, sizeof *loaded);
    if (!loaded)
        return fail_memory(error);
    batch_run run = {files, job, args, probe_overrides(args), out, .writing = output_flush(out)};
    whorl_status status = WHORL_OK;
    console_show_progress(job.label, 0, total);
    for (size_t first = 0; first < total && status == WHORL_OK && run.writing; first += capacity) {
        const size_t count = total - first < capacity ? total - first : capacity;
        status = run_batch(&run, loaded, first, count, error);
        for (size_t i = 0; i < count; i++)
            unload_file(&loaded[i]);
    }
    free(loaded);
    return status;
}

void probe_tell_notes(const probe *each)
{
    const loaded_file *loaded = each->loaded;
    const batch_run *run = loaded->run;
    if (each == loaded->probes)
        output_notes(run->out, each->file->path, json_incref(loaded->notes));
    whorl_probe_input without_file = each->input;
    without_file.file.input = NULL;
    note_probe(run->out, &without_file);
    note_markup(run->out, &each->input, run->job.use, loaded->several);
}

void probe_tell_outcome(const probe *each)
{
    batch_run *run = each->loaded->run;
    if (each->failure.status == WHORL_OK)
        output_done(run->out, each->file->path);
    else
        output_skipped(run->out, each->file->path, &each->failure);
    if (each < each->loaded->probes + each->loaded->count - 1)
        return;
    if (++run->files_done % FILES_PER_FLUSH == 0)
        run->writing = output_flush(run->out);
    console_show_progress(run->job.label, run->files_done, whorl_file_list_count(run->files));
}

const whorl_bytes *probe_content(const probe *each)
{
    return &each->loaded->content;
}
