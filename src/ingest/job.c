#include "ingest/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "extract/ppi_rule.h"
#include "formats/file_name.h"
#include "gallery/validate.h"
#include "os/file.h"

/* Names and extensions of what people keep beside their prints. */
static const char *const DOCUMENTS[] = {"README", "LICENSE", ".txt", ".md",  ".csv",  ".tsv",
                                        ".log",   ".xlsx",   ".xls", ".ods", ".docx", ".html"};

static bool is_named_as_document(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; i < WH_COUNT(DOCUMENTS); i++)
        if (wh_same_caseless(dot ? dot : name, DOCUMENTS[i]))
            return true;
    return false;
}

static whorl_status take_id(wh_job *job, const whorl_input *input, whorl_error *error)
{
    char id[WHORL_MAX_NAME + 1];
    WH_TRY(whorl_input_name(input, job->entry.options.id_field, id, sizeof id, error));
    job->submission.record.id = wh_arena_print(&job->entry.arena, "%s", id);
    return wh_arena_status(&job->entry.arena, error);
}

void wh_job_keep_resolution(wh_job *job)
{
    whorl_read_options *read = &job->submission.record.source.read;
    if (wh_is_overruled(&job->resolution)) {
        read->ppi = job->resolution.used_ppi;
        read->ppi_y = 0;
    }
}

static void choose_resolution(wh_job *job, const whorl_input *input)
{
    if (wh_choose_ppi(whorl_input_print(input, 0), true, &job->resolution, NULL) == WHORL_OK)
        wh_job_keep_resolution(job);
}

/* Decodes the file early if the gallery cannot judge it otherwise: it is another record under
 * another id or at another resolution, and a document is no record at all. */
static whorl_status look_inside(wh_job *job, whorl_error *error)
{
    const whorl_ingest_options *options = &job->entry.options;
    const bool suspect =
        job->entry.in_folder && is_named_as_document(job->submission.record.source.name);
    if (!suspect && !options->id_field && !options->auto_ppi)
        return WHORL_OK;
    whorl_read_options reading = options->read;
    reading.extracted_whole = !options->auto_ppi;
    whorl_input *input;
    whorl_status status =
        whorl_read_bytes(job->content.data, job->content.size, &reading, &input, error);
    job->stray = suspect && status == WHORL_ERR_FORMAT;
    if (status == WHORL_OK && options->auto_ppi)
        choose_resolution(job, input);
    if (status == WHORL_OK && options->id_field)
        status = take_id(job, input, error);
    whorl_input_free(input);
    return status;
}

static whorl_status read_content(wh_job *job, whorl_error *error)
{
    const char *path = job->entry.path;
    WH_TRY(wh_entry_read(&job->entry, &job->content, error));
    job->submission.record.source = (whorl_record_source){
        .data = job->content.data,
        .size = job->content.size,
        .name = wh_file_name(path),
        .read = job->entry.options.read,
    };
    WH_TRY(wh_error_prefix(error, look_inside(job, error), path));
    WH_TRY(wh_error_prefix(error, wh_check_id(job->submission.record.id, error), path));
    return wh_digest_of(job->content.data, job->content.size, &job->submission.digest, error);
}

void wh_job_read(wh_job *job)
{
    const whorl_ingest_options *options = &job->entry.options;
    wh_submission *submission = &job->submission;
    submission->record = (whorl_record){.id = job->entry.id,
                                        .collection = options->collection,
                                        .metadata = options->metadata,
                                        .metadata_count = options->metadata_count};
    submission->position = options->position;
    submission->impression = options->impression;
    submission->add = options->add;
    if (wh_job_ok(job))
        job->failure.status = read_content(job, &job->failure);
}

void wh_job_note(wh_job *job, const char *format, ...)
{
    if (job->note_count == WHORL_MAX_NOTES) {
        job->notes[WHORL_MAX_NOTES - 1] = "and more besides";
        return;
    }
    char note[WHORL_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(note, sizeof note, format, values);
    va_end(values);
    job->notes[job->note_count++] = wh_arena_print(&job->entry.arena, "%s", note);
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

static void note_metadata(wh_job *job)
{
    const wh_submission *submission = &job->submission;
    if (submission->changed_key)
        wh_job_note(job, "the person's '%s'%s changed", submission->changed_key,
                    submission->changed_keys > 1 ? " and other metadata were" : " was");
    if (submission->added_keys && submission->stored)
        wh_job_note(job, "the file was there already, but its person has new metadata");
}

void wh_job_report(wh_job *job, const whorl_manifest *manifest)
{
    const wh_submission *submission = &job->submission;
    wh_entry *entry = &job->entry;
    if (wh_job_ok(job) && submission->outcome == WHORL_OUTCOME_SKIPPED)
        wh_error_prefix(&job->failure, wh_fail_refused(submission, &job->failure), entry->path);
    if (wh_job_ok(job))
        note_metadata(job);

    whorl_ingested result = {.path = entry->path,
                             .line = entry->line,
                             .id = submission->record.id,
                             .stray = job->stray,
                             .notes = job->notes,
                             .note_count = job->note_count,
                             .auto_ppi = entry->options.auto_ppi,
                             .quality = -1};
    whorl_error failure = job->failure;
    if (wh_job_ok(job)) {
        result.outcome = submission->outcome;
        result.print_count = submission->print_count;
        result.ppi_assumed = job->ppi_assumed;
        result.quality = poorest_quality(job);
        result.resolution = job->resolution;
    } else {
        result.outcome = WHORL_OUTCOME_SKIPPED;
        result.error = &failure;
        if (manifest)
            wh_error_prefix(
                &failure, failure.status,
                wh_arena_print(&entry->arena, "%s: line %zu", manifest->path, entry->line));
    }
    if (entry->options.report)
        entry->options.report(entry->options.user, &result);
}

void wh_job_release(wh_job *job)
{
    for (size_t i = 0; i < job->print_count; i++)
        whorl_template_free((whorl_template *)job->prints[i].features);
    free(job->prints);
    whorl_bytes_free(&job->content);
    wh_arena_clear(&job->entry.arena);
    *job = (wh_job){0};
}
