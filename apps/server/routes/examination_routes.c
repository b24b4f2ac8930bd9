/* The routes by which an examiner analyses, searches, compares, concludes and reviews. */
#include "common/json.h"
#include "server/routes/casework.h"

whorl_status get_marks(request *call, whorl_error *error)
{
    return answer_listed(call, whorl_mark_list, error);
}

whorl_status get_mark(request *call, whorl_error *error)
{
    return answer_described(call, whorl_mark_describe, call->number, error);
}

whorl_status get_mark_features(request *call, whorl_error *error)
{
    const whorl_extract_options how = watched_extraction(call);
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    return answer_view(call, whorl_mark_features(gallery, call->number, &how, &json, error), &json);
}

static whorl_status read_version(const request *call, int64_t *version, whorl_error *error)
{
    const char *text;
    *version = 0;
    TRY(request_text(call, "version", &text, error));
    return strcmp(text, "0") == 0
               ? WHORL_OK
               : request_number(call, "version", MAX_STORED_NUMBER, version, error);
}

whorl_status post_analysis(request *call, whorl_error *error)
{
    const char *analysis;
    int64_t version;
    whorl_gallery *gallery;
    TRY(request_text(call, "analysis", &analysis, error));
    TRY(read_version(call, &version, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_analysis_save(gallery, call->number, analysis, version, error));
    return get_mark(call, error);
}

/* The mark, with what came of searching the latents, which it takes over. */
static whorl_status answer_with_search(request *call, json_t *search, whorl_error *error)
{
    whorl_bytes json;
    const whorl_status status = whorl_mark_describe(call->gallery, call->number, &json, error);
    json_t *mark = merge_or_free(json_loadb((const char *)json.data, json.size, 0, NULL),
                                 json_pack("{so}", "latent_search", search));
    whorl_bytes_free(&json);
    return status == WHORL_OK ? reply_json(&call->answer, mark, error) : status;
}

/* The analysis is frozen by then, so a mark that cannot be searched is no failure. */
whorl_status post_freeze(request *call, whorl_error *error)
{
    int64_t version;
    whorl_gallery *gallery;
    bool due;
    TRY(read_version(call, &version, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_analysis_freeze(gallery, call->number, version, &due, error));
    if (!due || call->args.no_search)
        return get_mark(call, error);
    const whorl_extract_options how = watched_extraction(call);
    whorl_error cause;
    return answer_with_search(call,
                              whorl_mark_register(gallery, call->number, &how, &cause) == WHORL_OK
                                  ? request_search_latents(call)
                                  : json_pack("{so}", "error", error_to_json(&cause)),
                              error);
}

whorl_status post_registration(request *call, whorl_error *error)
{
    bool registered = true;
    whorl_gallery *gallery;
    TRY(request_switch(call, "registered", &registered, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    if (!registered) {
        TRY(whorl_mark_park(gallery, call->number, error));
        return get_mark(call, error);
    }
    const whorl_extract_options how = watched_extraction(call);
    TRY(whorl_mark_register(gallery, call->number, &how, error));
    return answer_with_search(call, request_search_latents(call), error);
}

static whorl_status begin_search(request *call, whorl_mark_search_options *options,
                                 whorl_gallery **gallery, whorl_error *error)
{
    TRY(request_check_top(call, error));
    const whorl_progress progress = request_progress(call, "searching");
    *options =
        (whorl_mark_search_options){.extract = extract_options(&call->args),
                                    .gallery = {.search = search_options(&call->args, progress),
                                                .resident = call->host->resident,
                                                .audit_log = call->args.audit_log}};
    options->extract.progress = progress;
    return request_gallery(call, WHORL_GALLERY_WRITE, gallery, error);
}

whorl_status post_mark_search(request *call, whorl_error *error)
{
    whorl_mark_search_options options;
    whorl_gallery *gallery;
    TRY(begin_search(call, &options, &gallery, error));
    TRY(whorl_mark_search(gallery, call->number, &options, error));
    return get_mark(call, error);
}

whorl_status post_joint_search(request *call, whorl_error *error)
{
    json_t *given;
    TRY(read_json(call, "marks", &given, error));
    int64_t marks[WHORL_MAX_TOGETHER];
    size_t count = 0;
    while (count < WHORL_MAX_TOGETHER &&
           (marks[count] = json_integer_value(json_array_get(given, count))))
        count++;
    const bool whole = count && count == json_array_size(given);
    json_decref(given);
    if (!whole)
        return fail_usage(error, "marks takes a list of up to %d marks' numbers, such as [3, 4]",
                          WHORL_MAX_TOGETHER);
    whorl_mark_search_options options;
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(begin_search(call, &options, &gallery, error));
    return answer_view(
        call, whorl_marks_search_together(gallery, marks, count, &options, &json, error), &json);
}

whorl_status get_card(request *call, whorl_error *error)
{
    return answer_described(call, whorl_print_card, call->number, error);
}

static whorl_status begin_comparing(request *call, whorl_gallery_mode mode, int64_t *print,
                                    whorl_gallery **gallery, whorl_error *error)
{
    *print = 0;
    TRY(request_text(call, "print", &(const char *){NULL}, error));
    TRY(request_number(call, "print", MAX_STORED_NUMBER, print, error));
    return request_gallery(call, mode, gallery, error);
}

whorl_status get_comparison(request *call, whorl_error *error)
{
    int64_t print;
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(begin_comparing(call, WHORL_GALLERY_READ, &print, &gallery, error));
    return answer_view(call, whorl_comparison_describe(gallery, call->number, print, &json, error),
                       &json);
}

whorl_status post_comparison(request *call, whorl_error *error)
{
    const char *comparison;
    int64_t print, version;
    whorl_gallery *gallery;
    TRY(request_text(call, "comparison", &comparison, error));
    TRY(read_version(call, &version, error));
    TRY(begin_comparing(call, WHORL_GALLERY_WRITE, &print, &gallery, error));
    TRY(whorl_comparison_save(gallery, call->number, print, comparison, version, error));
    return get_comparison(call, error);
}

whorl_status get_suggestions(request *call, whorl_error *error)
{
    const whorl_extract_options how = watched_extraction(call);
    int64_t print;
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(begin_comparing(call, WHORL_GALLERY_WRITE, &print, &gallery, error));
    return answer_view(
        call, whorl_comparison_suggest(gallery, call->number, print, &how, &json, error), &json);
}

whorl_status post_conclusion(request *call, whorl_error *error)
{
    whorl_finding finding;
    bool blind = true;
    int64_t print;
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(read_finding(call, &finding, error));
    TRY(request_switch(call, "blind", &blind, error));
    TRY(begin_comparing(call, WHORL_GALLERY_WRITE, &print, &gallery, error));
    const whorl_verification how = blind ? WHORL_VERIFY_BLIND : WHORL_VERIFY_OPENLY;
    return answer_view(
        call, whorl_comparison_conclude(gallery, call->number, print, &finding, how, &json, error),
        &json);
}

whorl_status get_reviews(request *call, whorl_error *error)
{
    return answer_listed(call, whorl_review_list, error);
}

whorl_status post_review_take(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    int64_t mark;
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_review_take(gallery, call->number, &mark, error));
    return answer_described(call, whorl_mark_describe, mark, error);
}

whorl_status post_review_release(request *call, whorl_error *error)
{
    return answer_changed(call, whorl_review_release, error);
}
