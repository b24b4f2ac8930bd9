#include "server/routes/casework.h"

whorl_status answer_view(request *call, whorl_status status, const whorl_bytes *json)
{
    if (status == WHORL_OK)
        reply_bytes(&call->answer, "application/json", *json);
    return status;
}

whorl_status answer_described(request *call, describer *view, int64_t number, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    return answer_view(call, view(gallery, number, &json, error), &json);
}

whorl_status answer_listed(request *call, lister *list, whorl_error *error)
{
    const form *given = &call->given;
    whorl_case_filter filter = {.text = form_text(given, "text"),
                                .owner = form_text(given, "owner"),
                                .state = form_text(given, "state"),
                                .since = form_text(given, "since"),
                                .until = form_text(given, "until")};
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(request_page_size(call, &filter.limit, error));
    TRY(request_number(call, "after", MAX_STORED_NUMBER, &filter.after, error));
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    return answer_view(call, list(gallery, &filter, &json, error), &json);
}

whorl_status answer_changed(request *call, changer *change, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(change(gallery, call->number, error));
    return reply_json(&call->answer, json_object(), error);
}

whorl_status answer_erased(request *call, changer *erase, whorl_error *error)
{
    TRY(answer_changed(call, erase, error));
    cache_clear(&call->host->cached, false);
    return WHORL_OK;
}

const char *text_or_empty(const request *call, const char *name)
{
    const field *found = form_find(&call->given, name);
    return found ? (const char *)found->content.data : NULL;
}

whorl_status read_json(const request *call, const char *name, json_t **value, whorl_error *error)
{
    const char *text = form_document(&call->given, name);
    json_error_t fault;
    *value = text ? json_loads(text, JSON_REJECT_DUPLICATES, &fault) : NULL;
    return text && !*value
               ? fail_usage(error, "%s is not JSON: line %d: %s", name, fault.line, fault.text)
               : WHORL_OK;
}

whorl_status read_finding(const request *call, whorl_finding *finding, whorl_error *error)
{
    const char *text;
    TRY(request_text(call, "conclusion", &text, error));
    *finding = (whorl_finding){.note = form_text(&call->given, "note"),
                               .authenticated = call->caller.named};
    return read_conclusion(text, &finding->conclusion, error);
}

whorl_extract_options watched_extraction(request *call)
{
    whorl_extract_options options = extract_options(&call->args);
    options.progress = request_progress(call, "extracting");
    return options;
}
