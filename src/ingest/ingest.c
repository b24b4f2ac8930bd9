/* Files go in batches: read, ask the gallery which it wants, extract those, store, report.
 * One batch is stored while the next is extracted. */
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "gallery/validate.h"
#include "ingest/cell_values.h"
#include "ingest/estimate.h"
#include "ingest/remote_tasks.h"
#include "ingest/retry.h"
#include "os/folder.h"
#include "os/thread.h"
#include "whorl/audit.h"

enum {
    FILES_PER_THREAD = 32, /* enough that threads seldom wait for a batch's last file */
    BYTES_PER_THREAD = 64 << 20,
    MAX_DELEGATED_THREADS = 128, /* a batch lies in this process's memory */
    /* The network takes twice as long over these on the CPU as the GPU takes to start. */
    FILES_PER_THREAD_FOR_GPU = 8,
};

typedef struct batch {
    wh_job *jobs;
    wh_submission **queue; /* of the unreported jobs that have not failed */
    size_t count, reported;
} batch;

typedef struct ingestion {
    const char *path;
    whorl_gallery *gallery;       /* NULL until there is one */
    char real_path[WH_PATH_SIZE]; /* of a gallery that was there before, or empty */
    wh_entries entries;
    whorl_ingest_options *options;
    whorl_extractor *own_extractor;
    wh_submit_options submit;
    wh_record_set stored;
    wh_id_groups groups;
    wh_retry retry;

    size_t taken;    /* entries that have gone into a batch */
    size_t told;     /* how many are done, as the progress last heard */
    size_t capacity; /* of a batch */
    batch earlier, later;
    bool cancelled;
} ingestion;

/* A batch on its way into the gallery, which meanwhile no other thread uses. */
typedef struct storing {
    ingestion *run;
    batch *files;
    size_t stored;
    whorl_error failure;
} storing;

static whorl_status check_options(const whorl_ingest_options *options, whorl_error *error)
{
    if (options->id)
        WH_TRY(wh_check_id(options->id, error));
    if (options->id && options->id_field)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "give an id or a field to take it from, not both");
    if (options->id_field && !wh_is_field_tag(options->id_field))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "an id comes from name, path or a field such as 2.018, not '%s'",
                       options->id_field);
    WH_TRY(wh_check_finger(options->position ? *options->position : 0,
                           options->impression ? *options->impression : 0, error));
    const whorl_record details = {.collection = options->collection,
                                  .metadata = options->metadata,
                                  .metadata_count = options->metadata_count};
    return wh_check_details(&details, error);
}

/* A gallery may lie in the folder that is enrolled into it. */
static bool is_part_of_gallery(const ingestion *run, const char *path)
{
    char real[WH_PATH_SIZE];
    if (!run->real_path[0] || !wh_path_resolve(path, real))
        return false;
    const size_t length = strlen(run->real_path);
    return strncmp(real, run->real_path, length) == 0 && real[length] == '/';
}

static whorl_status open_job(ingestion *run, wh_job *job, whorl_error *error)
{
    WH_TRY(wh_entry_at(&run->entries, job->number, &job->entry, error));
    job->submission.run = &run->stored;
    wh_id_group *group = wh_id_group_of(&run->groups, job->number);
    if (!group)
        return WHORL_OK;
    WH_TRY(wh_id_group_digest(&run->groups, group, &run->entries, error));
    job->submission.siblings = group->digests;
    job->submission.sibling_count = group->digest_count;
    const char *key = wh_id_group_align_metadata(group, &job->entry);
    if (key)
        wh_job_note(job, "a later row of this id gives another '%s', which is the one kept", key);
    return WHORL_OK;
}

static void tell_need(const ingestion *run, bool cores)
{
    if (run->options->needs_cores)
        run->options->needs_cores(run->options->user, cores);
}

static void read_batch(ingestion *run, batch *files)
{
    tell_need(run, true);
    const size_t total = wh_entries_count(&run->entries);
    const size_t budget = run->capacity / FILES_PER_THREAD * BYTES_PER_THREAD;
    for (size_t bytes = 0; run->taken < total && files->count < run->capacity && bytes < budget;) {
        wh_job *job = &files->jobs[files->count];
        job->number = run->taken++;
        job->failure.status = open_job(run, job, &job->failure);
        if (job->entry.in_folder && is_part_of_gallery(run, job->entry.path)) {
            wh_job_release(job);
            continue;
        }
        files->count++;
        bytes += wh_entry_size(&job->entry);
    }
#pragma omp parallel for schedule(dynamic) num_threads(run->submit.threads)
    for (size_t i = 0; i < files->count; i++)
        wh_job_read(&files->jobs[i]);
}

static void release_batch(batch *files)
{
    for (size_t i = 0; i < files->count; i++)
        wh_job_release(&files->jobs[i]);
    files->count = files->reported = 0;
}

static size_t fill_queue(batch *files)
{
    size_t length = 0;
    for (size_t i = files->reported; i < files->count; i++)
        if (wh_job_ok(&files->jobs[i]))
            files->queue[length++] = &files->jobs[i].submission;
    return length;
}

static void cancel(ingestion *run)
{
#pragma omp atomic write
    run->cancelled = true;
}

static bool is_cancelled(const ingestion *run)
{
    bool cancelled;
#pragma omp atomic read
    cancelled = run->cancelled;
    return cancelled;
}

static void tell_progress(ingestion *run, size_t done)
{
    run->told = done > run->told ? done : run->told;
    if (wh_progress(&run->options->progress, run->told, wh_entries_count(&run->entries), NULL))
        cancel(run);
}

/* Gives the options an extractor if they lack one and it will pay for so many files, and returns it
 * for the caller to free. If it cannot be made, extraction does without. */
static whorl_extractor *supply_extractor(whorl_ingest_options *options, size_t files)
{
    const bool pays = options->device == WHORL_DEVICE_AUTO &&
                      options->front_end != WHORL_FRONT_END_ADAPTIVE &&
                      files >= (size_t)wh_thread_count(options->threads) * FILES_PER_THREAD_FOR_GPU;
    if (options->extractor || !(pays || options->device == WHORL_DEVICE_CUDA))
        return NULL;
    whorl_extractor_create(&options->extractor, NULL);
    return options->extractor;
}

static whorl_status extract_wanted(ingestion *run, batch *files, whorl_error *error)
{
    tell_need(run, true);
    size_t done = run->taken;
    for (size_t i = files->reported; i < files->count; i++)
        done -= wh_job_needs_prints(&files->jobs[i]);
    tell_progress(run, done);
    if (run->options->delegate.run && !is_cancelled(run))
        return wh_extract_remotely(&run->options->delegate, files->jobs + files->reported,
                                   files->count - files->reported, error);
    if (!run->own_extractor)
        run->own_extractor = supply_extractor(run->options, run->taken - done);

#pragma omp parallel for schedule(dynamic) num_threads(run->submit.threads)
    for (size_t i = files->reported; i < files->count; i++) {
        if (is_cancelled(run) || !wh_job_needs_prints(&files->jobs[i]))
            continue;
        wh_job_extract(&files->jobs[i], run->options->extractor);
#pragma omp critical(wh_ingest_progress)
        tell_progress(run, ++done);
    }
    return WHORL_OK;
}

/* Reports the first `stored` jobs that have not failed, and the failed ones among and next to them.
 */
static void report_settled(ingestion *run, batch *files, size_t stored)
{
    for (; files->reported < files->count; files->reported++) {
        wh_job *job = &files->jobs[files->reported];
        if (wh_job_ok(job) && stored-- == 0)
            break;
        wh_job_report(job, run->entries.manifest);
        wh_id_group *group = wh_id_group_of(&run->groups, job->number);
        if (group && wh_job_ok(job))
            group->stored = true;
        if (run->options->skipped && !wh_job_ok(job) && !job->stray)
            wh_retry_note(&run->retry, job->number, job->submission.repeats_id,
                          job->failure.message);
    }
}

static whorl_status predict(const ingestion *run, batch *files, whorl_error *error)
{
    const size_t length = fill_queue(files);
    return run->gallery && length ? wh_gallery_predict(run->gallery, files->queue, length, error)
                                  : WHORL_OK;
}

/* Stops short of the batch's end if cancelled, or if a file that was to need no extraction does
 * after all, because an earlier file or another writer has changed its person. */
static whorl_status store(storing *work, whorl_error *error)
{
    ingestion *run = work->run;
    wh_submission **queue = work->files->queue;
    const size_t length = fill_queue(work->files);
    if (length == 0 || wh_submission_needs_prints(queue[0]))
        return WHORL_OK;
    if (!run->gallery)
        WH_TRY(whorl_gallery_open(run->path, WHORL_GALLERY_CREATE, &run->gallery, error));
    WH_TRY(whorl_gallery_set_actor(run->gallery, run->options->actor, error));
    return wh_gallery_submit(run->gallery, queue, length, &run->submit, &work->stored, error);
}

static void *store_or_cancel(void *argument)
{
    storing *work = argument;
    work->failure.status = store(work, &work->failure);
    if (work->failure.status != WHORL_OK)
        cancel(work->run);
    return NULL;
}

/* Stores one batch and extracts the other, of which either may be empty. A gallery that is slow to
 * write then costs no time, as long as the extraction is slower. */
static whorl_status store_and_extract(ingestion *run, batch *stored, batch *extracted,
                                      whorl_error *error)
{
    const whorl_status predicted = predict(run, extracted, error);
    const bool extracts = predicted == WHORL_OK && extracted->reported < extracted->count;
    storing work = {.run = run, .files = stored};
    wh_thread thread;
    const bool overlaps =
        extracts && stored->count && wh_thread_start(&thread, store_or_cancel, &work);
    if (!overlaps) {
        tell_need(run, false);
        store_or_cancel(&work);
    }
    const whorl_status status = extracts ? extract_wanted(run, extracted, error) : predicted;
    tell_need(run, false);
    if (overlaps)
        wh_thread_join(thread);
    report_settled(run, stored, work.stored);
    WH_TRY(wh_error_propagate(&work.failure, error));
    return status;
}

static whorl_status advance(ingestion *run, whorl_error *error)
{
    batch none = {0};
    if (!run->cancelled)
        read_batch(run, &run->later);
    WH_TRY(store_and_extract(run, &run->earlier, &run->later, error));
    while (run->earlier.reported < run->earlier.count) {
        if (run->cancelled)
            return wh_fail(error, WHORL_ERR_CANCELLED, "cancelled");
        WH_TRY(store_and_extract(run, &none, &run->earlier, error));
        WH_TRY(store_and_extract(run, &run->earlier, &none, error));
    }
    release_batch(&run->earlier);
    const batch spare = run->earlier;
    run->earlier = run->later;
    run->later = spare;
    return WHORL_OK;
}

static whorl_status enrol_all(ingestion *run, whorl_error *error)
{
    tell_need(run, false);
    const whorl_status opened =
        whorl_gallery_open(run->path, WHORL_GALLERY_WRITE, &run->gallery, error);
    if (opened != WHORL_OK && opened != WHORL_ERR_NOT_FOUND)
        return opened;
    if (run->gallery && !wh_path_resolve(run->path, run->real_path))
        run->real_path[0] = '\0';
    if (run->gallery) /* what a killed run left, before its files are stored again */
        WH_TRY(wh_gallery_sweep(run->gallery, error));
    WH_TRY(wh_id_groups_find(&run->entries, &run->groups, error));

    while (run->earlier.count || (!run->cancelled && run->taken < wh_entries_count(&run->entries)))
        WH_TRY(advance(run, error));
    return run->cancelled ? wh_fail(error, WHORL_ERR_CANCELLED, "cancelled") : WHORL_OK;
}

/* What was skipped is listed even if the run ends early. */
static whorl_status enrol_and_list(ingestion *run, whorl_error *error)
{
    if (!run->options->skipped)
        return enrol_all(run, error);
    WH_TRY(wh_retry_begin(&run->entries, error));
    const whorl_status status = enrol_all(run, error);
    const whorl_status listed =
        wh_retry_write(&run->retry, &run->entries, &run->groups, status == WHORL_OK ? error : NULL);
    return status == WHORL_OK ? listed : status;
}

static whorl_status ingest(const char *path, wh_entries entries, whorl_error *error)
{
    whorl_ingest_options options = entries.options ? *entries.options : (whorl_ingest_options){0};
    entries.options = &options;
    WH_TRY(check_options(&options, error));
    if (!entries.manifest && options.id && wh_entries_count(&entries) > WHORL_MAX_FILES_PER_ID)
        return wh_fail_too_many_files(options.id, wh_entries_count(&entries), error);

    const int threads = wh_thread_count(options.threads);
    ingestion run = {
        .path = path,
        .entries = entries,
        .options = &options,
        .submit = {.threads = threads},
        .capacity =
            (size_t)wh_max(threads, wh_min(options.delegate.threads, MAX_DELEGATED_THREADS)) *
            FILES_PER_THREAD,
    };
    wh_job *jobs = calloc(2 * run.capacity, sizeof *jobs);
    wh_submission **queue = calloc(2 * run.capacity, sizeof(wh_submission *));
    whorl_status status = jobs && queue ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK) {
        run.earlier = (batch){.jobs = jobs, .queue = queue};
        run.later = (batch){.jobs = jobs + run.capacity, .queue = queue + run.capacity};
        status = enrol_and_list(&run, error);
    }

    release_batch(&run.earlier);
    release_batch(&run.later);
    whorl_extractor_free(run.own_extractor);
    free(queue);
    free(jobs);
    wh_writer_discard(&run.stored.bits);
    wh_id_groups_free(&run.groups);
    wh_writer_discard(&run.retry.skipped);
    whorl_gallery_close(run.gallery);
    return status;
}

whorl_status whorl_ingest(const char *path, const whorl_file_list *files,
                          const whorl_ingest_options *options, whorl_error *error)
{
    return ingest(path, (wh_entries){.files = files, .options = options}, error);
}

whorl_status whorl_ingest_manifest(const char *path, const whorl_manifest *manifest,
                                   const whorl_ingest_options *options, whorl_error *error)
{
    return ingest(path, (wh_entries){.manifest = manifest, .options = options}, error);
}

whorl_status whorl_ingest_bytes(const char *path, const whorl_named_bytes *files, size_t count,
                                const whorl_ingest_options *options, whorl_error *error)
{
    if (!files || (options && options->skipped))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "files in memory must be given, and cannot be listed to retry");
    return ingest(path, (wh_entries){.held = files, .held_count = count, .options = options},
                  error);
}

whorl_status whorl_ingest_estimate(const char *path, const whorl_file_list *files,
                                   const whorl_manifest *manifest,
                                   const whorl_ingest_options *options, whorl_estimate *estimate,
                                   whorl_error *error)
{
    *estimate = (whorl_estimate){0};
    if (!files && !manifest)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "an estimate needs files or a manifest");
    whorl_ingest_options chosen = options ? *options : (whorl_ingest_options){0};
    WH_TRY(check_options(&chosen, error));
    const wh_entries entries = {
        .files = files, .manifest = files ? NULL : manifest, .options = &chosen};
    whorl_extractor *own_extractor = supply_extractor(&chosen, wh_entries_count(&entries));
    const whorl_status status = wh_estimate(path, &entries, estimate, error);
    whorl_extractor_free(own_extractor);
    return status;
}
