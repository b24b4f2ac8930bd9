#include "gallery/submit.h"

#include "gallery/audit/audit.h"
#include "gallery/row_checksum.h"
#include "gallery/slap_outline.h"
#include "gallery/validate.h"
#include "os/parallel.h"

whorl_status wh_fail_refused(const wh_submission *submission, whorl_error *error)
{
    if (submission->changed_key)
        return wh_fail(
            error, WHORL_ERR_CONFLICT,
            "the id '%.100s' has another value for '%.100s'; use --update-meta to change it, "
            "or another id",
            submission->record.id, submission->changed_key);
    return wh_fail(error, WHORL_ERR_CONFLICT, "the id '%s' %s", submission->record.id,
                   submission->refusal);
}

whorl_status wh_gallery_predict(whorl_gallery *gallery, wh_submission *const *submissions,
                                size_t count, whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    for (size_t i = 0; i < count; i++)
        wh_decide_outcome(gallery->database, submissions[i]);
    return wh_database_end(gallery->database, WHORL_OK, error);
}

static int64_t insert_person(wh_database *database, const whorl_record *record)
{
    wh_run(database, "INSERT INTO people (id, collection) VALUES (?, ?)", wh_text(record->id),
           wh_text(record->collection ? record->collection : WHORL_DEFAULT_COLLECTION));
    return wh_last_inserted(database);
}

static void set_metadata(wh_database *database, int64_t person, const whorl_record *record)
{
    for (size_t i = 0; i < record->metadata_count; i++)
        wh_run(database,
               "INSERT INTO metadata VALUES (?1, ?2, ?3)"
               " ON CONFLICT DO UPDATE SET value = ?3 WHERE value != ?3",
               wh_integer(person), wh_text(record->metadata[i].key),
               wh_text(record->metadata[i].value));
}

static whorl_status insert_print(wh_database *database, int64_t record,
                                 const whorl_record_print *print, whorl_error *error)
{
    whorl_bytes encoded;
    WH_TRY(whorl_template_encode(print->features, &encoded, error));
    char outline[WH_SLAP_OUTLINE_TEXT_SIZE];
    const whorl_template_info about = whorl_template_describe(print->features);
    wh_run(database,
           "INSERT INTO prints (record, source_print, position, impression, ppi, origin,"
           " extractor_version, minutiae, outline, template)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           wh_integer(record), wh_integer((int64_t)print->source_print),
           wh_integer(print->position), wh_integer(print->impression), wh_real(about.ppi_x),
           wh_integer(about.origin), wh_integer(about.extractor_version),
           wh_integer((int64_t)about.minutia_count),
           wh_text(wh_slap_outline_format(&print->outline, print->cut, outline)),
           wh_blob(encoded.data, encoded.size));
    whorl_bytes_free(&encoded);
    return WHORL_OK;
}

static whorl_status insert_record(wh_database *database, wh_submission *submission,
                                  wh_existing_rows *existing, whorl_error *error)
{
    const whorl_record *record = &submission->record;
    const whorl_record_source *source = &record->source;
    wh_run(database,
           "INSERT INTO records (person, sha256, source_name, source_size, source_ppi,"
           " source_ppi_y, source_format, source_width, source_height, source_position,"
           " source_impression)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           wh_integer(existing->person), wh_digest_value(&submission->digest),
           wh_text(source->name), source->data ? wh_integer((int64_t)source->size) : wh_null(),
           wh_real_if_set(source->read.ppi), wh_real_if_set(source->read.ppi_y),
           wh_text(source->read.format), wh_integer_if_set(source->read.width),
           wh_integer_if_set(source->read.height), wh_optional(submission->position),
           wh_optional(submission->impression));
    existing->record = wh_last_inserted(database);
    for (size_t i = 0; i < record->print_count; i++)
        WH_TRY(insert_print(database, existing->record, &record->prints[i], error));
    wh_record_set_checksum(database, existing->record);
    submission->print_count = record->print_count;
    return WHORL_OK;
}

static bool keeps_source(const wh_submission *submission)
{
    return submission->record.source.data && !submission->add.no_images &&
           submission->outcome != WHORL_OUTCOME_SKIPPED;
}

static whorl_status join_run(wh_record_set *run, int64_t record, whorl_error *error)
{
    static const uint8_t ZEROS[4096];
    while (run->bits.size <= (size_t)record / 8 && !run->bits.failed)
        wh_write_bytes(&run->bits, ZEROS, sizeof ZEROS);
    if (run->bits.failed)
        return wh_fail_memory(error);
    run->bits.data[record / 8] |= 1 << record % 8;
    return WHORL_OK;
}

/* Keys and values may name the person, so the log has only their counts. */
static whorl_status log_submission(const whorl_gallery *gallery, const wh_submission *submission,
                                   const wh_existing_rows *existing, whorl_error *error)
{
    wh_event event = {.kind = existing->replaces ? "replace" : "enroll",
                      .person = existing->person,
                      .record = existing->record};
    if (existing->replaces || !submission->stored)
        wh_audit_note(gallery, &event);
    if (!submission->added_keys && !submission->changed_keys)
        return WHORL_OK;
    event.kind = "metadata";
    return wh_audit_note_details(
        gallery, event,
        json_pack("{si si}", "added", submission->added_keys, "changed", submission->changed_keys),
        error);
}

static whorl_status store_rows(const whorl_gallery *gallery, wh_submission *submission,
                               wh_existing_rows existing, const wh_submit_options *options,
                               whorl_error *error)
{
    wh_database *database = gallery->database;
    if (submission->outcome == WHORL_OUTCOME_SKIPPED)
        return options->all_or_none ? wh_fail_refused(submission, error) : WHORL_OK;
    const bool changes_person = existing.moves || submission->record.metadata_count;
    const bool gets_checksum =
        !existing.person || (changes_person && wh_person_checksum_ok(database, existing.person));
    if (existing.replaces)
        wh_delete_replaced(database, submission, &existing);
    if (!existing.person)
        existing.person = insert_person(database, &submission->record);
    set_metadata(database, existing.person, &submission->record);
    if (gets_checksum)
        wh_person_set_checksum(database, existing.person);
    if (!existing.record)
        WH_TRY(insert_record(database, submission, &existing, error));
    WH_TRY(log_submission(gallery, submission, &existing, error));
    if (keeps_source(submission))
        wh_run(database, "UPDATE records SET source_kept = 1 WHERE number = ? AND NOT source_kept",
               wh_integer(existing.record));
    return join_run(submission->run, existing.record, error);
}

typedef struct sources {
    const whorl_gallery *gallery;
    wh_submission *const *submissions;
} sources;

static whorl_status store_source(void *user, size_t number, whorl_error *error)
{
    const sources *all = user;
    const wh_submission *submission = all->submissions[number];
    if (!keeps_source(submission))
        return WHORL_OK;
    return wh_source_store(all->gallery, &submission->digest, &submission->record.source, error);
}

static whorl_status store_all(const whorl_gallery *gallery, wh_submission *const *submissions,
                              size_t count, const wh_submit_options *options, size_t *done,
                              whorl_error *error)
{
    for (*done = 0; *done < count; ++*done) {
        wh_submission *submission = submissions[*done];
        const wh_existing_rows existing = wh_decide_outcome(gallery->database, submission);
        if (wh_submission_needs_prints(submission))
            break;
        WH_TRY(store_rows(gallery, submission, existing, options, error));
    }
    /* A failed query may have given up the lock that files are written under. */
    if (!wh_database_healthy(gallery->database))
        return WHORL_ERR_IO;
    /* In parallel, because each file waits for the disk. */
    return wh_parallel_for(*done, options->threads, store_source, &(sources){gallery, submissions},
                           error);
}

/* Notes the files that may be written. False if all of them were noted already. */
static bool note_loose_sources(wh_database *database, wh_submission *const *submissions,
                               size_t count)
{
    bool news = false;
    for (size_t i = 0; i < count; i++) {
        if (!submissions[i]->record.source.data || submissions[i]->add.no_images)
            continue;
        wh_run(database,
               "INSERT OR IGNORE INTO loose_sources SELECT ?1"
               " WHERE NOT EXISTS (SELECT 1 FROM kept_sources WHERE sha256 = ?1)",
               wh_digest_value(&submissions[i]->digest));
        news |= wh_rows_changed(database) > 0;
    }
    return news;
}

/* Begins a write once the notes are on the disk, so that a sweep finds the files of a killed run.
 * Another writer's sweep can take them away between two transactions, hence the loop. */
static whorl_status begin_announced(wh_database *database, wh_submission *const *submissions,
                                    size_t count, whorl_error *error)
{
    for (;;) {
        wh_database_begin_write(database);
        if (!note_loose_sources(database, submissions, count))
            return WHORL_OK;
        WH_TRY(wh_database_end(database, WHORL_OK, error));
    }
}

whorl_status wh_gallery_submit(whorl_gallery *gallery, wh_submission *const *submissions,
                               size_t count, const wh_submit_options *options, size_t *done,
                               whorl_error *error)
{
    *done = 0;
    WH_TRY(begin_announced(gallery->database, submissions, count, error));
    whorl_status status = store_all(gallery, submissions, count, options, done, error);
    status = wh_database_end(gallery->database, status, error);
    if (status == WHORL_OK)
        return wh_gallery_sweep(gallery, error);
    *done = 0;
    wh_gallery_sweep(gallery, NULL);
    return status;
}
