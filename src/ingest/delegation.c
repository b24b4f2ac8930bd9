/* A task holds all that wh_job_extract reads, and a result all that it writes. Both pass between
 * processes of one build, so structures travel as they lie in memory. */
#include "ingest/delegation.h"

#include <stdlib.h>

#include "base/cluster.h"
#include "base/reader.h"
#include "template/template.h"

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
    wh_write_bytes(&out, &header, sizeof header);
    write_string(&out, job->entry.path);
    write_string(&out, source->read.format);
    wh_write_bytes(&out, source->data, source->size);
    return wh_writer_finish(&out, task, error);
}

/* The job borrows from both. */
static whorl_status read_task(const whorl_bytes *task, task_header *header, wh_job *job,
                              whorl_error *error)
{
    wh_reader in = wh_reader_on(task->data, task->size);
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
    source->read.format = *format ? format : NULL;
    source->size = wh_reader_left(&in);
    source->data = wh_read_bytes(&in, source->size);
    return in.overrun ? wh_fail_garbled(error) : WHORL_OK;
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
                                  wh_job_alive(job) ? job->print_count : 0, job->ppi_assumed};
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
    job->ppi_assumed = header.ppi_assumed;
    for (size_t i = 0; i < header.note_count && !in.overrun; i++)
        wh_job_note(job, "%s", wh_read_string(&in));
    if (in.overrun || header.print_count > wh_reader_left(&in) ||
        (wh_job_alive(job) && header.print_count == 0))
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
    task_header header;
    wh_job job = {0};
    WH_TRY(read_task(task, &header, &job, error));
    wh_job_extract(&job, extractor);
    const whorl_status status = write_result(&job, result, error);
    wh_job_release(&job);
    return status;
}

static whorl_status exchange(const whorl_delegate *delegate, wh_job *jobs, size_t count,
                             whorl_bytes *tasks, whorl_bytes *results, whorl_error *error)
{
    size_t task_count = 0;
    for (size_t i = 0; i < count; i++)
        if (wh_job_needs_prints(&jobs[i]))
            WH_TRY(write_task(&jobs[i], &tasks[task_count++], error));
    if (task_count > 0)
        WH_TRY(delegate->run(delegate->user, tasks, results, task_count, error));
    for (size_t i = 0; i < count; i++)
        if (wh_job_needs_prints(&jobs[i]))
            WH_TRY(read_result(results++, &jobs[i], error));
    return WHORL_OK;
}

whorl_status wh_delegate_jobs(const whorl_delegate *delegate, wh_job *jobs, size_t count,
                              whorl_error *error)
{
    whorl_bytes *messages = calloc(2 * count + 1, sizeof *messages);
    if (!messages)
        return wh_fail_memory(error);
    const whorl_status status = exchange(delegate, jobs, count, messages, messages + count, error);
    for (size_t i = 0; i < 2 * count; i++)
        whorl_bytes_free(&messages[i]);
    free(messages);
    return status;
}
