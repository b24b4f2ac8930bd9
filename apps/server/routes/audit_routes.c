/* The routes that read the audit log. */
#include "common/json.h"
#include "common/log_listing.h"
#include "common/text.h"
#include "server/routes/routes.h"

typedef struct entry_page {
    json_t *entries; /* NULL once memory has run out */
    size_t limit;
    int64_t last, next;
} entry_page;

static json_t *number_or_null(int64_t number)
{
    return number ? json_integer(number) : json_null();
}

static json_t *candidates_to_json(const whorl_audit_entry *entry)
{
    json_t *list = json_array();
    for (size_t i = 0; i < entry->candidate_count; i++) {
        const whorl_audit_candidate *each = &entry->candidates[i];
        list = append_or_free(list, json_pack("{sI so so sf}", "person", (json_int_t)each->person,
                                              "id", text_to_json(each->id), "print",
                                              number_or_null(each->print), "score", each->score));
    }
    return list;
}

static bool add_entry(void *user, const whorl_audit_entry *entry)
{
    entry_page *page = user;
    if (json_array_size(page->entries) == page->limit) {
        page->next = page->last;
        return false;
    }
    page->last = entry->number;
    json_t *details = json_loads(entry->details, 0, NULL);
    page->entries = append_or_free(
        page->entries,
        json_pack("{sI so so so so so so so so so? so ss}", "entry", (json_int_t)entry->number,
                  "time", text_to_json(entry->time), "actor", text_to_json(entry->actor), "kind",
                  text_to_json(entry->kind), "person", number_or_null(entry->person), "id",
                  text_to_json(entry->id), "record", number_or_null(entry->record), "latent",
                  number_or_null(entry->latent), "probe",
                  text_to_json(*entry->probe ? entry->probe : NULL), "details", details,
                  "candidates", candidates_to_json(entry), "hash", entry->hash.hex));
    return page->entries != NULL;
}

whorl_status get_audit(request *call, whorl_error *error)
{
    entry_page page = {0};
    int64_t before = 0;
    whorl_audit *log;
    log_times times;
    whorl_audit_listing listing;
    TRY(log_listing(&call->args, &times, &listing, error));
    TRY(request_page_size(call, &page.limit, error));
    TRY(request_number(call, "before", MAX_STORED_NUMBER, &before, error));
    TRY(request_log(call, &log, error));
    page.entries = json_array();
    listing.actor = form_text(&call->given, "actor");
    listing.visit = add_entry;
    listing.user = &page;
    whorl_status status = whorl_audit_read_back(log, &listing, before, error);
    if (status == WHORL_OK)
        status = reply_json(
            &call->answer,
            json_pack("{sO so}", "entries", page.entries, "next", number_or_null(page.next)),
            error);
    json_decref(page.entries);
    return status;
}

/* A broken chain is the answer, and no failure of the request. */
whorl_status post_audit_verify(request *call, whorl_error *error)
{
    whorl_audit *log;
    log_times times;
    whorl_audit_listing listing;
    TRY(log_listing(&call->args, &times, &listing, error));
    whorl_audit_summary summary;
    TRY(request_log(call, &log, error));
    listing.progress = request_progress(call, "verifying");
    const whorl_status status = whorl_audit_read(log, &listing, &summary, error);
    if (status != WHORL_ERR_DAMAGED)
        TRY(status);
    return reply_json(&call->answer,
                      json_pack("{sb sI ss so so}", "whole", status == WHORL_OK, "entries",
                                (json_int_t)summary.entries, "head", summary.head.hex, "first_bad",
                                number_or_null(summary.first_bad), "fault",
                                text_to_json(status == WHORL_OK ? NULL : error->message)),
                      error);
}
