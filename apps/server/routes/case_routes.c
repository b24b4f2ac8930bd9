/* The routes on whole cases: finding and changing them, their reports, archives and links. */
#include "server/routes/casework.h"

#define HTML "text/html; charset=utf-8"

whorl_status get_home(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    return answer_view(call, whorl_waiting_work(gallery, &json, error), &json);
}

whorl_status get_cases(request *call, whorl_error *error)
{
    return answer_listed(call, whorl_case_list, error);
}

whorl_status get_case(request *call, whorl_error *error)
{
    return answer_described(call, whorl_case_describe, call->number, error);
}

static whorl_case_details details_of(const request *call)
{
    return (whorl_case_details){.title = text_or_empty(call, "title"),
                                .note = text_or_empty(call, "note"),
                                .owner = form_text(&call->given, "owner"),
                                .state = form_text(&call->given, "state")};
}

whorl_status post_case(request *call, whorl_error *error)
{
    const whorl_case_details details = details_of(call);
    const char *id;
    whorl_gallery *gallery;
    int64_t number;
    TRY(request_text(call, "case", &id, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_case_add(gallery, id, &details, &number, error));
    return answer_described(call, whorl_case_describe, number, error);
}

/* Whoever hands a case over may no longer be shown it, so the answer is empty. */
whorl_status post_case_details(request *call, whorl_error *error)
{
    const whorl_case_details details = details_of(call);
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_case_update(gallery, call->number, &details, error));
    return reply_json(&call->answer, json_object(), error);
}

whorl_status post_case_removal(request *call, whorl_error *error)
{
    return answer_erased(call, whorl_case_remove, error);
}

whorl_status post_exhibit(request *call, whorl_error *error)
{
    const char *name;
    whorl_gallery *gallery;
    TRY(request_text(call, "name", &name, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_exhibit_save(gallery, call->number, name, text_or_empty(call, "description"), error));
    return get_case(call, error);
}

whorl_status get_laboratory(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    return answer_view(call, whorl_laboratory_describe(gallery, &json, error), &json);
}

whorl_status post_laboratory(request *call, whorl_error *error)
{
    const char *heading = text_or_empty(call, "heading");
    whorl_gallery *gallery;
    if (!heading)
        return fail_usage(error, "the field 'heading' is needed");
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_laboratory_set_heading(gallery, heading, error));
    return get_laboratory(call, error);
}

static whorl_status answer_page(request *call, describer *write, whorl_error *error)
{
    TRY(answer_described(call, write, call->number, error));
    call->answer.type = HTML;
    return WHORL_OK;
}

whorl_status get_draft_report(request *call, whorl_error *error)
{
    return answer_page(call, whorl_case_report_draft, error);
}

whorl_status get_issued_report(request *call, whorl_error *error)
{
    return answer_page(call, whorl_case_report_reprint, error);
}

whorl_status post_case_report(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    int64_t report;
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_case_report_issue(gallery, call->number, &report, error));
    return reply_json(&call->answer, json_pack("{sI}", "report", (json_int_t)report), error);
}

whorl_status get_case_export(request *call, whorl_error *error)
{
    if (call->number == WHORL_NO_CASE)
        return fail(error, WHORL_ERR_NOT_FOUND, "no case 0");
    const whorl_case_export_options options = {.efs = write_options(&call->args),
                                               .extract = watched_extraction(call)};
    whorl_gallery *gallery;
    whorl_bytes archive;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_case_export(gallery, call->number, &options, &archive, error));
    reply_bytes(&call->answer, "application/zip", archive);
    return WHORL_OK;
}

whorl_status post_case_import(request *call, whorl_error *error)
{
    const field *file;
    whorl_gallery *gallery;
    whorl_imported_case done;
    TRY(request_file(call, "file", &file, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(prefix_error(error, whorl_case_import(gallery, &file->content, &done, error),
                     file->file_name));
    return reply_json(&call->answer,
                      json_pack("{sI ss sI sI sI so*}", "number", (json_int_t)done.number, "case",
                                done.id, "marks", (json_int_t)done.marks, "decisions",
                                (json_int_t)done.decisions, "without_print",
                                (json_int_t)done.without_print, "latent_search",
                                call->args.no_search ? NULL : request_search_latents(call)),
                      error);
}

whorl_status get_links(request *call, whorl_error *error)
{
    whorl_link_filter filter = {.fpir = call->args.fpir};
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(request_number(call, "case_number", MAX_STORED_NUMBER, &filter.case_number, error));
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    return answer_view(call, whorl_link_list(gallery, &filter, &json, error), &json);
}

whorl_status post_link_search(request *call, whorl_error *error)
{
    const whorl_run_options options = run_options(&call->args, request_progress(call, "searching"));
    whorl_gallery *gallery;
    uint64_t searched;
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_links_search(gallery, &options, &searched, error));
    return reply_json(&call->answer, json_pack("{sI}", "searched", (json_int_t)searched), error);
}
