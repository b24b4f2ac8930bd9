#include "ingest/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "enhance/extractor_run.h"
#include "extract/card/split.h"
#include "extract/ppi_rule.h"
#include "formats/input.h"
#include "gallery/validate.h"
#include "ingest/sequence.h"
#include "os/folder.h"
#include "template/position.h"
#include "whorl/extract.h"

static const double FINGERS_DIFFER = 0.3; /* in the spacing of their ridges, as a fraction */

enum {
    PLACE_SIZE = 96
};

/* Names and extensions of what people keep beside their prints. */
static const char *const DOCUMENTS[] = {"README", "LICENSE", ".txt", ".md",  ".csv",  ".tsv",
                                        ".log",   ".xlsx",   ".xls", ".ods", ".docx", ".html"};

static bool is_named_as_document(const char *name)
{
    const char *dot = strrchr(name, '.');
    return wh_listed_caseless(dot ? dot : name, DOCUMENTS, WH_COUNT(DOCUMENTS));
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
    if (wh_choose_ppi(whorl_input_print(input, 0), true, NULL, &job->resolution, NULL) == WHORL_OK)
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

/* One print of the file, while it is worked on. */
typedef struct file_print {
    wh_job *job;
    const whorl_extract_options *how;
    whorl_print print;
    const whorl_source_place *source;
    const whorl_resolution *resolution;
    char place[PLACE_SIZE]; /* starts a note about it; empty if the file has no other */
} file_print;

static whorl_status keep(file_print *one, whorl_print print, const whorl_slap_finger *finger,
                         whorl_error *error)
{
    wh_job *job = one->job;
    whorl_record_print *prints = realloc(job->prints, (job->print_count + 1) * sizeof *prints);
    if (!prints)
        return wh_fail_memory(error);
    job->prints = prints;
    print.region = whorl_outline_region(&finger->outline);
    whorl_template *features;
    WH_TRY(whorl_extract_print(&print, one->how, &features, error));
    prints[job->print_count++] = (whorl_record_print){
        .features = features,
        /* A search by finger must find the plain impression as well as the rolled one. */
        .position = wh_finger_of(finger->position),
        .impression = print.impression,
        .source_print = one->source->print,
        .outline = one->source->cut.is_cut ? one->source->outline : finger->outline,
        .cut = one->source->cut,
    };
    return WHORL_OK;
}

static whorl_print image_alone(whorl_print print)
{
    if (print.image) {
        print.minutiae = NULL;
        print.minutia_count = 0;
        print.region = (whorl_region){0};
    }
    return print;
}

/* Minutiae marked on a known print often cover only the area of one comparison. */
static whorl_status keep_whole(file_print *one, whorl_error *error)
{
    const whorl_print *print = &one->print;
    const whorl_slap_finger whole = {.position = print->position};
    const bool marked = print->image && print->minutia_count && !print->automatic;
    const whorl_status status = keep(one, image_alone(*print), &whole, error);
    if (marked && status == WHORL_OK)
        wh_job_note(one->job, "%senrolled from its image, not from its %zu marked minutiae",
                    one->place, print->minutia_count);
    if (!marked || status != WHORL_ERR_POOR)
        return status;
    WH_TRY(keep(one, *print, &whole, error));
    wh_job_note(one->job, "%senrolled from its marked minutiae, as its image is too poor",
                one->place);
    return WHORL_OK;
}

static whorl_status keep_fingers(file_print *one, whorl_error *error)
{
    const whorl_print print = image_alone(one->print);
    whorl_slap slap;
    WH_TRY(whorl_split_slap(&print, &slap, error));
    if (slap.doubt)
        wh_job_note(one->job, "%s%s; the %zu found are stored with unknown position", one->place,
                    slap.doubt, slap.count);
    const size_t before = one->job->print_count;
    for (size_t i = 0; i < slap.count; i++) {
        const whorl_status status = keep(one, print, &slap.fingers[i], error);
        if (status == WHORL_ERR_POOR)
            wh_job_note(one->job, "%sthe slap's finger at position %d is passed over: %s",
                        one->place, slap.fingers[i].position, error->message);
        else if (status != WHORL_OK)
            return status;
    }
    return one->job->print_count > before ? WHORL_OK : WHORL_ERR_POOR;
}

static int notability(const whorl_resolution *found)
{
    return (found->spacing != WHORL_SPACING_UNMEASURED) +
           (found->spacing == WHORL_SPACING_CONTRADICTS) + (found->origin == WHORL_PPI_ASSUMED);
}

/* For the steps before extraction, whose results are the same on every device. */
static whorl_enhance_options means_of(const whorl_extract_options *how)
{
    return (whorl_enhance_options){
        .threads = how->threads, .device = how->device, .extractor = how->extractor};
}

/* A record is read at one resolution, so its file's gives way only if no print bears it out.
 * `found` gets each print's own finding. */
static whorl_status settle_resolution(wh_job *job, whorl_input *input,
                                      const whorl_extract_options *how, whorl_resolution *found,
                                      whorl_error *error)
{
    const size_t count = whorl_input_count(input);
    const whorl_enhance_options means = means_of(how);
    const whorl_resolution *better = NULL;
    bool borne_out = false;
    for (size_t i = 0; i < count; i++) {
        const whorl_print print = image_alone(*whorl_input_print(input, i));
        WH_TRY(wh_choose_ppi(&print, false, &means, &found[i], error));
        borne_out |= found[i].spacing == WHORL_SPACING_AGREES;
        if (!wh_is_overruled(&found[i]) && notability(&found[i]) > notability(&job->resolution))
            job->resolution = found[i];
        if (!better && wh_is_overruled(&found[i]) &&
            wh_check_ppi_storable(&found[i], NULL) == WHORL_OK)
            better = &found[i];
    }
    if (!better || borne_out)
        return WHORL_OK;
    job->resolution = *better;
    wh_job_keep_resolution(job);
    for (size_t i = 0; i < count; i++) {
        WH_TRY(whorl_input_set_ppi(input, i, job->resolution.used_ppi, error));
        /* Fingers differ, so one whose own estimate is near goes with the rest. */
        const bool near = fabs(found[i].used_ppi / job->resolution.used_ppi - 1) < FINGERS_DIFFER;
        if (near || found[i].spacing != WHORL_SPACING_CONTRADICTS)
            found[i] = (whorl_resolution){0};
        else
            found[i].stated_ppi = job->resolution.used_ppi;
    }
    return WHORL_OK;
}

static whorl_status check_scale(const whorl_resolution *found, whorl_error *error)
{
    WH_TRY(wh_check_ppi_storable(found, error));
    if (wh_is_overruled(found))
        return wh_fail(error, WHORL_ERR_POOR,
                       "its ridges suggest %g ppi, unlike those of the file's other prints",
                       found->used_ppi);
    return WHORL_OK;
}

static whorl_status enrol_print(file_print *one, whorl_error *error)
{
    wh_job *job = one->job;
    const whorl_ingest_options *options = &job->entry.options;
    whorl_print *print = &one->print;
    if (print->latent && !options->impression)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "it is a latent, not a known print; search with it, or give an impression "
                       "type to enrol it all the same");
    WH_TRY(whorl_print_check_reading(print, error));
    if (options->position && !one->source->cut.is_cut)
        print->position = *options->position;
    print->impression = options->impression ? *options->impression : print->impression;
    WH_TRY(wh_check_finger(print->position, print->impression, error));
    WH_TRY(check_scale(one->resolution, error));
    const bool splits = print->image && whorl_is_slap(print->position);
    WH_TRY(splits ? keep_fingers(one, error) : keep_whole(one, error));
    job->ppi_assumed |= print->ppi_assumed;
    return WHORL_OK;
}

/* Any other failure is the machine's, and a second run may store the whole card. */
static bool is_fault_of_print(whorl_status status)
{
    return status == WHORL_ERR_POOR || status == WHORL_ERR_ARGUMENT || status == WHORL_ERR_LIMIT;
}

static whorl_status enrol_prints(wh_job *job, const whorl_input *input,
                                 const whorl_source_place *places, const whorl_resolution *found,
                                 const whorl_extract_options *how, whorl_error *error)
{
    for (size_t i = 0; i < whorl_input_note_count(input); i++)
        wh_job_note(job, "%s", whorl_input_note(input, i));
    const size_t count = whorl_input_count(input);
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < count; i++) {
        file_print one = {job, how, *whorl_input_print(input, i), &places[i], &found[i], ""};
        if (count > 1 && one.print.position)
            snprintf(one.place, sizeof one.place, "print %zu of %zu (position %d): ", i + 1, count,
                     one.print.position);
        else if (count > 1)
            snprintf(one.place, sizeof one.place, "print %zu of %zu: ", i + 1, count);
        status = enrol_print(&one, error);
        if (status != WHORL_OK && (count == 1 || !is_fault_of_print(status)))
            return status;
        if (status != WHORL_OK)
            wh_job_note(job, "%spassed over: %s", one.place, error->message);
    }
    if (job->print_count == 0)
        return wh_fail(error, status, "none of its %zu prints can be enrolled", count);
    WH_TRY(wh_check_sequence(job, error));
    job->submission.record.prints = job->prints;
    job->submission.record.print_count = job->print_count;
    return WHORL_OK;
}

static whorl_status enrol_file(wh_job *job, whorl_input *input, const whorl_extract_options *how,
                               whorl_error *error)
{
    whorl_source_place *places;
    whorl_status status = wh_split_sheets(input, job->entry.options.position, &places, error);
    whorl_resolution *found = calloc(whorl_input_count(input), sizeof *found);
    if (status == WHORL_OK && !found)
        status = wh_fail_memory(error);
    if (status == WHORL_OK && !job->entry.options.auto_ppi)
        status = settle_resolution(job, input, how, found, error);
    if (status == WHORL_OK)
        status = enrol_prints(job, input, places, found, how, error);
    free(places);
    free(found);
    return status;
}

void wh_job_extract(wh_job *job, whorl_extractor *extractor)
{
    const whorl_extract_options how = {.threads = 1,
                                       .front_end = job->entry.options.front_end,
                                       .device = job->entry.options.device,
                                       .extractor = extractor};
    const whorl_record_source *source = &job->submission.record.source;
    whorl_error *error = &job->failure;
    whorl_read_options reading = source->read;
    reading.extracted_whole = true;
    whorl_input *input;
    const whorl_enhance_options means = means_of(&how);
    whorl_status status =
        wh_read_with_gpu(wh_extractor_runner(&means), (wh_span){source->data, source->size},
                         &reading, &input, error);
    if (status == WHORL_OK)
        status = enrol_file(job, input, &how, error);
    whorl_input_free(input);
    error->status = wh_error_prefix(error, status, job->entry.path);
}
