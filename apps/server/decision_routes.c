/* The routes for examiners' decisions and their verifications. */

#include "common/json.h"
#include "common/text.h"
#include "routes.h"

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

static bool add_decision(void *user, const whorl_decision *decision)
{
    static const char *const STANDINGS[] = {[WHORL_UNVERIFIED] = "unverified",
                                            [WHORL_VERIFIED] = "verified",
                                            [WHORL_DISPUTED] = "disputed"};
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
        "{sI so so so sI so si ss sb so}", "decision", (json_int_t)decision->number, "probe",
        text_to_json(compared->probe.hex), "probe_print",
        number_or_null((int64_t)compared->probe_print), "latent", number_or_null(compared->latent),
        "print", (json_int_t)compared->print, "id", text_to_json(decision->id), "position",
        decision->position, "standing", STANDINGS[decision->standing], "superseded",
        decision->superseded, "verifications", verifications);
    json_t **list = user;
    *list = append_or_free(*list, merge_or_free(facts, opinion_to_json(&decision->opinion)));
    return *list != NULL;
}

/* With all the decisions on `file` or, if that is NULL, with the one of this number. */
static whorl_status answer(request *call, const whorl_sha256 *file, int64_t number,
                           whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    json_t *list = json_array();
    const whorl_decision_listing listing = {
        .probe = file, .number = number, .visit = add_decision, .user = &list};
    whorl_status status = whorl_decision_list(gallery, &listing, error);
    if (status == WHORL_OK)
        status = reply_json(&call->answer,
                            file ? json_pack("{sO}", "decisions", list)
                                 : json_incref(json_array_get(list, 0)),
                            error);
    json_decref(list);
    return status;
}

static whorl_status read_probe(const request *call, whorl_sha256 *file, whorl_error *error)
{
    const char *text;
    TRY(request_text(call, "probe", &text, error));
    const size_t digits = sizeof file->hex - 1;
    if (strlen(text) != digits)
        return fail_usage(error, "probe takes a file's SHA-256, of %zu hexadecimal digits", digits);
    memcpy(file->hex, text, sizeof file->hex);
    return WHORL_OK;
}

static whorl_status read_finding(const request *call, whorl_finding *finding, whorl_error *error)
{
    const char *text;
    TRY(request_text(call, "conclusion", &text, error));
    *finding = (whorl_finding){.conclusion = WHORL_IDENTIFICATION,
                               .note = form_text(&call->given, "note"),
                               .authenticated = call->caller.named};
    for (const char *name; (name = whorl_conclusion_name(finding->conclusion));
         finding->conclusion++)
        if (strcmp(name, text) == 0)
            return WHORL_OK;
    return fail_usage(
        error, "conclusion takes identification, exclusion or inconclusive, not '%.64s'", text);
}

/* A named token is its holder's. With the shared one, the request must say who decides. */
static whorl_status open_as_examiner(request *call, whorl_gallery **gallery, whorl_error *error)
{
    const char *claimed = form_text(&call->given, "examiner");
    if (call->caller.named && claimed)
        return fail_usage(error, "this token is %s's, so leave out the field 'examiner'",
                          call->caller.name);
    if (!call->caller.named && !claimed)
        return fail_usage(error, "the field 'examiner' is needed, as this token has no name");
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, gallery, error));
    return claimed ? blame(error, whorl_gallery_set_actor(*gallery, claimed, error), "examiner")
                   : WHORL_OK;
}

whorl_status get_decisions(request *call, whorl_error *error)
{
    whorl_sha256 file;
    TRY(read_probe(call, &file, error));
    return answer(call, &file, 0, error);
}

whorl_status post_decision(request *call, whorl_error *error)
{
    whorl_comparison compared = {0};
    int64_t place = 0, number;
    TRY(read_probe(call, &compared.probe, error));
    TRY(request_text(call, "print", &(const char *){NULL}, error));
    TRY(request_number(call, "print", MAX_STORED_NUMBER, &compared.print, error));
    TRY(request_number(call, "latent", MAX_STORED_NUMBER, &compared.latent, error));
    TRY(request_number(call, "probe_print", WHORL_MAX_PRINTS_PER_FILE, &place, error));
    compared.probe_print = (size_t)place;
    whorl_finding finding;
    whorl_gallery *gallery;
    TRY(read_finding(call, &finding, error));
    TRY(open_as_examiner(call, &gallery, error));
    TRY(whorl_decision_record(gallery, &compared, &finding, &number, error));
    return answer(call, NULL, number, error);
}

whorl_status post_verification(request *call, whorl_error *error)
{
    whorl_finding finding;
    whorl_gallery *gallery;
    TRY(read_finding(call, &finding, error));
    TRY(open_as_examiner(call, &gallery, error));
    TRY(whorl_decision_verify(gallery, call->number, &finding, error));
    return answer(call, NULL, call->number, error);
}
