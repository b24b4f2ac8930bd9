/* The routes that compare prints: search, report and verify. */

#include "common/cell.h"
#include "common/json.h"
#include "common/text.h"
#include "os/clock.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"
#include "server/routes/upload.h"

/* Numbers pass through cells so as to be rounded as the commands round them. */
static json_t *with_cells(json_t *object, const column *columns, size_t count, const cell *cells)
{
    if (cells_add_to_json(object, columns, count, cells))
        return object;
    json_decref(object);
    return NULL;
}

static json_t *match_to_json(const whorl_match *match, const char *decision,
                             const whorl_template *probe, const whorl_template *print)
{
    static const column columns[] = {
        {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "fmr", .kind = COLUMN_RATE},
        {.name = "rotation", .kind = COLUMN_FIXED},
        {.name = "probe_mark", .kind = COLUMN_FIXED},
    };
    return with_cells(json_pack("{ss sb sI so}", "decision", decision, "mirrored", match->mirrored,
                                "pairs", (json_int_t)match->pair_count, "paired_minutiae",
                                pairs_to_json(match, probe, print)),
                      columns, COUNT_OF(columns),
                      (cell[]){{.real = match->score},
                               {.real = match->fmr},
                               {.real = match->rotation},
                               {.real = probe_mark_of(match)}});
}

static json_t *candidates_to_json(const request *call, const whorl_probe_input *probe,
                                  const whorl_search_result *found)
{
    static const column columns[] = {
        {.name = "rank", .kind = COLUMN_INTEGER},     {.name = "id"},
        {.name = "position", .kind = COLUMN_INTEGER}, {.name = "print", .kind = COLUMN_INTEGER},
        {.name = "fpir", .kind = COLUMN_RATE},
    };
    json_t *list = json_array();
    for (size_t i = 0; i < whorl_candidates_count(found->candidates); i++) {
        const whorl_candidate *each = whorl_candidates_at(found->candidates, i);
        const cell cells[] = {{.integer = (int64_t)i + 1},
                              {.text = each->id},
                              {.integer = each->position},
                              {.integer = each->key},
                              {.real = each->fpir}};
        json_t *match = match_to_json(&each->match, search_decision(each->fpir, &call->args),
                                      probe->features, found->prints[i]);
        list = append_or_free(list, with_cells(match, columns, COUNT_OF(columns), cells));
    }
    return list;
}

static json_t *probe_to_json(const whorl_probe_input *probe, const whorl_search_result *found)
{
    json_t *notes = probe_notes(probe);
    if (found->why_empty.text[0])
        notes = append_or_free(notes, text_to_json(found->why_empty.text));
    return json_pack("{so ss si so so so}", "name", text_to_json(probe->file.name), "sha256",
                     probe->file.sha256.hex, "quality", probe->quality, "marks",
                     found_marks_to_json(&probe->marks), "minutiae",
                     template_minutiae_to_json(probe->features), "notes", notes);
}

/* Extracts, gives up the worker, searches, and logs that under the caller's name. */
static whorl_status find(request *call, whorl_probe_input *probe, whorl_search_result *found,
                         whorl_error *error)
{
    TRY(request_check_top(call, error));
    TRY(upload_extract(probe, call, error));
    upload_release_worker(probe, call);
    const whorl_gallery_search_options options = {
        .search = search_options(&call->args, request_progress(call, "searching")),
        .resident = call->host->resident,
        .caller_logs = true};
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_search_gallery(gallery, probe, &options, found, error));
    const whorl_audit_search entry = {.actor = call->caller.name,
                                      .probe = whorl_probe_input_audit(probe),
                                      .options = &options.search,
                                      .candidates = found->candidates};
    return group_commit_log(call, &entry, error);
}

static whorl_status search(request *call, whorl_probe_input *probe, whorl_error *error)
{
    const double began = wh_steady_seconds();
    whorl_search_result found = {0};
    whorl_status status = find(call, probe, &found, error);
    if (status == WHORL_OK)
        status = reply_json(&call->answer,
                            json_pack("{sI sI so so so}", "prints",
                                      (json_int_t)found.gallery_prints, "searched",
                                      (json_int_t)whorl_candidates_searched(found.candidates),
                                      "seconds", measure_to_json(wh_steady_seconds() - began),
                                      "probe", probe_to_json(probe, &found), "candidates",
                                      candidates_to_json(call, probe, &found)),
                            error);
    whorl_search_result_free(&found);
    return status;
}

whorl_status post_search(request *call, whorl_error *error)
{
    return with_upload(search, call, error);
}

static whorl_status write_report(request *call, const whorl_probe_input *probe,
                                 const whorl_search_result *found, whorl_error *error)
{
    const whorl_search_options options = search_options(&call->args, (whorl_progress){0});
    whorl_case_report report = case_report(&call->args, probe);
    report.options = &options;
    report.gallery_prints = found->gallery_prints;
    report.candidates = found->candidates;
    whorl_gallery *gallery;
    whorl_bytes html;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    request_take_worker(call);
    TRY(whorl_report_case(gallery, &report, &html, error));
    reply_bytes(&call->answer, "text/html; charset=utf-8", html);
    return WHORL_OK;
}

static whorl_status search_and_report(request *call, whorl_probe_input *probe, whorl_error *error)
{
    whorl_search_result found = {0};
    whorl_status status = find(call, probe, &found, error);
    if (status == WHORL_OK)
        status = write_report(call, probe, &found, error);
    whorl_search_result_free(&found);
    return status;
}

whorl_status post_report(request *call, whorl_error *error)
{
    return with_upload(search_and_report, call, error);
}

static whorl_status open_second_file(request *call, const whorl_probe_input *probe,
                                     const field *file, whorl_probe_input *second,
                                     whorl_error *error)
{
    const whorl_overrides overrides = whorl_overrides_for_second(&probe->overrides);
    TRY(whorl_probe_input_decode(field_as_file(file), &overrides, second, error));
    return upload_extract(second, call, error);
}

/* A comparison with an enrolled print is logged, as a search is. */
static whorl_status open_enrolled(request *call, const whorl_probe_input *probe, int64_t print,
                                  whorl_probe_input *second, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_audit *log;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_gallery_template(gallery, print, &second->features, error));
    TRY(request_search_log(call, &log, error));
    const whorl_audit_event event = {
        .kind = "comparison", .print = print, .probe = &probe->file.sha256};
    return whorl_audit_append(log, &event, NULL, error);
}

/* Takes over both. An empty list is left out. */
static json_t *with_notes(json_t *object, const char *key, json_t *notes)
{
    if (!notes || json_array_size(notes))
        return merge_or_free(object, json_pack("{so}", key, notes));
    json_decref(notes);
    return object;
}

static whorl_status compare(request *call, whorl_probe_input *first, whorl_probe_input *second,
                            whorl_error *error)
{
    whorl_match *match;
    TRY(whorl_probe_input_compare(first, second, &match, error));
    json_t *result = match_to_json(match, verify_decision(match->fmr, &call->args), first->features,
                                   second->features);
    result =
        merge_or_free(result, json_pack("{so}", "probe_marks", found_marks_to_json(&first->marks)));
    const bool matched = match->fmr <= call->args.fmr;
    whorl_match_free(match);
    const whorl_note doubt = whorl_explain_no_match(first->features, second->features);
    json_t *notes = probe_notes(first);
    if (!matched && doubt.text[0])
        notes = append_or_free(notes, json_string(doubt.text));
    result = with_notes(with_notes(result, "notes", notes), "against_notes", probe_notes(second));
    return reply_json(&call->answer, result, error);
}

static whorl_status verify(request *call, whorl_probe_input *probe, whorl_error *error)
{
    const field *file = form_find(&call->given, "against");
    int64_t print = 0;
    TRY(request_number(call, "against_print", MAX_STORED_NUMBER, &print, error));
    if (!file == !print)
        return fail_usage(error, "give either a second file, as against, or against_print");
    TRY(upload_extract(probe, call, error));
    whorl_probe_input second = {0};
    whorl_status status = file ? open_second_file(call, probe, file, &second, error)
                               : open_enrolled(call, probe, print, &second, error);
    if (status == WHORL_OK)
        status = compare(call, probe, &second, error);
    whorl_probe_input_free(&second);
    return status;
}

whorl_status post_verify(request *call, whorl_error *error)
{
    return with_upload(verify, call, error);
}
