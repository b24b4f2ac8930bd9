/* An examiner's comparison of a mark with a print, and the conclusion that rests on it. */
#include "examination/analyses.h"

/* It starts with its first three, and ends with `finish`. */
typedef struct session {
    whorl_gallery *gallery;
    int64_t mark, print;
    wh_mark_access access;
    json_t *saved; /* the row of `comparisons`, if there is one */
    json_t *analysis, *comparison, *view;
    wh_arena arena;
} session;

static whorl_status finish(session *work, whorl_status status)
{
    json_decref(work->saved);
    json_decref(work->analysis);
    json_decref(work->comparison);
    json_decref(work->view);
    wh_arena_clear(&work->arena);
    return status;
}

static whorl_status begin(session *work, unsigned needs, whorl_error *error)
{
    wh_database *database = work->gallery->database;
    WH_TRY(wh_reach_mark(work->gallery, work->mark, needs | WH_AS_REVIEWER | WH_AFTER_FREEZE,
                         &work->access, error));
    if (!wh_audit_owner(database, work->print).person)
        return wh_fail_unknown_print(work->gallery, work->print, error);
    work->saved =
        wh_row_view(database, wh_query(database,
                                       "SELECT version, saved, document FROM comparisons"
                                       " WHERE analysis = ? AND print = ?",
                                       wh_integer(work->access.analysis), wh_integer(work->print)));
    return wh_analysis_load(work->gallery, &work->access, &work->analysis, error);
}

static whorl_status read_saved(session *work, whorl_error *error)
{
    const char *text = wh_member_text(work->saved, "document");
    return wh_comparison_read(text ? text : "{}", &work->comparison, error);
}

static whorl_status describe(session *work, whorl_error *error)
{
    WH_TRY(begin(work, WH_TO_READ, error));
    WH_TRY(read_saved(work, error));
    work->view = json_pack("{sI sI sI ss? sO}", "mark", (json_int_t)work->mark, "print",
                           (json_int_t)work->print, "version",
                           (json_int_t)wh_member_integer(work->saved, "version"), "saved",
                           wh_member_text(work->saved, "saved"), "comparison", work->comparison);
    return WHORL_OK;
}

whorl_status whorl_comparison_describe(whorl_gallery *gallery, int64_t mark, int64_t print,
                                       whorl_bytes *json, whorl_error *error)
{
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    session work = {.gallery = gallery, .mark = mark, .print = print};
    return finish(&work, wh_end_view(gallery, describe(&work, error), &work.view, json, error));
}

/* Gives `pairs`, unless it is NULL, each pair with its two features in place of their ids. */
static whorl_status resolve_pairs(const session *work, json_t *pairs, whorl_error *error)
{
    const json_t *given = json_object_get(work->comparison, "pairs");
    for (size_t i = 0; i < json_array_size(given); i++) {
        const json_t *pair = json_array_get(given, i);
        json_t *on_mark = wh_feature_numbered(work->analysis, wh_member_integer(pair, "mark"));
        json_t *on_print = wh_feature_numbered(work->comparison, wh_member_integer(pair, "print"));
        if (!on_mark || !on_print)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "pair %zu names a feature that %s lacks",
                           i + 1, on_mark ? "the comparison" : "the saved analysis");
        if (pairs && json_array_append_new(
                         pairs, json_pack("{sO sO sO sO}", "mark", on_mark, "print", on_print,
                                          "confidence", json_object_get(pair, "confidence"),
                                          "origin", json_object_get(pair, "origin"))))
            return wh_fail_memory(error);
    }
    return WHORL_OK;
}

static whorl_status log_on_print(const session *work, const char *kind, json_t *details,
                                 whorl_error *error)
{
    wh_event event = wh_audit_owner(work->gallery->database, work->print);
    event.kind = kind;
    return wh_audit_note_details(
        work->gallery, event,
        json_pack("{sI sI sI so*}", "case", (json_int_t)work->access.case_number, "mark",
                  (json_int_t)work->mark, "print", (json_int_t)work->print, "version", details),
        error);
}

static whorl_status save(session *work, const char *text, int64_t version, whorl_error *error)
{
    WH_TRY(begin(work, WH_TO_CHANGE, error));
    WH_TRY(wh_check_version("the comparison", version, wh_member_integer(work->saved, "version"),
                            error));
    WH_TRY(wh_comparison_read(text, &work->comparison, error));
    WH_TRY(resolve_pairs(work, NULL, error));
    wh_run(work->gallery->database, "REPLACE INTO comparisons VALUES (?, ?, ?, " WH_SQL_NOW ", ?)",
           wh_integer(work->access.analysis), wh_integer(work->print), wh_integer(version + 1),
           wh_text(wh_json_text(&work->arena, work->comparison)));
    WH_TRY(wh_arena_status(&work->arena, error));
    return log_on_print(work, "comparison_save", json_integer(version + 1), error);
}

whorl_status whorl_comparison_save(whorl_gallery *gallery, int64_t mark, int64_t print,
                                   const char *comparison, int64_t version, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    session work = {.gallery = gallery, .mark = mark, .print = print};
    return finish(&work, wh_end_change(gallery, save(&work, comparison, version, error), error));
}

static whorl_status match_view(const whorl_markup *markup, const whorl_template *print,
                               json_t **view, whorl_error *error)
{
    whorl_query query;
    whorl_match *match;
    WH_TRY(whorl_query_create(markup->features, &markup->steering, &query, error));
    const whorl_status status = whorl_compare_query(&query, print, &match, error);
    whorl_query_free(&query);
    WH_TRY(status);
    json_t *pairs = json_array();
    for (size_t i = 0; i < match->pair_count; i++) {
        const whorl_minutia on_mark =
            whorl_template_minutia(markup->features, match->pairs[i].probe);
        const whorl_minutia on_print = whorl_template_minutia(print, match->pairs[i].print);
        pairs = wh_json_appended(pairs,
                                 json_pack("{so so}", "mark", wh_feature_view(on_mark, "automatic"),
                                           "print", wh_feature_view(on_print, "automatic")));
    }
    *view = json_pack("{sf sf sf sb so}", "score", match->score, "fmr", match->fmr, "rotation",
                      match->rotation, "mirrored", match->mirrored, "pairs", pairs);
    whorl_match_free(match);
    return WHORL_OK;
}

/* Whorl's own minutiae do not change as the examiner marks more, and so need no new extraction. */
static whorl_status suggest(session *work, const whorl_extract_options *how, wh_mark_probe *probe,
                            whorl_template **print, whorl_error *error)
{
    whorl_gallery *gallery = work->gallery;
    WH_TRY(wh_mark_probe_open(gallery, work->mark, WH_AFTER_FREEZE | WH_TO_SCORE, probe, error));
    work->access = probe->access;
    WH_TRY(whorl_gallery_template(gallery, work->print, print, error));
    whorl_status status = wh_mark_probe_extract(gallery, probe, WH_AUTOMATIC_MINUTIAE, how, error);
    if (status == WHORL_ERR_POOR)
        status = wh_mark_probe_extract(gallery, probe, WH_MARKED_MINUTIAE, how, error);
    WH_TRY(status);
    WH_TRY(match_view(probe->markup, *print, &work->view, error));
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, log_on_print(work, "comparison", NULL, error), error);
}

whorl_status whorl_comparison_suggest(whorl_gallery *gallery, int64_t mark, int64_t print,
                                      const whorl_extract_options *how, whorl_bytes *json,
                                      whorl_error *error)
{
    session work = {.gallery = gallery, .mark = mark, .print = print};
    wh_mark_probe probe = {0};
    whorl_template *features = NULL;
    const whorl_status status = suggest(&work, how, &probe, &features, error);
    whorl_template_free(features);
    wh_mark_probe_close(&probe);
    return finish(&work, wh_give_view(status, &work.view, json, error));
}

static whorl_status check_support(const session *work, whorl_conclusion conclusion,
                                  whorl_error *error)
{
    const bool identifies = conclusion == WHORL_IDENTIFICATION;
    if (conclusion != WHORL_INCONCLUSIVE && wh_member_is(work->analysis, "value", "none"))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "a mark of no value can only be inconclusive; change its value first");
    if (identifies && wh_member_is(work->analysis, "value", "exclusion"))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "the mark is of value for exclusion only; change its value first");
    if (identifies && !json_array_size(json_object_get(work->comparison, "pairs")))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "an identification rests on your own pairs; save some first");
    return WHORL_OK;
}

/* The draft of the note is left out, since only the finding's can be erased by itself. */
static whorl_status write_basis(session *work, const char **text, whorl_error *error)
{
    json_t *basis = json_pack("{sO sO s[] sO sO}", "analysis", work->analysis, "features",
                              json_object_get(work->comparison, "features"), "pairs", "named",
                              json_object_get(work->comparison, "named"), "adjustments",
                              json_object_get(work->comparison, "adjustments"));
    const whorl_status status = resolve_pairs(work, json_object_get(basis, "pairs"), error);
    *text = wh_json_text(&work->arena, basis);
    json_decref(basis);
    WH_TRY(status);
    return wh_arena_status(&work->arena, error);
}

static whorl_status conclude(session *work, const whorl_finding *finding, whorl_verification how,
                             whorl_error *error)
{
    wh_database *database = work->gallery->database;
    WH_TRY(begin(work, WH_TO_CHANGE, error));
    WH_TRY(read_saved(work, error));
    WH_TRY(check_support(work, finding->conclusion, error));
    const bool reviews = wh_ask(
        database, "SELECT blind FROM reviews WHERE mark = ? AND print = ? AND is_actor(holder)",
        wh_integer(work->mark), wh_integer(work->print));
    if (work->access.blind && !reviews)
        return wh_fail(error, WHORL_ERR_CONFLICT, "your blind review is of another print");
    wh_grounds grounds = {.verify_blind = how == WHORL_VERIFY_BLIND,
                          .made_blind = work->access.blind};
    WH_TRY(write_basis(work, &grounds.basis, error));

    whorl_image_source source;
    wh_image_source(database, work->access.image, 0, &source);
    const whorl_comparison compared = {
        .probe = source.sha256, .print = work->print, .mark = work->mark};
    int64_t decision;
    WH_TRY(wh_decision_record(work->gallery, &compared, finding, grounds, &decision, error));
    work->view = wh_row_view(
        database,
        wh_query(database,
                 "SELECT number AS decision, CASE WHEN NOT is_actor(examiner) THEN 'verifier'"
                 " WHEN settles THEN 'third_examiner' ELSE 'examiner' END AS role,"
                 " CASE standing WHEN 0 THEN 'unverified' WHEN 1 THEN 'verified' ELSE 'disputed'"
                 " END AS standing FROM conclusions WHERE number = ?",
                 wh_integer(decision)));
    if (wh_member_is(work->view, "role", "examiner"))
        wh_run(database, "UPDATE analyses SET reviewing = 0 WHERE number = ?",
               wh_integer(work->access.analysis));
    return WHORL_OK;
}

whorl_status whorl_comparison_conclude(whorl_gallery *gallery, int64_t mark, int64_t print,
                                       const whorl_finding *finding, whorl_verification how,
                                       whorl_bytes *json, whorl_error *error)
{
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_change(gallery, error));
    session work = {.gallery = gallery, .mark = mark, .print = print};
    const whorl_status status = wh_end_change(gallery, conclude(&work, finding, how, error), error);
    return finish(&work, wh_give_view(status, &work.view, json, error));
}
