/* The routes for marks, examiners' decisions on them, and their verifications. */

#include "common/json.h"
#include "common/text.h"
#include "server/routes/casework.h"
#include "server/routes/mark_fields.h"
#include "server/routes/markup_json.h"

static json_t *opinion_to_json(const whorl_opinion *opinion)
{
    return json_pack("{so so sb ss so sb}", "time", text_to_json(opinion->time), "examiner",
                     text_to_json(opinion->examiner), "authenticated",
                     opinion->finding.authenticated, "conclusion",
                     whorl_conclusion_name(opinion->finding.conclusion), "note",
                     text_to_json(opinion->finding.note), "note_erased", opinion->note_erased);
}

static json_t *number_or_null(int64_t number)
{
    return number ? json_integer(number) : json_null();
}

static json_t *decision_to_json(const whorl_decision *decision)
{
    json_t *verifications = json_array();
    for (size_t i = 0; i < decision->verification_count; i++) {
        const whorl_opinion *second = &decision->verifications[i];
        const bool agrees = second->finding.conclusion == decision->opinion.finding.conclusion;
        verifications =
            append_or_free(verifications, merge_or_free(opinion_to_json(second),
                                                        json_pack("{sb}", "agrees", agrees)));
    }
    const whorl_comparison *compared = &decision->compared;
    json_t *facts = json_pack(
        "{sI so so so so so so sI so si ss sb sb so so}", "decision", (json_int_t)decision->number,
        "probe", text_to_json(compared->probe.hex), "probe_print",
        number_or_null((int64_t)compared->probe_print), "mark", number_or_null(compared->mark),
        "region", compared->extent ? corners_to_json(&compared->extent->region) : json_null(),
        "latent", number_or_null(compared->latent), "filed_under",
        number_or_null(decision->compared.filed_under), "print", (json_int_t)compared->print, "id",
        text_to_json(decision->id), "position", decision->position, "standing",
        whorl_standing_name(decision->standing), "superseded", decision->superseded, "in_dispute",
        decision->in_dispute, "settles", number_or_null(decision->opinion.settles), "verifications",
        verifications);
    return merge_or_free(facts, opinion_to_json(&decision->opinion));
}

static bool add_decision(void *user, const whorl_decision *decision)
{
    json_t **list = user;
    *list = append_or_free(*list, decision_to_json(decision));
    return *list != NULL;
}

static bool add_with_bearing(void *user, const whorl_decision *decision)
{
    static const char *const BEARINGS[] = {[WHORL_BEARING_UNKNOWN] = "unknown",
                                           [WHORL_BEARING_OWN] = "own",
                                           [WHORL_BEARING_OVERLAPS] = "overlaps",
                                           [WHORL_BEARING_NONE] = "none"};
    json_t **list = user;
    *list = append_or_free(*list, json_pack("{ss so}", "bearing", BEARINGS[decision->bearing],
                                            "decision", decision_to_json(decision)));
    return *list != NULL;
}

/* The caller lets go of `*list`, after a failure too. */
static whorl_status list_decisions(request *call, whorl_decision_listing listing, json_t **list,
                                   whorl_error *error)
{
    *list = json_array();
    listing.visit = listing.place ? add_with_bearing : add_decision;
    listing.user = list;
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    return whorl_decision_list(gallery, &listing, error);
}

/* With all the decisions on `file` or, if that is NULL, with the one of this number. */
static whorl_status answer(request *call, const whorl_sha256 *file, int64_t number,
                           whorl_error *error)
{
    json_t *list;
    whorl_status status = list_decisions(
        call, (whorl_decision_listing){.probe = file, .number = number}, &list, error);
    if (status == WHORL_OK)
        status = reply_json(&call->answer,
                            file ? json_pack("{sO}", "decisions", list)
                                 : json_incref(json_array_get(list, 0)),
                            error);
    json_decref(list);
    return status;
}

static json_t *marks_to_json(const whorl_marks *marks)
{
    static const char *const OVERLAPS[] = {[WHORL_OVERLAP_NONE] = "none",
                                           [WHORL_OVERLAP_PARTIAL] = "partial",
                                           [WHORL_OVERLAP_SAME] = "same"};
    json_t *list = json_array();
    for (size_t i = 0; i < whorl_marks_count(marks); i++) {
        const whorl_mark *each = whorl_marks_at(marks, i);
        list = append_or_free(
            list,
            json_pack("{sI so so so so sb ss}", "mark", (json_int_t)each->number, "case",
                      text_to_json(each->case_id), "exhibit", text_to_json(each->exhibit), "name",
                      text_to_json(each->name), "region", corners_to_json(&each->extent.region),
                      "automatic", each->extent.automatic, "overlap", OVERLAPS[each->overlap]));
    }
    return list;
}

static whorl_status look_up(request *call, const whorl_mark_query *place, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_marks *marks;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_marks_find(gallery, place, &marks, error));
    const whorl_mark *match = whorl_marks_match(marks);
    json_t *decisions;
    whorl_status status =
        list_decisions(call, (whorl_decision_listing){.place = place}, &decisions, error);
    if (status == WHORL_OK)
        status =
            reply_json(&call->answer,
                       json_pack("{so so sO}", "mark", number_or_null(match ? match->number : 0),
                                 "marks", marks_to_json(marks), "decisions", decisions),
                       error);
    json_decref(decisions);
    whorl_marks_free(marks);
    return status;
}

whorl_status post_mark_lookup(request *call, whorl_error *error)
{
    return with_mark_query(look_up, call, error);
}

/* A named token is its holder's. With the shared one, the request must say who decides.
 * That may be the holder of a listed token, since the decision and its entry in the log say that
 * the name was not authenticated. */
static whorl_status open_as_examiner(request *call, whorl_gallery **gallery, whorl_error *error)
{
    const char *claimed = form_text(&call->given, "examiner");
    if (!call->caller.named && !claimed)
        return fail_usage(error, "the field 'examiner' is needed, as this token has no name");
    if (claimed)
        TRY(request_claim_name(call, "the field 'examiner'", claimed, OWNER_LISTED_TOKEN, error));
    return request_gallery(call, WHORL_GALLERY_WRITE, gallery, error);
}

static whorl_status list_on_file(request *call, const whorl_mark_query *place, whorl_error *error)
{
    return answer(call, place->probe, 0, error);
}

whorl_status get_decisions(request *call, whorl_error *error)
{
    return with_mark_query(list_on_file, call, error);
}

static whorl_status decide(request *call, const whorl_mark_query *place, whorl_error *error)
{
    whorl_comparison compared = {.probe = *place->probe,
                                 .probe_print = place->probe_print,
                                 .mark = place->mark,
                                 .image = place->image,
                                 .extent = place->extent};
    TRY(request_text(call, "print", &(const char *){NULL}, error));
    TRY(request_number(call, "print", MAX_STORED_NUMBER, &compared.print, error));
    TRY(request_number(call, "latent", MAX_STORED_NUMBER, &compared.latent, error));
    whorl_finding finding;
    whorl_gallery *gallery;
    int64_t number;
    TRY(read_finding(call, &finding, error));
    TRY(open_as_examiner(call, &gallery, error));
    TRY(whorl_decision_record(gallery, &compared, &finding, &number, error));
    return answer(call, NULL, number, error);
}

whorl_status post_decision(request *call, whorl_error *error)
{
    return with_mark_query(decide, call, error);
}

/* Verifies the decision of the request's path, or settles the dispute over it. */
static whorl_status review(request *call, bool settling, whorl_error *error)
{
    whorl_finding finding;
    whorl_gallery *gallery;
    int64_t number = call->number;
    TRY(read_finding(call, &finding, error));
    TRY(open_as_examiner(call, &gallery, error));
    TRY(settling ? whorl_decision_settle(gallery, call->number, &finding, &number, error)
                 : whorl_decision_verify(gallery, call->number, &finding, error));
    return answer(call, NULL, number, error);
}

whorl_status post_verification(request *call, whorl_error *error)
{
    return review(call, false, error);
}

whorl_status post_settlement(request *call, whorl_error *error)
{
    return review(call, true, error);
}
