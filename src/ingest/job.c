#include "ingest/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "gallery/admission.h"
#include "whorl/extract.h"

static const char *choose_id(const whorl_file *file, const whorl_ingest_options *options)
{
    if (options->id)
        return options->id;
    return options->id_from == WHORL_ID_FROM_PATH ? file->relative : file->name;
}

static whorl_status read_content(wh_job *job, whorl_error *error)
{
    const char *path = job->file->path;
    WH_TRY(wh_file_read(path, WH_MAX_SOURCE_SIZE, &job->content, error));
    WH_TRY(wh_blame(error, wh_check_id(job->submission.record.id, error), path));
    return wh_digest_of(job->content.data, job->content.size, &job->submission.digest, error);
}

/* Before the gallery judges the file, since it is another record at another resolution. A file that
 * cannot be decoded is left for extraction to report. */
static void choose_resolution(wh_job *job, const whorl_ingest_options *options)
{
    whorl_input *input;
    if (whorl_read_bytes(job->content.data, job->content.size, &options->read, &input, NULL) ==
            WHORL_OK &&
        whorl_check_resolution(whorl_input_print(input, 0), &job->resolution, NULL) == WHORL_OK &&
        job->resolution.spacing == WHORL_SPACING_CONTRADICTS)
        job->submission.record.source.ppi = job->resolution.ppi;
    whorl_input_free(input);
}

void wh_job_read(wh_job *job, const whorl_ingest_options *options)
{
    job->submission = (wh_submission){
        .record = {.id = choose_id(job->file, options),
                   .collection = options->collection,
                   .metadata = options->metadata,
                   .metadata_count = options->metadata_count},
        .position = options->position,
        .impression = options->impression,
    };
    job->failure.status = read_content(job, &job->failure);

    const char *slash = strrchr(job->file->path, '/');
    job->submission.record.source = (whorl_record_source){
        .data = job->content.data,
        .size = job->content.size,
        .name = slash ? slash + 1 : job->file->path,
        .ppi = options->read.ppi,
    };
    if (options->auto_ppi && wh_job_alive(job))
        choose_resolution(job, options);
}

static whorl_status check_resolution(wh_job *job, const whorl_print *print, whorl_error *error)
{
    whorl_resolution measured;
    WH_TRY(whorl_check_resolution(print, &measured, error));
    if (job->print_count == 1 || measured.spacing == WHORL_SPACING_CONTRADICTS)
        job->resolution = measured;
    return WHORL_OK;
}

static whorl_status extract_print(wh_job *job, const whorl_print *print,
                                  const whorl_ingest_options *options, whorl_error *error)
{
    const int position = options->position ? *options->position : print->position;
    const int impression = options->impression ? *options->impression : print->impression;
    WH_TRY(wh_check_finger(position, impression, error));
    whorl_template *features;
    const whorl_extract_options how = {.threads = 1,
                                       .front_end = options->front_end,
                                       .device = options->device,
                                       .extractor = options->extractor};
    WH_TRY(whorl_extract_print(print, &how, &features, error));
    job->prints[job->print_count] = (whorl_record_print){
        .features = features,
        .position = position,
        .impression = impression,
        .source_print = job->print_count,
    };
    job->print_count++;
    job->ppi_assumed |= print->ppi_assumed;
    return options->auto_ppi ? WHORL_OK : check_resolution(job, print, error);
}

static whorl_status extract_prints(wh_job *job, const whorl_input *input,
                                   const whorl_ingest_options *options, whorl_error *error)
{
    const size_t count = whorl_input_count(input);
    job->prints = calloc(count, sizeof *job->prints);
    if (!job->prints)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const whorl_status status = extract_print(job, whorl_input_print(input, i), options, error);
        if (status != WHORL_OK) {
            char place[64];
            snprintf(place, sizeof place, "print %zu of %zu", i + 1, count);
            return count > 1 ? wh_blame(error, status, place) : status;
        }
    }
    job->submission.record.prints = job->prints;
    job->submission.record.print_count = count;
    return WHORL_OK;
}

void wh_job_extract(wh_job *job, const whorl_ingest_options *options)
{
    whorl_error *error = &job->failure;
    whorl_input *input = NULL;
    const whorl_read_options read = {.ppi = job->submission.record.source.ppi};
    whorl_status status =
        whorl_read_bytes(job->content.data, job->content.size, &read, &input, error);
    if (status == WHORL_OK)
        status = extract_prints(job, input, options, error);
    whorl_input_free(input);
    error->status = wh_blame(error, status, job->file->path);
}

static int poorest_quality(const wh_job *job)
{
    int poorest = -1;
    for (size_t i = 0; i < job->print_count; i++) {
        const int quality = whorl_template_describe(job->prints[i].features).quality;
        poorest = i == 0 || quality < poorest ? quality : poorest;
    }
    return poorest;
}

void wh_job_report(wh_job *job, const whorl_ingest_options *options)
{
    const wh_submission *submission = &job->submission;
    if (wh_job_alive(job) && submission->outcome == WHORL_OUTCOME_SKIPPED)
        wh_blame(&job->failure, wh_fail_refused(submission, &job->failure), job->file->path);

    whorl_ingested result = {.path = job->file->path, .id = submission->record.id, .quality = -1};
    if (wh_job_alive(job)) {
        result.outcome = submission->outcome;
        result.print_count = submission->print_count;
        result.ppi_assumed = job->ppi_assumed;
        result.quality = poorest_quality(job);
        result.resolution = job->resolution;
    } else {
        result.outcome = WHORL_OUTCOME_SKIPPED;
        result.error = &job->failure;
    }
    if (options->report)
        options->report(options->user, &result);
}

void wh_job_release(wh_job *job)
{
    for (size_t i = 0; i < job->print_count; i++)
        whorl_template_free((whorl_template *)job->prints[i].features);
    free(job->prints);
    whorl_bytes_free(&job->content);
    *job = (wh_job){0};
}
