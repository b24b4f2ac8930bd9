#include "support/support.h"

#include <math.h>

#include "base/numeric.h"

enum {
    PRINTS = 4,
    PAIRS = 6,
};

/* A finger, a refused print, another finger, and a mark of the first. */
static int make_prints(void **state)
{
    static whorl_template *prints[PRINTS];
    whorl_error error;
    *state = (void *)prints;
    return whorl_synth_template(1, 1, 60, &prints[0], &error) ||
           whorl_synth_template(1, 2, 60, &prints[2], &error) ||
           whorl_synth_markup(1, 1, 60, 30, &prints[3], &error);
}

static int free_prints(void **state)
{
    for (int i = 0; i < PRINTS; i++)
        whorl_template_free(((whorl_template **)*state)[i]);
    return 0;
}

static whorl_status score(void **state, int threads, const whorl_progress *progress,
                          whorl_trial trials[PAIRS])
{
    whorl_error error;
    return whorl_score_pairs((const whorl_template *const *)*state, PRINTS,
                             &(whorl_probe_options){0}, threads, progress, trials, NULL, &error);
}

static void pairs_come_in_order_on_any_number_of_threads(void **state)
{
    enum {
        OTHER_AND_FINGER = 1,
        MARK_AND_FINGER = 3,
        MARK_AND_OTHER = 5
    };
    whorl_trial alone[PAIRS];
    whorl_trial together[PAIRS];
    assert_ok(score(state, 1, NULL, alone));
    assert_ok(score(state, 3, NULL, together));
    for (int i = 0; i < PAIRS; i++) {
        assert_true(alone[i].score == together[i].score);
        assert_int_equal(alone[i].score == -INFINITY, i % 2 == 0);
    }
    assert_true(alone[MARK_AND_FINGER].score > 2 * alone[MARK_AND_OTHER].score);
    assert_true(alone[MARK_AND_FINGER].score > 2 * alone[OTHER_AND_FINGER].score);
}

static void a_pair_scores_the_same_in_either_order(void **state)
{
    const whorl_template *const *prints = *state;
    const whorl_template *reversed[] = {prints[3], prints[2], prints[1], prints[0]};
    static const int PLACES[PAIRS] = {5, 4, 2, 3, 1, 0};
    whorl_trial there[PAIRS], back[PAIRS];
    assert_ok(score(state, 1, NULL, there));
    assert_ok(score(&(void *){(void *)reversed}, 1, NULL, back));
    for (int i = 0; i < PAIRS; i++)
        assert_true(there[i].score == back[PLACES[i]].score);
}

static bool stop(void *calls, uint64_t done, uint64_t total)
{
    ++*(int *)calls;
    return done > total;
}

static void scoring_can_be_cancelled(void **state)
{
    int calls = 0;
    whorl_trial trials[PAIRS];
    assert_int_equal(score(state, 2, &(whorl_progress){stop, &calls}, trials), WHORL_ERR_CANCELLED);
    assert_int_equal(calls, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_come_in_order_on_any_number_of_threads),
        cmocka_unit_test(a_pair_scores_the_same_in_either_order),
        cmocka_unit_test(scoring_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, make_prints, free_prints);
}
