/* The routes that compare prints: search and verify. */
#include <omp.h>

#include "cli/commands/search/comparing.h"
#include "common/cell.h"
#include "common/evidence.h"
#include "common/json.h"
#include "common/text.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"
#include "server/routes/upload_search.h"

/* Numbers pass through cells so as to be rounded as the commands round them. */
static json_t *with_cells(json_t *object, const column *columns, size_t count, const cell *cells)
{
    if (cells_add_to_json(object, columns, count, cells))
        return object;
    json_decref(object);
    return NULL;
}

static json_t *match_to_json(const whorl_match *match, const char *decision,
                             const whorl_template *mark, const whorl_template *print)
{
    static const column columns[] = {
        {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "fmr", .kind = COLUMN_RATE},
        {.name = "rotation", .kind = COLUMN_FIXED},
    };
    return with_cells(
        json_pack("{ss sb sI so}", "decision", decision, "mirrored", match->mirrored, "pairs",
                  (json_int_t)match->pair_count, "paired_minutiae",
                  pairs_to_json(match, mark, print)),
        columns, COUNT_OF(columns),
        (cell[]){{.real = match->score}, {.real = match->fmr}, {.real = match->rotation}});
}

static json_t *candidates_to_json(const request *call, const upload *sent, const findings *found)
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
                                      sent->in.features, found->prints[i]);
        list = append_or_free(list, with_cells(match, columns, COUNT_OF(columns), cells));
    }
    return list;
}

static json_t *probe_to_json(const upload *sent, const findings *found)
{
    const whorl_template *features = sent->in.features;
    json_t *notes = source_notes(&sent->in);
    if (found->why_none.text[0])
        notes = append_or_free(notes, text_to_json(found->why_none.text));
    return json_pack("{so ss si so so}", "name", text_to_json(sent->in.path), "sha256",
                     sent->sha256.hex, "quality", whorl_template_describe(features).quality,
                     "minutiae", template_minutiae_to_json(features), "notes", notes);
}

static whorl_status search(request *call, upload *sent, whorl_error *error)
{
    const double began = omp_get_wtime();
    findings found;
    whorl_status status = upload_search(sent, call, &found, error);
    if (status == WHORL_OK)
        status = reply_json(&call->answer,
                            json_pack("{sI sI so so so}", "prints", (json_int_t)found.searched,
                                      "searched",
                                      (json_int_t)whorl_candidates_searched(found.candidates),
                                      "seconds", measure_to_json(omp_get_wtime() - began), "probe",
                                      probe_to_json(sent, &found), "candidates",
                                      candidates_to_json(call, sent, &found)),
                            error);
    findings_free(&found);
    return status;
}

whorl_status post_search(request *call, whorl_error *error)
{
    return with_upload(search, call, error);
}

static whorl_status open_second_file(const request *call, const field *file, source *second,
                                     whorl_error *error)
{
    const arguments plain = for_second(&call->args);
    second->path = file->file_name;
    TRY(read_field_as(file, probe_read_options(&plain), &second->input, error));
    TRY(source_choose(second, true, &plain, error));
    const whorl_extract_options options = extract_options(&plain);
    return source_extract(second, &options, error);
}

/* A comparison with an enrolled print is logged, as a search is. */
static whorl_status open_enrolled(request *call, const upload *sent, int64_t print, source *second,
                                  whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_audit *log;
    second->print = &second->examined.print;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_gallery_template(gallery, print, &second->features, error));
    TRY(request_log(call, &log, error));
    const whorl_audit_event event = {.kind = "comparison", .print = print, .probe = &sent->sha256};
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

static whorl_status compare(request *call, const source *first, const source *second,
                            whorl_error *error)
{
    const whorl_steering steering = whorl_probe_input_against(&first->examined, &second->examined);
    whorl_match *match;
    TRY(compare_sources(first, second, &steering, &match, error));
    json_t *result = match_to_json(match, verify_decision(match->fmr, &call->args), first->features,
                                   second->features);
    const whorl_note doubt = comparison_note(first, second, match, &call->args);
    whorl_match_free(match);
    json_t *notes = source_notes(first);
    if (doubt.text[0])
        notes = append_or_free(notes, json_string(doubt.text));
    result = with_notes(with_notes(result, "notes", notes), "against_notes", source_notes(second));
    return reply_json(&call->answer, result, error);
}

static whorl_status verify(request *call, upload *sent, whorl_error *error)
{
    const field *file = form_find(&call->given, "against");
    int64_t print = 0;
    TRY(request_number(call, "against_print", MAX_STORED_NUMBER, &print, error));
    if (!file == !print)
        return fail_usage(error, "give either a second file, as against, or against_print");
    TRY(upload_extract(sent, call, error));
    source second = {0};
    whorl_status status = file ? open_second_file(call, file, &second, error)
                               : open_enrolled(call, sent, print, &second, error);
    if (status == WHORL_OK)
        status = compare(call, &sent->in, &second, error);
    source_close(&second);
    return status;
}

whorl_status post_verify(request *call, whorl_error *error)
{
    return with_upload(verify, call, error);
}
