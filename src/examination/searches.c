/* Searching a mark as its analysis has it: once, with others of one hand, or from now on. */
#include <stdlib.h>

#include "examination/analyses.h"

static const whorl_mark_search_options USUAL;

static whorl_status prepare(whorl_gallery *gallery, int64_t mark, unsigned needs,
                            const whorl_extract_options *how, wh_mark_probe *probe,
                            whorl_error *error)
{
    WH_TRY(wh_mark_probe_open(gallery, mark, needs | WH_TO_CHANGE | WH_AFTER_FREEZE, probe, error));
    if (wh_member_is(probe->analysis, "value", "none"))
        return wh_fail(error, WHORL_ERR_CONFLICT, "mark %" PRId64 " is of no value", mark);
    return wh_mark_probe_extract(gallery, probe, WH_SEARCHED_MINUTIAE, how, error);
}

static whorl_status store_revision(const whorl_gallery *gallery, const wh_mark_probe *probe,
                                   whorl_error *error)
{
    const int64_t mark = probe->access.mark;
    WH_TRY(wh_reach_mark(gallery, mark, WH_TO_CHANGE, &(wh_mark_access){0}, error));
    wh_run(gallery->database, "UPDATE marks SET source_ppi = ?, source_ppi_y = ? WHERE number = ?",
           wh_real_if_set(probe->source.read.ppi), wh_real_if_set(probe->source.read.ppi_y),
           wh_integer(mark));
    return wh_register_mark(gallery, mark, probe->markup, error);
}

whorl_status whorl_mark_register(whorl_gallery *gallery, int64_t mark,
                                 const whorl_extract_options *how, whorl_error *error)
{
    wh_mark_probe probe = {0};
    whorl_status status = prepare(gallery, mark, 0, how, &probe, error);
    if (status == WHORL_OK)
        status = wh_begin_change(gallery, error);
    if (status == WHORL_OK)
        status = wh_end_change(gallery, store_revision(gallery, &probe, error), error);
    wh_mark_probe_close(&probe);
    return status;
}

whorl_status whorl_mark_park(whorl_gallery *gallery, int64_t mark, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    const whorl_status status =
        wh_reach_mark(gallery, mark, WH_TO_READ, &(wh_mark_access){0}, error);
    if (status == WHORL_OK && wh_ask(gallery->database,
                                     "UPDATE marks SET searched_to = NULL, linked = NULL"
                                     " WHERE number = ? AND searched_to IS NOT NULL RETURNING 1",
                                     wh_integer(mark))) {
        wh_run(gallery->database, "DELETE FROM links WHERE earlier = ?1 OR later = ?1",
               wh_integer(mark));
        wh_audit_note(gallery, &(wh_event){.kind = "latent_park", .latent = mark});
    }
    return wh_end_change(gallery, status, error);
}

static whorl_status keep_candidates(const whorl_gallery *gallery, wh_mark_probe *probe,
                                    const whorl_search_options *options,
                                    const whorl_search_result *found, whorl_error *error)
{
    wh_database *database = gallery->database;
    const wh_value analysis = wh_integer(probe->access.analysis);
    json_t *facts = json_pack(
        "{ss sI sI sI ss? so}", "time", wh_time_now().text, "version",
        (json_int_t)probe->access.version, "prints", (json_int_t)found->gallery_prints, "searched",
        (json_int_t)whorl_candidates_searched(found->candidates), "collection", options->collection,
        "positions", wh_json_integers(options->positions, options->position_count));
    wh_run(database, "UPDATE analyses SET searched = ? WHERE number = ?",
           wh_text(wh_json_text(&probe->arena, facts)), analysis);
    json_decref(facts);
    wh_run(database, "DELETE FROM candidates WHERE analysis = ?", analysis);
    for (size_t i = 0; i < whorl_candidates_count(found->candidates); i++) {
        const whorl_candidate *each = whorl_candidates_at(found->candidates, i);
        wh_run(database,
               "INSERT INTO candidates SELECT analyses.number, ?2, prints.number, ?4, ?5, ?6"
               " FROM analyses, prints WHERE analyses.number = ?1 AND prints.number = ?3",
               analysis, wh_integer((int64_t)i + 1), wh_integer(each->key),
               wh_real(each->match.score), wh_real(each->match.fmr), wh_real(each->fpir));
    }
    return wh_arena_status(&probe->arena, error);
}

static whorl_status search(whorl_gallery *gallery, int64_t mark,
                           const whorl_mark_search_options *options, wh_mark_probe *probe,
                           whorl_search_result *found, whorl_error *error)
{
    WH_TRY(prepare(gallery, mark, WH_TO_SCORE, &options->extract, probe, error));
    whorl_probe_input input = wh_mark_probe_input(probe);
    whorl_gallery_search_options logged = options->gallery;
    logged.caller_logs = false;
    WH_TRY(whorl_search_gallery(gallery, &input, &logged, found, error));
    WH_TRY(wh_error_propagate(&found->log_failure, error));
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, keep_candidates(gallery, probe, &logged.search, found, error),
                         error);
}

whorl_status whorl_mark_search(whorl_gallery *gallery, int64_t mark,
                               const whorl_mark_search_options *options, whorl_error *error)
{
    wh_mark_probe probe = {0};
    whorl_search_result found = {0};
    const whorl_status status =
        search(gallery, mark, options ? options : &USUAL, &probe, &found, error);
    whorl_search_result_free(&found);
    wh_mark_probe_close(&probe);
    return status;
}

typedef struct joint_search {
    wh_mark_probe probes[WHORL_MAX_TOGETHER];
    whorl_probe_input inputs[WHORL_MAX_TOGETHER];
    whorl_fused_list *people;
} joint_search;

static whorl_status search_jointly(whorl_gallery *gallery, const int64_t *marks, size_t count,
                                   const whorl_mark_search_options *options, joint_search *run,
                                   whorl_error *error)
{
    const whorl_probe_input *inputs[WHORL_MAX_TOGETHER];
    for (size_t i = 0; i < count; i++) {
        WH_TRY(prepare(gallery, marks[i], WH_TO_SCORE, &options->extract, &run->probes[i], error));
        run->inputs[i] = wh_mark_probe_input(&run->probes[i]);
        inputs[i] = &run->inputs[i];
    }
    whorl_gallery_search_options logged = options->gallery;
    logged.caller_logs = false;
    whorl_error log_failure;
    WH_TRY(whorl_search_gallery_together(gallery, inputs, count, &logged, &run->people,
                                         &log_failure, error));
    return wh_error_propagate(&log_failure, error);
}

static json_t *people_view(const whorl_fused_list *people, const int64_t *marks, size_t count)
{
    json_t *list = json_array();
    for (size_t rank = 0; rank < whorl_fused_list_count(people); rank++) {
        const whorl_fused *person = whorl_fused_list_at(people, rank);
        json_t *prints = json_array();
        for (size_t i = 0; i < count; i++) {
            const whorl_candidate *best = person->best[i];
            if (best)
                prints = wh_json_appended(prints,
                                          json_pack("{sI sI si sf}", "mark", (json_int_t)marks[i],
                                                    "print", (json_int_t)best->key, "position",
                                                    best->position, "score", best->match.score));
        }
        list = wh_json_appended(list,
                                json_pack("{sI so sf sf sf so}", "rank", (json_int_t)rank + 1, "id",
                                          wh_text_view(person->id), "score", person->score, "fmr",
                                          person->fmr, "fpir", person->fpir, "prints", prints));
    }
    return json_pack("{so}", "people", list);
}

whorl_status whorl_marks_search_together(whorl_gallery *gallery, const int64_t *marks, size_t count,
                                         const whorl_mark_search_options *options,
                                         whorl_bytes *json, whorl_error *error)
{
    *json = (whorl_bytes){0};
    if (count < 2 || count > WHORL_MAX_TOGETHER)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "2 to %d marks are searched together",
                       WHORL_MAX_TOGETHER);
    joint_search *run = calloc(1, sizeof *run);
    if (!run)
        return wh_fail_memory(error);
    const whorl_status status =
        search_jointly(gallery, marks, count, options ? options : &USUAL, run, error);
    json_t *view = status == WHORL_OK ? people_view(run->people, marks, count) : NULL;
    whorl_fused_list_free(run->people);
    for (size_t i = 0; i < count; i++)
        wh_mark_probe_close(&run->probes[i]);
    free(run);
    return wh_give_view(status, &view, json, error);
}
