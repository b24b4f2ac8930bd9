#include "cli/commands/eval/identification.h"

#include <stdlib.h>

#include "common/failure.h"
#include "common/json.h"
#include "common/text.h"

static whorl_status make_room(identification *test, whorl_error *error)
{
    if (test->count < test->capacity)
        return WHORL_OK;
    const size_t capacity = 2 * test->capacity + 1;
    whorl_judged_search *results = realloc(test->results, capacity * sizeof *results);
    if (!results)
        return fail_memory(error);
    test->results = results;
    whorl_non_mates *non_mates = realloc(test->non_mates, capacity * sizeof *non_mates);
    if (!non_mates)
        return fail_memory(error);
    test->non_mates = non_mates;
    test->capacity = capacity;
    return WHORL_OK;
}

static whorl_status judge(const finished_search *search, size_t top, whorl_judged_search *result,
                          whorl_error *error)
{
    const size_t count = search->count > top ? top + 1 : search->count;
    whorl_trial *trials = calloc(count + 1, sizeof *trials);
    if (!trials)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        trials[i] = search->candidates[i].trial;
    *result = whorl_judge_search(trials, count, count > top);
    result->mate_enrolled = search->mate_enrolled;
    free(trials);
    return WHORL_OK;
}

/* Every print that the list does not show is taken for a non-mate. */
static whorl_non_mates count_non_mates(const finished_search *search)
{
    whorl_non_mates group = {0};
    for (size_t i = 0; i < search->count; i++)
        if (!search->candidates[i].trial.mated)
            whorl_count_non_mate(&group, search->candidates[i].fmr);
    if (search->count && search->searched > search->count)
        whorl_count_unlisted(&group, search->searched - search->count,
                             search->candidates[search->count - 1].fmr);
    return group;
}

static whorl_status note_details(identification *test, const finished_search *search, size_t rank,
                                 whorl_error *error)
{
    json_t *details = json_pack("{so so so sb sb}", "probe", text_to_json(search->probe), "path",
                                text_to_json(search->path), "rank",
                                rank ? json_integer((json_int_t)rank) : json_null(), "refused",
                                search->refused, "mate_enrolled", search->mate_enrolled);
    test->details = append_or_free(test->details ? test->details : json_array(), details);
    return test->details ? WHORL_OK : fail_memory(error);
}

whorl_status identification_add(identification *test, const finished_search *search,
                                whorl_error *error)
{
    TRY(make_room(test, error));
    whorl_judged_search result;
    TRY(judge(search, (size_t)test->args->top, &result, error));
    test->non_mates[test->count] = count_non_mates(search);
    test->results[test->count++] = result;
    if (search->count > test->longest_list)
        test->longest_list = search->count;
    test->mated += search->mate_enrolled;
    test->true_hits += search->mate_enrolled && result.rank == 1 && search->candidates[0].hit;
    test->false_hits += result.rival < search->count && result.rival <= (size_t)test->args->top &&
                        search->candidates[result.rival].hit;
    return test->args->format == FORMAT_JSON ? note_details(test, search, result.rank, error)
                                             : WHORL_OK;
}

void identification_free(identification *test)
{
    free(test->results);
    free(test->non_mates);
    json_decref(test->details);
}
