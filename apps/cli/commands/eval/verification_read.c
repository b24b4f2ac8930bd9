/* The pairs of a score file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/eval/calibration.h"
#include "cli/commands/eval/verification.h"
#include "common/console.h"

/* Where the name is, or belongs, among the sorted ones. */
static size_t place_of(const verification *test, const char *name)
{
    size_t low = 0;
    for (size_t high = test->print_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(test->names[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const verification *test, size_t place, const char *name)
{
    return place < test->print_count && strcmp(test->names[place], name) == 0;
}

static whorl_status learn_name(verification *test, const char *name, uint32_t line,
                               whorl_error *error)
{
    const size_t place = place_of(test, name);
    if (is_at(test, place, name))
        return WHORL_OK;
    if (finger_length(name) == 0)
        return fail(error, WHORL_ERR_FORMAT, "%s: line %u: '%s' is not named FINGER_IMPRESSION",
                    test->args->from_scores, line, name);
    TRY(verification_add(test, name, error));
    for (size_t i = test->print_count - 1; i > place; i--)
        test->names[i] = test->names[i - 1];
    test->names[place] = name;
    return WHORL_OK;
}

static whorl_status learn_names(verification *test, const whorl_scores *scores, whorl_error *error)
{
    for (const whorl_score *row = scores->rows; row < scores->rows + scores->count; row++) {
        TRY(learn_name(test, row->probe, row->line, error));
        TRY(learn_name(test, row->id, row->line, error));
    }
    return WHORL_OK;
}

static whorl_status find_print(const verification *test, const char *name, uint32_t line,
                               size_t *place, whorl_error *error)
{
    *place = place_of(test, name);
    if (is_at(test, *place, name))
        return WHORL_OK;
    return fail(error, WHORL_ERR_NOT_FOUND, "%s: line %u: there is no print '%s' in %s",
                test->args->from_scores, line, name, test->source);
}

/* Of a pair given both ways round, the one with the earlier name as its probe counts. */
static whorl_status take_score(verification *test, const whorl_scores *scores,
                               const whorl_score *row, whorl_error *error)
{
    size_t probe;
    size_t print;
    TRY(find_print(test, row->probe, row->line, &probe, error));
    TRY(find_print(test, row->id, row->line, &print, error));
    if (probe == print)
        return WHORL_OK;
    const size_t earlier = probe < print ? probe : print;
    const size_t later = probe < print ? print : probe;
    const size_t pair = later * (later - 1) / 2 + earlier;
    if (probe != earlier && !isnan(test->trials[pair].score))
        return WHORL_OK;
    test->trials[pair].score = row->score;
    if (test->fmrs)
        test->fmrs[pair] = whorl_score_fmr(scores, row);
    return WHORL_OK;
}

static void fail_missing_pairs(verification *test)
{
    size_t mated = 0;
    size_t unmated = 0;
    for (whorl_trial *trial = test->trials; trial < test->trials + test->trial_count; trial++) {
        if (isnan(trial->score)) {
            trial->score = -INFINITY;
            mated += trial->mated;
            unmated += !trial->mated;
        }
    }
    if (mated + unmated > 0)
        console_say("%s: lacks %zu mated and %zu unmated pairs; they count as failures, which "
                    "never match%s",
                    test->args->from_scores, mated, unmated,
                    unmated ? ", so the rates are too good if those were just not tried" : "");
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

whorl_status verification_read(verification *test, const whorl_scores *scores, whorl_error *error)
{
    TRY(calibration_check(test->args, scores->has_fmrs, "an 'fmr' from 0 to 1", error));
    if (test->print_count == 0)
        TRY(learn_names(test, scores, error));
    else
        qsort(test->names, test->print_count, sizeof *test->names, by_text);
    TRY(verification_pair(test, scores->has_fmrs, error));
    for (size_t i = 0; i < test->trial_count; i++)
        test->trials[i].score = NAN;
    for (size_t i = 0; i < scores->count; i++)
        TRY(take_score(test, scores, &scores->rows[i], error));
    fail_missing_pairs(test);
    return WHORL_OK;
}
