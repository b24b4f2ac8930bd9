/* The routes that enrol people, and say beforehand what that would do. */
#include <math.h>
#include <stdlib.h>

#include "common/json.h"
#include "common/text.h"
#include "server/routes/routes.h"

typedef struct enrolment {
    request *call;
    json_t *results; /* NULL once memory has run out */
    bool stored;
} enrolment;

static json_t *notes_to_json(const whorl_ingested *file)
{
    json_t *notes = json_array();
    for (size_t i = 0; i < file->note_count; i++)
        notes = append_or_free(notes, text_to_json(file->notes[i]));
    const whorl_note note = whorl_resolution_note(&file->resolution);
    return note.text[0] ? append_or_free(notes, json_string(note.text)) : notes;
}

static json_t *outcome_to_json(const whorl_ingested *file)
{
    const whorl_error *cause = file->error;
    return json_pack("{so so ss sI so so so*}", "name", text_to_json(file->path), "id",
                     text_to_json(file->id), "outcome", OUTCOME_NAMES[file->outcome], "prints",
                     (json_int_t)file->print_count, "quality",
                     file->quality >= 0 ? json_integer(file->quality) : json_null(), "notes",
                     notes_to_json(file), "error", cause ? error_to_json(cause) : NULL);
}

static void add_result(void *user, const whorl_ingested *file)
{
    enrolment *run = user;
    run->stored |= !file->error;
    run->results = append_or_free(run->results, outcome_to_json(file));
}

static void hold_worker(void *user, bool needed)
{
    const enrolment *run = user;
    (needed ? request_take_worker : request_release_worker)(run->call);
}

static whorl_status follow_if_taken(request *call, whorl_error *error)
{
    const char *choice = form_text(&call->given, "if_taken");
    if (!choice || strcmp(choice, "refuse") == 0)
        return WHORL_OK;
    call->args.add = strcmp(choice, "add") == 0;
    call->args.replace = strcmp(choice, "replace") == 0;
    if (!call->args.add && !call->args.replace)
        return fail_usage(error, "if_taken takes refuse, replace or add, not '%.64s'", choice);
    return WHORL_OK;
}

static whorl_status follow_fields(request *call, whorl_error *error)
{
    const field *first;
    TRY(request_file(call, "file", &first, error));
    TRY(follow_if_taken(call, error));
    TRY(check_id_flags(&call->args, error));
    return check_run_flags(&call->args, error);
}

/* The caller frees the list. */
static whorl_status list_files(const request *call, whorl_named_bytes **files, size_t *count,
                               whorl_error *error)
{
    const form *given = &call->given;
    *files = calloc(given->count, sizeof **files);
    if (!*files)
        return fail_memory(error);
    *count = 0;
    for (const field *each = given->fields; each < given->fields + given->count; each++)
        if (strcmp(each->name, "file") == 0)
            (*files)[(*count)++] = field_as_file(each);
    return WHORL_OK;
}

static whorl_status store_files(request *call, enrolment *run, whorl_error *error)
{
    split_metadata split;
    whorl_ingest_options options;
    TRY(ingest_options(&call->args, &split, &options, error));
    options.report = add_result;
    options.progress = request_progress(call, "enrolling");
    options.needs_cores = hold_worker;
    options.user = run;

    whorl_named_bytes *files;
    size_t count;
    TRY(list_files(call, &files, &count, error));
    const whorl_status status = whorl_ingest_bytes(call->host->path, files, count, &options, error);
    free(files);
    return status;
}

whorl_status post_enroll(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(follow_fields(call, error));
    if (call->args.replace &&
        !request_permit(call, "replacing erases prints, so it", WHORL_RIGHT_ERASE))
        return WHORL_OK;
    if (call->args.update_meta &&
        !request_permit(call, "updating erases a person's metadata, so it", WHORL_RIGHT_ERASE))
        return WHORL_OK;
    request_release_worker(call);
    /* Enrolling would make a new gallery if this one had been moved away. */
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));

    enrolment run = {.call = call, .results = json_array()};
    whorl_status status = store_files(call, &run, error);
    if (status == WHORL_OK) {
        json_t *latents = run.stored && !call->args.no_search ? request_search_latents(call) : NULL;
        status = reply_json(&call->answer,
                            json_pack("{sO so*}", "results", run.results, "latent_search", latents),
                            error);
    }
    json_decref(run.results);
    return status;
}

static json_t *duplicates_to_json(const whorl_intake *found)
{
    json_t *list = json_array();
    for (size_t i = 0; i < found->duplicate_count; i++) {
        const whorl_known_person *each = &found->duplicates[i];
        json_t *best = each->fingers
                           ? json_pack("{sI sf sf}", "print", (json_int_t)each->print, "score",
                                       round(100 * each->score) / 100, "fpir", each->fpir)
                           : json_null();
        list = append_or_free(list, json_pack("{so so so sb sI so}", "id", text_to_json(each->id),
                                              "full_name", text_to_json(each->name), "born",
                                              text_to_json(each->born), "same_details",
                                              each->same_details, "fingers",
                                              (json_int_t)each->fingers, "best", best));
    }
    return list;
}

static void add_intake(void *user, const whorl_intake *found)
{
    json_t **results = user, *fields = json_object();
    for (size_t i = 0; i < found->field_count; i++)
        fields = merge_or_free(
            fields, json_pack("{so}", found->fields[i].key, text_to_json(found->fields[i].value)));
    json_t *more =
        json_pack("{so so so sb sI so}", "fields", fields, "full_name", text_to_json(found->name),
                  "born", text_to_json(found->born), "id_taken", found->id_taken, "own_fingers",
                  (json_int_t)found->own_fingers, "duplicates", duplicates_to_json(found));
    *results = append_or_free(*results, merge_or_free(outcome_to_json(&found->file), more));
}

whorl_status post_intake(request *call, whorl_error *error)
{
    split_metadata split;
    whorl_intake_options options = {
        .fpir = call->args.fpir, .resident = call->host->resident, .report = add_intake};
    whorl_audit *log;
    whorl_named_bytes *files;
    size_t count;
    TRY(follow_fields(call, error));
    TRY(ingest_options(&call->args, &split, &options.enrolment, error));
    TRY(request_search_log(call, &log, error));
    TRY(list_files(call, &files, &count, error));
    json_t *results = json_array();
    options.user = &results;
    options.enrolment.progress = request_progress(call, "checking");
    whorl_status status = whorl_intake_check(call->gallery, log, files, count, &options, error);
    if (status == WHORL_OK)
        status = reply_json(&call->answer, json_pack("{sO}", "results", results), error);
    json_decref(results);
    free(files);
    return status;
}
