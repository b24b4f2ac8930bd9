/* The routes that change a gallery: enroll and remove. */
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

static void add_result(void *user, const whorl_ingested *file)
{
    enrolment *run = user;
    const whorl_error *cause = file->error;
    run->stored |= !cause;
    run->results = append_or_free(
        run->results,
        json_pack("{so so ss sI so so so*}", "name", text_to_json(file->path), "id",
                  text_to_json(file->id), "outcome", OUTCOME_NAMES[file->outcome], "prints",
                  (json_int_t)file->print_count, "quality",
                  file->quality >= 0 ? json_integer(file->quality) : json_null(), "notes",
                  notes_to_json(file), "error", cause ? error_to_json(cause) : NULL));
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

static whorl_status store_files(request *call, enrolment *run, whorl_error *error)
{
    split_metadata split;
    whorl_ingest_options options;
    TRY(ingest_options(&call->args, &split, &options, error));
    options.report = add_result;
    options.progress = request_progress(call, "enrolling");
    options.needs_cores = hold_worker;
    options.user = run;

    const form *given = &call->given;
    whorl_named_bytes *files = calloc(given->count, sizeof *files);
    if (!files)
        return fail_memory(error);
    size_t count = 0;
    for (const field *each = given->fields; each < given->fields + given->count; each++)
        if (strcmp(each->name, "file") == 0)
            files[count++] = field_as_file(each);
    const whorl_status status = whorl_ingest_bytes(call->host->path, files, count, &options, error);
    free(files);
    return status;
}

whorl_status post_enroll(request *call, whorl_error *error)
{
    const field *first;
    whorl_gallery *gallery;
    TRY(request_file(call, "file", &first, error));
    TRY(follow_if_taken(call, error));
    if (call->args.replace &&
        !request_permit(call, "replacing erases prints, so it", WHORL_RIGHT_ERASE))
        return WHORL_OK;
    if (call->args.update_meta &&
        !request_permit(call, "updating erases a person's metadata, so it", WHORL_RIGHT_ERASE))
        return WHORL_OK;
    TRY(check_run_flags(&call->args, error));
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

whorl_status post_remove(request *call, whorl_error *error)
{
    const char *id;
    whorl_gallery *gallery;
    whorl_removal removal;
    TRY(request_text(call, "id", &id, error));
    request_release_worker(call);
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_gallery_remove(gallery, id, (int64_t)call->args.record, &removal, error));
    cache_clear(&call->host->cached, false);
    return reply_json(&call->answer,
                      json_pack("{sI sI ss}", "records", (json_int_t)removal.records, "prints",
                                (json_int_t)removal.prints, "removed",
                                removal.person ? "person" : "record"),
                      error);
}
