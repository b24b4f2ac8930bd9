#include "cli/input/probes.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/input/crew.h"
#include "cli/input/exhibit.h"
#include "cli/input/followed.h"
#include "cli/input/source.h"
#include "common/console.h"
#include "common/json.h"

enum {
    /* Enough to even out slow and quick files, and few enough for results to appear steadily. */
    BATCH_FILES_PER_THREAD = 4,
    /* Not by batches, or a table's widths would depend on the number of threads. */
    FILES_PER_FLUSH = 8,
    MAX_CREW_THREADS = 128, /* a batch's images lie in this process's memory */
};

typedef struct loaded_print {
    exhibit examined; /* its print lasts only as long as the file's input */
    whorl_template *features;
    strbuf facts;
    whorl_error failure;
} loaded_print;

typedef struct loaded_file {
    const whorl_file *file;
    markup_use use;
    whorl_sha256 sha256;
    strbuf id_field;    /* see read_id_field */
    whorl_input *input; /* kept only for pictures and reports, since images are large */
    loaded_print *prints;
    size_t print_count;
    json_t *notes, *markup_notes;
    whorl_error failure;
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
    return check_not_markup(args->picture, args, error);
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

whorl_status read_id_field(const whorl_input *input, const arguments *args, strbuf *text,
                           whorl_error *error)
{
    *text = (strbuf){""};
    const char *tag = id_field(args);
    return tag ? whorl_input_name(input, tag, text->text, WHORL_MAX_NAME + 1, error) : WHORL_OK;
}

const char *probe_name(const whorl_file *file, const strbuf *field, const arguments *args)
{
    if (field->text[0])
        return field->text;
    if (args->id && !args->together)
        return args->id;
    return wants_id_from_path(args) ? file->relative : file->name;
}

static void open_print(loaded_file *loaded, size_t number, const arguments *args)
{
    loaded_print *result = &loaded->prints[number];
    const exhibit *examined = &result->examined;
    result->failure.status =
        exhibit_open(&result->examined, loaded->input, number, args, &result->failure);
    if (examined->markup && !loaded->markup_notes)
        loaded->markup_notes = notes_of(examined->markup);
    result->facts = followed_in(examined, loaded->use, args);
}

/* Once its prints have been extracted. */
static void close_prints(loaded_file *loaded, const arguments *args)
{
    for (size_t i = 0; i < loaded->print_count; i++) {
        whorl_error *failure = &loaded->prints[i].failure;
        if (failure->status != WHORL_OK && loaded->print_count > 1)
            describe(failure, failure->status, "print %zu: %s", i + 1, failure->message);
        blame(failure, failure->status, loaded->file->path);
    }
    if (!args->picture && !args->report) {
        whorl_input_free(loaded->input);
        loaded->input = NULL;
    }
}

static whorl_status read_file(loaded_file *loaded, const arguments *args, whorl_error *error)
{
    const whorl_read_options reading = probe_read_options(args);
    whorl_bytes file;
    TRY(whorl_load_file(loaded->file->path, &file, error));
    whorl_status status = whorl_sha256_of(file.data, file.size, &loaded->sha256, error);
    if (status == WHORL_OK)
        status = whorl_read_bytes(file.data, file.size, &reading, &loaded->input, error);
    whorl_bytes_free(&file);
    if (status == WHORL_OK)
        status = read_id_field(loaded->input, args, &loaded->id_field, error);
    return blame(error, status, loaded->file->path);
}

static whorl_status open_file(loaded_file *loaded, const arguments *args, whorl_error *error)
{
    const char *path = loaded->file->path;
    TRY(read_file(loaded, args, error));
    loaded->notes = notes_of(loaded->input);
    const size_t count = whorl_input_count(loaded->input);
    loaded->prints = calloc(count, sizeof *loaded->prints);
    if (!loaded->prints)
        return blame(error, fail_memory(error), path);
    loaded->print_count = count;
    for (size_t i = 0; i < count; i++)
        open_print(loaded, i, args);
    return WHORL_OK;
}

static void extract_here(loaded_file *loaded, const arguments *args, int threads)
{
    whorl_extract_options options = extract_options(args);
    options.threads = threads;
    for (size_t i = 0; i < loaded->print_count; i++) {
        loaded_print *each = &loaded->prints[i];
        if (each->failure.status == WHORL_OK)
            each->failure.status = whorl_probe_input_extract(&each->examined, &options,
                                                             &each->features, &each->failure);
    }
    close_prints(loaded, args);
}

static whorl_status extract_by_crew(loaded_file *batch, size_t count, const arguments *args,
                                    whorl_error *error)
{
    size_t most = 1, sent = 0;
    for (size_t i = 0; i < count; i++)
        most += batch[i].print_count;
    whorl_print *prints = calloc(most, sizeof *prints);
    whorl_template **features = calloc(most, sizeof(whorl_template *));
    whorl_error *faults = calloc(most, sizeof *faults);
    const bool allocated = prints && features && faults;
    for (size_t i = 0; i < count && allocated; i++)
        for (size_t k = 0; k < batch[i].print_count; k++)
            if (batch[i].prints[k].failure.status == WHORL_OK)
                prints[sent++] = batch[i].prints[k].examined.print;
    const whorl_extract_options options = extract_options(args);
    const whorl_status status = allocated
                                    ? whorl_delegate_extract(&args->crew->extracting, prints, sent,
                                                             &options, features, faults, error)
                                    : fail_memory(error);
    for (size_t i = 0, next = 0; i < count; i++) {
        for (size_t k = 0; k < batch[i].print_count && allocated; k++) {
            loaded_print *each = &batch[i].prints[k];
            if (each->failure.status == WHORL_OK) {
                each->features = features[next];
                each->failure = faults[next++];
                if (status == WHORL_OK)
                    whorl_probe_input_review(&each->examined, &options, &each->features,
                                             &each->failure);
            }
        }
        close_prints(&batch[i], args);
    }
    free(prints);
    free(features);
    free(faults);
    return status;
}

static void unload_file(loaded_file *loaded)
{
    for (size_t i = 0; i < loaded->print_count; i++) {
        whorl_template_free(loaded->prints[i].features);
        whorl_probe_input_free(&loaded->prints[i].examined);
    }
    free(loaded->prints);
    json_decref(loaded->notes);
    json_decref(loaded->markup_notes);
    whorl_input_free(loaded->input);
}

/* The threads share out the files or, if there are too few of those, the work on each. */
static whorl_status load_batch(loaded_file *batch, size_t count, const arguments *args, int threads,
                               whorl_error *error)
{
    const bool by_crew = args->crew && args->crew->cluster.size > 1 && count > 1;
    const bool across_files = by_crew || (2 * count > (size_t)threads && count > 1);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (across_files)
    for (size_t i = 0; i < count; i++) {
        batch[i].failure.status = open_file(&batch[i], args, &batch[i].failure);
        if (!by_crew)
            extract_here(&batch[i], args, across_files ? 1 : threads);
    }
    return by_crew ? extract_by_crew(batch, count, args, error) : WHORL_OK;
}

typedef struct template_queue {
    waiting_probe *templates;
    size_t next, count;
} template_queue;

static whorl_status queue_templates(const loaded_file *batch, size_t count, template_queue *queue,
                                    whorl_error *error)
{
    size_t most = 1;
    for (size_t i = 0; i < count; i++)
        most += batch[i].print_count;
    *queue = (template_queue){.templates = calloc(most, sizeof(waiting_probe))};
    if (!queue->templates)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < batch[i].print_count; k++)
            if (batch[i].prints[k].features)
                queue->templates[queue->count++] =
                    (waiting_probe){batch[i].prints[k].features,
                                    &batch[i].prints[k].examined.steering, &batch[i].sha256, k + 1};
    return WHORL_OK;
}

static whorl_status visit_file(const loaded_file *loaded, template_queue *queue,
                               probe_visitor visitor, const arguments *args, output *out,
                               whorl_error *error)
{
    const char *path = loaded->file->path;
    probe each = {.file = loaded->file,
                  .name = probe_name(loaded->file, &loaded->id_field, args),
                  .number = 1};
    snprintf(each.label, sizeof each.label, "%s", each.name);
    output_notes(out, path, json_incref(loaded->notes));
    output_notes(out, args->markup, json_incref(loaded->markup_notes));
    if (loaded->failure.status != WHORL_OK) {
        output_skipped(out, path, &loaded->failure);
        return visitor.visit(visitor.user, &each, error);
    }
    for (size_t i = 0; i < loaded->print_count; i++) {
        note_resolution(out, path, &loaded->prints[i].examined.resolution);
        const bool several = loaded->print_count > 1;
        followed_tell(&loaded->prints[i].facts, path, several ? i + 1 : 0, out);
        each.number = i + 1;
        if (several)
            snprintf(each.label, sizeof each.label, "%s#%zu", each.name, each.number);
        each.sha256 = &loaded->sha256;
        each.steering = &loaded->prints[i].examined.steering;
        each.examined = loaded->input ? &loaded->prints[i].examined : NULL;
        each.features = loaded->prints[i].features;
        each.image = loaded->input ? whorl_input_print(loaded->input, i)->image : NULL;
        each.waiting = queue->templates + queue->next;
        each.waiting_count = queue->count - queue->next;
        queue->next += each.features != NULL;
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
    const int threads = thread_count(args);
    const int crew_threads = args->crew ? args->crew->extracting.threads : 0;
    const int most = crew_threads < MAX_CREW_THREADS ? crew_threads : MAX_CREW_THREADS;
    const size_t capacity = (size_t)(most > threads ? most : threads) * BATCH_FILES_PER_THREAD;
    const size_t total = whorl_file_list_count(files);
    loaded_file *batch = calloc(capacity, sizeof *batch);
    if (!batch)
        return fail_memory(error);

    whorl_status status = WHORL_OK;
    bool writing = output_flush(out);
    console_show_progress(label, 0, total);
    for (size_t next = 0; next < total && status == WHORL_OK && writing;) {
        const size_t count = total - next < capacity ? total - next : capacity;
        for (size_t i = 0; i < count; i++)
            batch[i] =
                (loaded_file){.file = whorl_file_list_at(files, next + i), .use = visitor.use};
        status = load_batch(batch, count, args, threads, error);
        template_queue queue = {0};
        if (status == WHORL_OK)
            status = queue_templates(batch, count, &queue, error);
        for (size_t i = 0; i < count; i++) {
            if (status == WHORL_OK)
                status = visit_file(&batch[i], &queue, visitor, args, out, error);
            unload_file(&batch[i]);
            if (++next % FILES_PER_FLUSH == 0)
                writing = output_flush(out);
            console_show_progress(label, next, total);
        }
        free(queue.templates);
    }
    free(batch);
    return status;
}
