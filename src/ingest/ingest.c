/* Files go in batches: read, ask the gallery which it wants, extract those, store, report. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cpu.h"
#include "gallery/admission.h"
#include "ingest/job.h"

enum {
    FILES_PER_THREAD = 32, /* enough that threads seldom wait for a batch's last file */
    BYTES_PER_THREAD = 64 << 20,
    /* The network takes twice as long over these on the CPU as the card takes to start. */
    FILES_PER_THREAD_FOR_CARD = 8,
};

typedef struct ingestion {
    const char *path;
    whorl_gallery *gallery; /* NULL until there is one */
    char *real_path;        /* of a gallery that was there before */
    const whorl_file_list *files;
    whorl_ingest_options *options;
    whorl_extractor *own_extractor;
    wh_submit_options submit;
    wh_digest *siblings;

    size_t taken; /* files of the list that are in this batch or an earlier one */
    wh_job *jobs;
    wh_submission **queue; /* of the unreported jobs that are alive */
    size_t capacity, count, reported;
    bool cancelled;
} ingestion;

static whorl_status check_options(const whorl_ingest_options *options, whorl_error *error)
{
    if (options->id)
        WH_TRY(wh_check_id(options->id, error));
    WH_TRY(wh_check_finger(options->position ? *options->position : 0,
                           options->impression ? *options->impression : 0, error));
    const whorl_record details = {.collection = options->collection,
                                  .metadata = options->metadata,
                                  .metadata_count = options->metadata_count};
    return wh_check_details(&details, error);
}

/* 0 for a pipe, which can be read only once. */
static size_t regular_size(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) ? (size_t)about.st_size : 0;
}

/* The files given for one person do not conflict with one another, in this run or a repeat. */
static whorl_status find_siblings(ingestion *run, whorl_error *error)
{
    const size_t count = whorl_file_list_count(run->files);
    if (!run->options->id || count < 2)
        return WHORL_OK;
    if (count > WHORL_MAX_FILES_PER_ID)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu files for the one id '%s'; the limit is %d",
                       count, run->options->id, WHORL_MAX_FILES_PER_ID);
    run->submit.siblings = run->siblings = calloc(count, sizeof *run->siblings);
    if (!run->siblings)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        wh_job job = {.file = whorl_file_list_at(run->files, i)};
        if (regular_size(job.file->path) == 0)
            continue;
        wh_job_read(&job, run->options);
        if (wh_job_alive(&job))
            run->siblings[run->submit.sibling_count++] = job.submission.digest;
        wh_job_release(&job);
    }
    return WHORL_OK;
}

/* A gallery may lie in the folder that is enrolled into it. */
static bool is_part_of_gallery(const ingestion *run, const char *path)
{
    char real[PATH_MAX];
    if (!run->real_path || !realpath(path, real))
        return false;
    const size_t length = strlen(run->real_path);
    return strncmp(real, run->real_path, length) == 0 && real[length] == '/';
}

static void read_batch(ingestion *run)
{
    const size_t total = whorl_file_list_count(run->files);
    const size_t budget = (size_t)run->submit.threads * BYTES_PER_THREAD;
    for (size_t bytes = 0; run->taken < total && run->count < run->capacity && bytes < budget;) {
        const whorl_file *file = whorl_file_list_at(run->files, run->taken++);
        if (is_part_of_gallery(run, file->path))
            continue;
        run->jobs[run->count++].file = file;
        bytes += regular_size(file->path);
    }
#pragma omp parallel for schedule(dynamic) num_threads(run->submit.threads)
    for (size_t i = 0; i < run->count; i++)
        wh_job_read(&run->jobs[i], run->options);
}

static void release_batch(ingestion *run)
{
    for (size_t i = 0; i < run->count; i++)
        wh_job_release(&run->jobs[i]);
    run->count = run->reported = 0;
}

static size_t fill_queue(ingestion *run)
{
    size_t length = 0;
    for (size_t i = run->reported; i < run->count; i++)
        if (wh_job_alive(&run->jobs[i]))
            run->queue[length++] = &run->jobs[i].submission;
    return length;
}

static bool needs_prints(const wh_job *job)
{
    return wh_job_alive(job) && wh_submission_needs_prints(&job->submission);
}

static void tell_progress(ingestion *run, size_t done)
{
    if (wh_report(&run->options->progress, done, whorl_file_list_count(run->files), NULL)) {
#pragma omp atomic write
        run->cancelled = true;
    }
}

/* If it cannot be made, extraction does without. */
static void make_extractor_if_it_pays(ingestion *run, size_t wanted)
{
    whorl_ingest_options *options = run->options;
    const bool pays = options->device == WHORL_DEVICE_AUTO &&
                      options->front_end != WHORL_FRONT_END_ADAPTIVE &&
                      wanted >= (size_t)run->submit.threads * FILES_PER_THREAD_FOR_CARD;
    if (!options->extractor && (pays || options->device == WHORL_DEVICE_CUDA) &&
        whorl_extractor_create(&run->own_extractor, NULL) == WHORL_OK)
        options->extractor = run->own_extractor;
}

static void extract_wanted(ingestion *run)
{
    size_t done = run->taken;
    for (size_t i = run->reported; i < run->count; i++)
        done -= needs_prints(&run->jobs[i]);
    tell_progress(run, done);
    make_extractor_if_it_pays(run, run->taken - done);

#pragma omp parallel for schedule(dynamic) num_threads(run->submit.threads)
    for (size_t i = run->reported; i < run->count; i++) {
        bool cancelled;
#pragma omp atomic read
        cancelled = run->cancelled;
        if (cancelled || !needs_prints(&run->jobs[i]))
            continue;
        wh_job_extract(&run->jobs[i], run->options);
#pragma omp critical(wh_ingest_progress)
        tell_progress(run, ++done);
    }
}

/* Reports the first `stored` jobs that are alive, and the failed ones among and next to them. */
static void report_settled(ingestion *run, size_t stored)
{
    for (; run->reported < run->count; run->reported++) {
        wh_job *job = &run->jobs[run->reported];
        if (wh_job_alive(job) && stored-- == 0)
            break;
        wh_job_report(job, run->options);
    }
}

/* Stops short of the batch's end if cancelled, or if a file that was to need no extraction does
 * after all, because an earlier file or another writer has changed its person. */
static whorl_status advance(ingestion *run, whorl_error *error)
{
    if (run->gallery)
        WH_TRY(wh_gallery_foresee(run->gallery, run->queue, fill_queue(run), &run->submit, error));
    extract_wanted(run);

    const size_t length = fill_queue(run);
    size_t stored = 0;
    whorl_status status = WHORL_OK;
    if (length > 0 && !wh_submission_needs_prints(run->queue[0])) {
        if (!run->gallery)
            WH_TRY(whorl_gallery_open(run->path, WHORL_GALLERY_CREATE, &run->gallery, error));
        status = wh_gallery_submit(run->gallery, run->queue, length, &run->submit, &stored, error);
    }
    report_settled(run, stored);
    WH_TRY(status);
    return run->cancelled ? wh_fail(error, WHORL_ERR_CANCELLED, "cancelled") : WHORL_OK;
}

static whorl_status enrol_all(ingestion *run, whorl_error *error)
{
    const whorl_status opened =
        whorl_gallery_open(run->path, WHORL_GALLERY_WRITE, &run->gallery, error);
    if (opened == WHORL_OK)
        run->real_path = realpath(run->path, NULL);
    else if (opened != WHORL_ERR_NOT_FOUND)
        return opened;
    WH_TRY(find_siblings(run, error));

    while (run->taken < whorl_file_list_count(run->files)) {
        read_batch(run);
        while (run->reported < run->count)
            WH_TRY(advance(run, error));
        release_batch(run);
    }
    return WHORL_OK;
}

whorl_status whorl_ingest(const char *path, const whorl_file_list *files,
                          const whorl_ingest_options *options, whorl_error *error)
{
    whorl_ingest_options settings = options ? *options : (whorl_ingest_options){0};
    options = &settings;
    WH_TRY(check_options(options, error));

    const int threads = wh_thread_count(options->threads);
    ingestion run = {
        .path = path,
        .files = files,
        .options = &settings,
        .submit = {.add = options->add, .threads = threads},
        .capacity = (size_t)threads * FILES_PER_THREAD,
    };
    run.jobs = calloc(run.capacity, sizeof *run.jobs);
    run.queue = calloc(run.capacity, sizeof(wh_submission *));
    const whorl_status status =
        run.jobs && run.queue ? enrol_all(&run, error) : wh_fail_memory(error);

    release_batch(&run);
    whorl_extractor_free(run.own_extractor);
    free(run.queue);
    free(run.jobs);
    free(run.siblings);
    free(run.real_path);
    whorl_gallery_close(run.gallery);
    return status;
}
