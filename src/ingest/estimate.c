#include "ingest/estimate.h"

#include <math.h>

#include "base/cpu.h"
#include "index/sketch.h"
#include "ingest/job.h"
#include "os/folder.h"
#include "os/parallel.h"
#include "template/encoding.h"

enum {
    LEAST_SAMPLE = 32,
    SAMPLE_PER_THREAD = 4,
    SCATTER = 7919, /* any large prime */
    /* Beside the templates and sketches; measured on galleries of single prints. */
    ROW_BYTES = 500,
    INDEX_ENTRY_BYTES = 60,
};

/* Sums over the sample. */
typedef struct sample {
    double files, wanted, present, prints;
    double file_bytes, kept_bytes, database_bytes, index_bytes;
    double busy_seconds;
} sample;

static void count_job(const wh_job *job, sample *sum)
{
    sum->files++;
    sum->file_bytes += (double)wh_regular_size(job->entry.path);
    sum->present += wh_job_ok(job) && job->submission.stored;
    if (!wh_job_ok(job) || job->print_count == 0)
        return;
    sum->wanted++;
    sum->kept_bytes += job->submission.add.no_images ? 0 : (double)job->content.size;
    for (size_t i = 0; i < job->print_count; i++) {
        const whorl_template *features = job->prints[i].features;
        const size_t encoded = wh_template_encoded_size(features);
        const size_t sketches =
            (size_t)features->minutia_count * wh_sketched_minutia_size(features->embeddings);
        sum->prints++;
        sum->database_bytes += (double)(ROW_BYTES + encoded);
        sum->index_bytes += (double)(INDEX_ENTRY_BYTES + encoded + sketches);
    }
}

typedef struct trial_run {
    whorl_gallery *gallery; /* NULL if there is none yet */
    const wh_entries *entries;
    size_t size;
    sample sum;
} trial_run;

/* One file from each of `size` equal stretches, at a place that varies, so that a list which
 * repeats every ten fingers is not sampled at one finger. */
static size_t pick(size_t stretch, size_t size, size_t total)
{
    const size_t first = stretch * total / size;
    return first + stretch * SCATTER % ((stretch + 1) * total / size - first);
}

/* Whether a file conflicts depends on the files before it, so only its presence is asked about. */
static whorl_status try_file(void *user, size_t stretch, whorl_error *error)
{
    trial_run *run = user;
    const wh_entries *entries = run->entries;
    const size_t number = pick(stretch, run->size, wh_entries_count(entries));
    const double start = wh_steady_seconds();
    wh_job job = {.number = number};
    job.failure.status = wh_entry_at(entries, number, &job.entry, &job.failure);
    wh_job_read(&job);
    wh_submission *submission = &job.submission;
    whorl_status status = WHORL_OK;
    if (run->gallery && wh_job_ok(&job)) {
#pragma omp critical(wh_estimate_gallery)
        status = wh_gallery_predict(run->gallery, &submission, 1, error);
    }
    if (status == WHORL_OK && wh_job_ok(&job) && !submission->stored)
        wh_job_extract(&job, entries->options->extractor);
#pragma omp critical(wh_estimate_sum)
    {
        count_job(&job, &run->sum);
        run->sum.busy_seconds += wh_steady_seconds() - start;
    }
    wh_job_release(&job);
    return status;
}

static double total_bytes(const wh_entries *entries)
{
    double bytes = 0;
    for (size_t i = 0; i < wh_entries_count(entries); i++) {
        wh_entry entry;
        wh_entry_at(entries, i, &entry, NULL);
        bytes += (double)wh_regular_size(entry.path);
        wh_arena_clear(&entry.arena);
    }
    return bytes;
}

static whorl_estimate extrapolate(const wh_entries *entries, const sample *sum, size_t threads)
{
    const size_t total = wh_entries_count(entries);
    const double scale = (double)total / sum->files;
    const bool keeps = sum->kept_bytes > 0 && sum->file_bytes > 0;
    return (whorl_estimate){
        .files = total,
        .sampled = (uint64_t)sum->files,
        .already_there = (uint64_t)llround(scale * sum->present),
        .unusable = (uint64_t)llround(scale * (sum->files - sum->present - sum->wanted)),
        .prints = (uint64_t)llround(scale * sum->prints),
        .source_bytes =
            keeps ? (uint64_t)llround(total_bytes(entries) * sum->kept_bytes / sum->file_bytes) : 0,
        .database_bytes = (uint64_t)(scale * sum->database_bytes),
        .index_bytes = (uint64_t)(scale * sum->index_bytes),
        .seconds = scale * sum->busy_seconds / (double)wh_min_size(threads, total),
    };
}

whorl_status wh_estimate(const char *path, const wh_entries *entries, whorl_estimate *estimate,
                         whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_status status = whorl_gallery_open(path, WHORL_GALLERY_READ, &gallery, error);
    if (status != WHORL_OK && status != WHORL_ERR_NOT_FOUND)
        return status;
    const size_t total = wh_entries_count(entries);
    const size_t threads = (size_t)wh_thread_count(entries->options->threads);
    const size_t size = wh_min_size(total, LEAST_SAMPLE + threads * SAMPLE_PER_THREAD);
    trial_run run = {gallery, entries, size, .sum = {0}};
    status = wh_parallel_for(size, (int)threads, try_file, &run, error);
    whorl_gallery_close(gallery);
    if (status == WHORL_OK && size > 0)
        *estimate = extrapolate(entries, &run.sum, threads);
    return status;
}
