/* The one protocol by which other processes extract. A task is a file to enrol, with all that
 * wh_job_extract reads, or a single print; a result is what wh_job_extract writes. Both pass
 * between processes of one build, so structures travel as they lie in memory. */
#include "ingest/remote_tasks.h"

#include <stdlib.h>

#include "base/collective.h"
#include "base/reader.h"
#include "image/image.h"
#include "template/template.h"

/* A task's first byte. */
enum {
    TASK_FILE,
    TASK_PRINT,
};

/* Followed by the minutiae, the region's corners and the pixels. */
typedef struct print_task_header {
    whorl_extract_options how;
    whorl_print print;
    int width, height;
    double ppi_x, ppi_y;
} print_task_header;

/* Followed by the path, the format's name and the file. */
typedef struct task_header {
    whorl_front_end front_end;
    whorl_device device;
    whorl_read_options read;
    whorl_resolution resolution;
    int position, impression;
    bool has_position, has_impression, auto_ppi;
} task_header;

/* Followed by the notes and the prints. */
typedef struct result_header {
    whorl_error failure;
    whorl_resolution resolution;
    size_t note_count, print_count;
    bool ppi_assumed;
} result_header;

/* Followed by the template, whose stored form rounds the resolution. */
typedef struct print_header {
    whorl_record_print print;
    double ppi_x, ppi_y;
    size_t size;
} print_header;

static void write_string(wh_writer *out, const char *text)
{
    wh_write_bytes(out, text ? text : "", (text ? strlen(text) : 0) + 1);
}

static whorl_status write_task(const wh_job *job, whorl_bytes *task, whorl_error *error)
{
    const whorl_ingest_options *options = &job->entry.options;
    const whorl_record_source *source = &job->submission.record.source;
    const task_header header = {
        .front_end = options->front_end,
        .device = options->device,
        .read = source->read,
        .resolution = job->resolution,
        .position = options->position ? *options->position : 0,
        .impression = options->impression ? *options->impression : 0,
        .has_position = options->position != NULL,
        .has_impression = options->impression != NULL,
        .auto_ppi = options->auto_ppi,
    };
    wh_writer out = {0};
    wh_write_be(&out, TASK_FILE, 1);
    wh_write_bytes(&out, &header, sizeof header);
    write_string(&out, job->entry.path);
    write_string(&out, source->read.format);
    wh_write_bytes(&out, source->data, source->size);
    return wh_writer_finish(&out, task, error);
}

/* The job borrows from both. */
static whorl_status read_task(wh_reader in, task_header *header, wh_job *job, whorl_error *error)
{
    wh_read_into(&in, header, sizeof *header);
    job->resolution = header->resolution;
    job->entry.path = wh_read_string(&in);
    job->entry.options = (whorl_ingest_options){
        .front_end = header->front_end,
        .device = header->device,
        .position = header->has_position ? &header->position : NULL,
        .impression = header->has_impression ? &header->impression : NULL,
        .auto_ppi = header->auto_ppi,
    };
    const char *format = wh_read_string(&in);
    whorl_record_source *source = &job->submission.record.source;
    source->read = header->read;
    source->read.marked_on = NULL;
    source->read.encoding = NULL;
    source->read.format = *format ? format : NULL;
    source->size = wh_reader_left(&in);
    source->data = wh_read_bytes(&in, source->size);
    return in.overrun ? wh_fail_garbled(error) : WHORL_OK;
}

static whorl_status write_print_task(const whorl_print *print, const whorl_extract_options *how,
                                     whorl_bytes *task, whorl_error *error)
{
    const whorl_image *image = print->image;
    const print_task_header header = {*how,          *print,       image->width,
                                      image->height, image->ppi_x, image->ppi_y};
    wh_writer out = {0};
    wh_write_be(&out, TASK_PRINT, 1);
    wh_write_bytes(&out, &header, sizeof header);
    wh_write_bytes(&out, print->minutiae, print->minutia_count * sizeof *print->minutiae);
    wh_write_bytes(&out, print->region.corners, print->region.corner_count * sizeof(whorl_point));
    wh_write_bytes(&out, image->pixels, wh_image_area(image));
    return wh_writer_finish(&out, task, error);
}

/* A copy, which is aligned as the task's bytes are not. NULL if they or the memory run out. */
static void *read_array(wh_reader *in, size_t count, size_t size)
{
    void *array = count <= wh_reader_left(in) / size ? malloc(count * size + 1) : NULL;
    if (array)
        wh_read_into(in, array, count * size);
    return array;
}

static whorl_status extract_print_task(wh_reader in, whorl_extractor *extractor, wh_job *job,
                                       whorl_error *error)
{
    print_task_header header;
    wh_read_into(&in, &header, sizeof header);
    whorl_print *print = &header.print;
    whorl_image *image;
    WH_TRY(wh_image_new(header.width, header.height, &image, error));
    image->ppi_x = header.ppi_x;
    image->ppi_y = header.ppi_y;
    whorl_minutia *minutiae = read_array(&in, print->minutia_count, sizeof *minutiae);
    whorl_point *corners = read_array(&in, print->region.corner_count, sizeof *corners);
    wh_read_into(&in, image->pixels, wh_image_area(image));
    job->prints = calloc(1, sizeof *job->prints);
    const bool whole = minutiae && corners && job->prints && !in.overrun;
    if (whole) {
        print->image = image;
        print->source = NULL;
        print->minutiae = print->minutiae ? minutiae : NULL;
        print->region.corners = corners;
        header.how.threads = 1;
        header.how.extractor = extractor;
        whorl_template *features;
        job->failure.status = whorl_extract_print(print, &header.how, &features, &job->failure);
        job->prints->features = features;
        job->print_count = features != NULL;
    }
    whorl_image_free(image);
    free(minutiae);
    free(corners);
    return whole ? WHORL_OK : wh_fail_garbled(error);
}

static void write_print(wh_writer *out, const whorl_record_print *print)
{
    whorl_bytes encoded = {0};
    out->failed |= whorl_template_encode(print->features, &encoded, NULL) != WHORL_OK;
    const print_header header = {*print, print->features->source_ppi_x,
                                 print->features->source_ppi_y, encoded.size};
    wh_write_bytes(out, &header, sizeof header);
    wh_write_bytes(out, encoded.data, encoded.size);
    whorl_bytes_free(&encoded);
}

static whorl_status read_print(wh_reader *in, whorl_record_print *print, whorl_error *error)
{
    print_header header;
    wh_read_into(in, &header, sizeof header);
    const wh_reader encoded = wh_read_part(in, header.size);
    whorl_template *features;
    WH_TRY(whorl_template_decode(encoded.data, encoded.size, &features, error));
    features->source_ppi_x = header.ppi_x;
    features->source_ppi_y = header.ppi_y;
    *print = header.print;
    print->features = features;
    return WHORL_OK;
}

static whorl_status write_result(const wh_job *job, whorl_bytes *result, whorl_error *error)
{
    const result_header header = {job->failure, job->resolution, job->note_count,
                                  wh_job_ok(job) ? job->print_count : 0, job->ppi_assumed};
    wh_writer out = {0};
    wh_write_bytes(&out, &header, sizeof header);
    for (size_t i = 0; i < header.note_count; i++)
        write_string(&out, job->notes[i]);
    for (size_t i = 0; i < header.print_count; i++)
        write_print(&out, &job->prints[i]);
    return wh_writer_finish(&out, result, error);
}

static whorl_status read_result(const whorl_bytes *result, wh_job *job, whorl_error *error)
{
    wh_reader in = wh_reader_on(result->data, result->size);
    result_header header;
    wh_read_into(&in, &header, sizeof header);
    job->failure = header.failure;
    job->resolution = header.resolution;
    wh_job_keep_resolution(job);
    job->ppi_assumed = header.ppi_assumed;
    for (size_t i = 0; i < header.note_count && !in.overrun; i++)
        wh_job_note(job, "%s", wh_read_string(&in));
    if (in.overrun || header.print_count > wh_reader_left(&in) ||
        (wh_job_ok(job) && header.print_count == 0))
        return wh_fail_garbled(error);

    job->prints = calloc(header.print_count + 1, sizeof *job->prints);
    if (!job->prints)
        return wh_fail_memory(error);
    for (; job->print_count < header.print_count; job->print_count++)
        WH_TRY(read_print(&in, &job->prints[job->print_count], error));
    job->submission.record.prints = job->prints;
    job->submission.record.print_count = job->print_count;
    return WHORL_OK;
}

whorl_status whorl_ingest_task(const whorl_bytes *task, whorl_extractor *extractor,
                               whorl_bytes *result, whorl_error *error)
{
    *result = (whorl_bytes){0};
    wh_reader in = wh_reader_on(task->data, task->size);
    const bool is_file = wh_read_be(&in, 1) == TASK_FILE;
    task_header header;
    wh_job job = {0};
    whorl_status status = is_file ? read_task(in, &header, &job, error)
                                  : extract_print_task(in, extractor, &job, error);
    if (status == WHORL_OK && is_file)
        wh_job_extract(&job, extractor);
    if (status == WHORL_OK)
        status = write_result(&job, result, error);
    wh_job_release(&job);
    return status;
}

/* Tasks, and then as many places for their results. */
typedef struct exchange {
    whorl_bytes *tasks, *results;
    size_t count;
} exchange;

static whorl_status exchange_open(exchange *work, size_t most, whorl_error *error)
{
    whorl_bytes *messages = calloc(2 * most + 1, sizeof *messages);
    *work = (exchange){messages, messages ? messages + most : NULL, 0};
    return messages ? WHORL_OK : wh_fail_memory(error);
}

static whorl_status exchange_run(const exchange *work, const whorl_delegate *delegate,
                                 whorl_error *error)
{
    return work->count
               ? delegate->run(delegate->user, work->tasks, work->results, work->count, error)
               : WHORL_OK;
}

static void exchange_close(exchange *work)
{
    for (size_t i = 0; i < work->count; i++) {
        whorl_bytes_free(&work->tasks[i]);
        whorl_bytes_free(&work->results[i]);
    }
    free(work->tasks);
}

whorl_status wh_extract_remotely(const whorl_delegate *delegate, wh_job *jobs, size_t count,
                                 whorl_error *error)
{
    exchange work;
    whorl_status status = exchange_open(&work, count, error);
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        if (wh_job_needs_prints(&jobs[i]))
            status = write_task(&jobs[i], &work.tasks[work.count++], error);
    if (status == WHORL_OK)
        status = exchange_run(&work, delegate, error);
    for (size_t i = 0, next = 0; i < count && status == WHORL_OK; i++)
        if (wh_job_needs_prints(&jobs[i]))
            status = read_result(&work.results[next++], &jobs[i], error);
    exchange_close(&work);
    return status;
}

static whorl_status read_print_result(const whorl_bytes *result, whorl_template **features,
                                      whorl_error *fault, whorl_error *error)
{
    wh_job job = {0};
    const whorl_status status = read_result(result, &job, error);
    *fault = job.failure;
    if (job.print_count > 0) {
        *features = (whorl_template *)job.prints->features;
        job.prints->features = NULL;
    }
    wh_job_release(&job);
    return status;
}

static bool is_worth_sending(const whorl_print *print)
{
    return print->image && !print->features;
}

whorl_status whorl_delegate_extract(const whorl_delegate *delegate, const whorl_print *prints,
                                    size_t count, const whorl_extract_options *options,
                                    whorl_template **features, whorl_error *faults,
                                    whorl_error *error)
{
    whorl_extract_options how = options ? *options : (whorl_extract_options){0};
    how.stages = (whorl_stage_hook){0};
    for (size_t i = 0; i < count; i++)
        features[i] = NULL;
    exchange work;
    whorl_status status = exchange_open(&work, count, error);
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        if (is_worth_sending(&prints[i]))
            status = write_print_task(&prints[i], &how, &work.tasks[work.count++], error);
    if (status == WHORL_OK)
        status = exchange_run(&work, delegate, error);
    for (size_t i = 0, next = 0; i < count && status == WHORL_OK; i++) {
        faults[i] = (whorl_error){WHORL_OK, ""};
        if (is_worth_sending(&prints[i]))
            status = read_print_result(&work.results[next++], &features[i], &faults[i], error);
        else
            whorl_extract_print(&prints[i], &how, &features[i], &faults[i]);
    }
    exchange_close(&work);
    return status;
}
