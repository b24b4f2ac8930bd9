/* Adding records whose templates the caller has made. */
#include <stdlib.h>

#include "base/writer.h"
#include "gallery/validate.h"

static whorl_status check_record(const whorl_record *record, whorl_error *error)
{
    WH_TRY(wh_check_id(record->id, error));
    WH_TRY(wh_check_details(record, error));
    if (record->print_count == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the record of '%s' has no prints", record->id);
    if (record->source.size > WH_MAX_SOURCE_SIZE)
        return wh_fail(error, WHORL_ERR_LIMIT, "the source file of '%s' is over %d MB", record->id,
                       WHORL_MAX_FILE_MB);
    for (size_t i = 0; i < record->print_count; i++) {
        if (!record->prints[i].features)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "print %zu of '%s' has no template", i + 1,
                           record->id);
        WH_TRY(wh_check_finger(record->prints[i].position, record->prints[i].impression, error));
        if (record->prints[i].outline.corner_count > WHORL_OUTLINE_CORNERS)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "an outline has at most %d corners",
                           WHORL_OUTLINE_CORNERS);
    }
    return WHORL_OK;
}

static whorl_status write_prints(const whorl_record *record, wh_writer *out, whorl_error *error)
{
    for (size_t i = 0; i < record->print_count; i++) {
        whorl_bytes encoded;
        WH_TRY(whorl_template_encode(record->prints[i].features, &encoded, error));
        wh_write_be(out, (uint32_t)record->prints[i].position, 1);
        wh_write_be(out, (uint32_t)record->prints[i].impression, 1);
        wh_write_bytes(out, encoded.data, encoded.size);
        whorl_bytes_free(&encoded);
    }
    return out->failed ? wh_fail_memory(error) : WHORL_OK;
}

static whorl_status digest_record(const whorl_record *record, wh_digest *digest, whorl_error *error)
{
    if (record->source.data)
        return wh_digest_of(record->source.data, record->source.size, digest, error);
    wh_writer prints = {0};
    whorl_status status = write_prints(record, &prints, error);
    if (status == WHORL_OK)
        status = wh_digest_of(prints.data, prints.size, digest, error);
    wh_writer_discard(&prints);
    return status;
}

static whorl_status prepare(const whorl_record *record, wh_submission *submission,
                            whorl_error *error)
{
    WH_TRY(check_record(record, error));
    submission->record = *record;
    if (record->print_count == 1) {
        submission->position = &record->prints[0].position;
        submission->impression = &record->prints[0].impression;
    }
    return digest_record(record, &submission->digest, error);
}

whorl_status whorl_gallery_add(whorl_gallery *gallery, const whorl_record *records, size_t count,
                               const whorl_add_options *options, whorl_outcome *outcomes,
                               whorl_error *error)
{
    if (count == 0)
        return WHORL_OK;
    wh_submission *submissions = calloc(count, sizeof *submissions);
    wh_submission **queue = calloc(count, sizeof(wh_submission *));
    whorl_status status = submissions && queue ? WHORL_OK : wh_fail_memory(error);
    wh_record_set run = {0};
    for (size_t i = 0; i < count && status == WHORL_OK; i++) {
        queue[i] = &submissions[i];
        queue[i]->add = options ? *options : (whorl_add_options){0};
        queue[i]->run = &run;
        status = prepare(&records[i], queue[i], error);
    }

    const wh_submit_options how = {.all_or_none = !outcomes, .threads = 1};
    size_t done = 0;
    if (status == WHORL_OK)
        status = wh_gallery_submit(gallery, queue, count, &how, &done, error);
    for (size_t i = 0; i < done && outcomes; i++)
        outcomes[i] = submissions[i].outcome;
    wh_writer_discard(&run.bits);
    free(queue);
    free(submissions);
    return status;
}
