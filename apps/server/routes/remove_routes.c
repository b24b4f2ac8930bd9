/* The routes that erase a person, and say beforehand what that would touch. */
#include "common/json.h"
#include "common/text.h"
#include "server/routes/routes.h"

static json_t *removal_to_json(const whorl_removal *removal)
{
    return json_pack("{sI sI ss}", "records", (json_int_t)removal->records, "prints",
                     (json_int_t)removal->prints, "removed", removal->person ? "person" : "record");
}

static void add_mark(void *user, const whorl_touched_mark *mark)
{
    json_t **marks = user;
    *marks = append_or_free(
        *marks, json_pack("{sI so so so sb sI sI sI sI sb}", "mark", (json_int_t)mark->mark, "case",
                          text_to_json(mark->case_id), "exhibit", text_to_json(mark->exhibit),
                          "name", text_to_json(mark->name), "identified", mark->identified,
                          "conclusions", (json_int_t)mark->conclusions, "notes",
                          (json_int_t)mark->notes, "hits", (json_int_t)mark->hits, "comparisons",
                          (json_int_t)mark->comparisons, "in_review", mark->in_review));
}

whorl_status get_remove(request *call, whorl_error *error)
{
    const char *id;
    whorl_gallery *gallery;
    whorl_removal_preview all;
    TRY(request_text(call, "id", &id, error));
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    json_t *marks = json_array();
    whorl_status status = whorl_gallery_preview_removal(gallery, id, (int64_t)call->args.record,
                                                        add_mark, &marks, &all, error);
    if (status == WHORL_OK)
        status = reply_json(
            &call->answer,
            merge_or_free(removal_to_json(&all.removal),
                          json_pack("{sO sI sI sI sI}", "marks", marks, "reports",
                                    (json_int_t)all.reports, "conclusions",
                                    (json_int_t)all.conclusions, "notes", (json_int_t)all.notes,
                                    "hits", (json_int_t)all.hits)),
            error);
    json_decref(marks);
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
    TRY(whorl_gallery_expunge(gallery, id, (int64_t)call->args.record, call->args.reason, &removal,
                              error));
    cache_clear(&call->host->cached, false);
    return reply_json(&call->answer, removal_to_json(&removal), error);
}
