#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

#include "match/score.h"
#include "search/ranking.h"
#include "search/scoreboard.h"
#include "search/shortlist.h"
#include "support/templates.h"

enum {
    PRINTS = 12000,
    MINUTIAE = 20,
    KEPT = 16,
    SURE = 90,
    DOUBTFUL = 25,
    MATE = 0,
    TWIN = 1, /* the mate again */
    CODED = 150,
    TIED = 7, /* prints to a screen score */
};

static const whorl_search_options DEFAULTS = {0};

static wh_shortlist_size depth_for(int minutiae, int quality, size_t searched,
                                   const whorl_search_options *options)
{
    whorl_template *features = synthetic_print(0, minutiae);
    for (int i = 0; i < minutiae; i++)
        features->minutiae[i].quality = (uint8_t)quality;
    whorl_probe *probe = probe_of(features);
    const wh_shortlist_size depth =
        wh_shortlist_size_for(&(whorl_query){.probe = probe}, WH_BY_SKETCHES, searched, options);
    whorl_probe_free(probe);
    whorl_template_free(features);
    return depth;
}

static size_t whole_depth(int minutiae, int quality, size_t searched)
{
    const wh_shortlist_size depth = depth_for(minutiae, quality, searched, &DEFAULTS);
    return depth.first.matched + depth.further.matched;
}

static void stays_within_the_gallery_and_has_room_for_the_top(void **state)
{
    (void)state;
    wh_random random = wh_random_stream(1, 0);
    for (int i = 0; i < 1000; i++) {
        const size_t searched = wh_random_bits(&random) % (2U << i % 26);
        const whorl_search_options options = {.top = wh_random_bits(&random) % (2U << i % 15)};
        const wh_shortlist_size depth = depth_for(4 + i % 61, i % 100, searched, &options);
        assert_true(depth.first.matched <= searched &&
                    depth.further.refined <= searched - depth.first.matched);
        assert_true(depth.further.matched <= depth.further.refined);
        assert_true(depth.first.matched == searched ||
                    depth.first.matched >= 2 * (options.top ? options.top : WHORL_DEFAULT_TOP));
    }
    assert_int_equal(
        depth_for(20, SURE, PRINTS, &(whorl_search_options){.top = SIZE_MAX}).first.matched,
        PRINTS);
    assert_int_equal(
        depth_for(20, SURE, PRINTS, &(whorl_search_options){.exhaustive = true}).first.matched,
        PRINTS);
}

/* The stated speeds rest on these. */
static void keeps_to_its_budgets(void **state)
{
    (void)state;
    assert_true(whole_depth(25, DOUBTFUL, 10000000) <= 10000);
    assert_true(whole_depth(34, SURE, 50000) <= 500);
    for (int minutiae = 4; minutiae < 50; minutiae++)
        assert_int_equal(whole_depth(minutiae, SURE, 400000000),
                         10 * whole_depth(minutiae, SURE, 4000000));
}

static void small_or_cluttered_probes_go_deeper(void **state)
{
    (void)state;
    const size_t rich = whole_depth(60, SURE, 1000000);
    assert_true(whole_depth(15, SURE, 1000000) > 3 * rich);
    for (int minutiae = 30; minutiae <= 60; minutiae++)
        assert_true(whole_depth(minutiae, DOUBTFUL, 1000000) > 3 * rich);
    assert_int_equal(depth_for(15, SURE, 1000000, &DEFAULTS).further.refined, 80000);
}

static void more_prints_need_a_higher_score(void **state)
{
    (void)state;
    assert_true(wh_is_decisive(70 * WH_SCORE_STEPS, 10000));
    assert_false(wh_is_decisive(70 * WH_SCORE_STEPS, 1000000));
}

typedef struct fixture {
    whorl_index *index;
    whorl_searcher *searcher;
    whorl_probe *probe;
    wh_shortlist_size depth;
} fixture;

/* Ids sort as the numbers do. */
static int set_up(void **state)
{
    static fixture made;
    static whorl_index_entry entries[PRINTS];
    static char ids[PRINTS][16];
    for (int i = 0; i < PRINTS; i++) {
        snprintf(ids[i], sizeof ids[i], "%05d", i);
        entries[i] = (whorl_index_entry){
            .id = ids[i],
            .collection = "",
            .position = 1 + i % 2,
            .key = i,
            .features = synthetic_print(i == TWIN ? MATE : (uint64_t)i, MINUTIAE)};
    }
    assert_ok(whorl_index_create(&made.index, NULL));
    assert_ok(whorl_index_add(made.index, entries, PRINTS, 0, NULL));
    for (int i = 0; i < PRINTS; i++)
        whorl_template_free((whorl_template *)entries[i].features);
    assert_ok(whorl_searcher_create(
        made.index, &(whorl_searcher_options){.device = WHORL_DEVICE_CPU}, &made.searcher, NULL));
    whorl_template *features = synthetic_print(MATE, MINUTIAE);
    made.probe = probe_of(features);
    whorl_template_free(features);
    made.depth = wh_shortlist_size_for(&(whorl_query){.probe = made.probe}, WH_BY_SKETCHES, PRINTS,
                                       &DEFAULTS);
    assert_true(made.depth.further.matched > 0);
    *state = &made;
    return 0;
}

static int tear_down(void **state)
{
    fixture *used = *state;
    whorl_probe_free(used->probe);
    whorl_searcher_free(used->searcher);
    whorl_index_free(used->index);
    return 0;
}

/* A screen that ranks the prints by number. */
static void screen_in_order(uint16_t *scores)
{
    for (int i = 0; i < PRINTS; i++)
        scores[i] = (uint16_t)((PRINTS - i) / TIED);
}

/* Some prints seem to go by codes, and screen far above the rest. So few of them are all listed. */
static void each_basis_has_its_share_of_the_lists(void **state)
{
    const fixture *on = *state;
    static uint16_t scores[PRINTS];
    screen_in_order(scores);
    for (size_t i = 0; i < 2 * CODED; i += 2)
        scores[PRINTS - 2 - i] += WH_BASIS_LEVELS;
    const whorl_query query = {.probe = on->probe, .position = 1};
    const wh_shortlist_size size =
        wh_shortlist_size_for(&query, WH_BY_SKETCHES, PRINTS / 2 - CODED, &DEFAULTS);
    wh_shortlist first, further;
    assert_ok(wh_cut_shortlist(on->searcher, &query, scores, &DEFAULTS, &first, NULL));
    assert_ok(wh_cut_further(on->searcher, &query, &first, scores, 2, &further, NULL));
    assert_int_equal(further.searched, PRINTS / 2);
    assert_int_equal(first.count, size.first.matched + CODED);
    for (size_t i = 0; i < size.first.matched; i++)
        assert_int_equal(first.entries[i].number, 2 * i);
    assert_int_equal(further.count, size.further.matched);
    for (size_t i = 0; i < further.count; i++) {
        assert_int_equal(further.entries[i].number % 2, 0);
        assert_in_range(further.entries[i].number / 2, size.first.matched,
                        size.first.matched + size.further.refined + TIED);
    }
    free(first.entries);
    free(further.entries);
}

/* With `pausing`, it stops after every few prints, and goes on without the screen's scores. */
static whorl_candidates *rank(const fixture *on, const whorl_probe *probe, uint16_t *scores,
                              const whorl_search_options *options, bool pausing)
{
    wh_ranking search = {.query = &(whorl_query){.probe = probe}, .screened = scores};
    const wh_rank_limits limits = {.seconds = pausing ? 1e-9 : 0};
    assert_ok(wh_rank(on->searcher, &search, 1, options, limits, NULL));
    assert_int_equal(wh_ranking_is_done(&search), !pausing);
    memset(scores, 0, PRINTS * sizeof *scores);
    while (!wh_ranking_is_done(&search))
        assert_ok(wh_rank(&(whorl_searcher){0}, &search, 1, options, limits, NULL));
    return wh_ranking_end(&search);
}

/* How many of the mate's two prints lead the candidates, if they screen as well as these others. */
static int mates_found(const fixture *on, size_t mate_like, size_t twin_like, bool pausing)
{
    static uint16_t scores[PRINTS];
    screen_in_order(scores);
    scores[MATE] = scores[mate_like];
    scores[TWIN] = scores[twin_like];
    whorl_candidates *list = rank(on, on->probe, scores, &DEFAULTS, pausing);
    assert_int_equal(whorl_candidates_count(list), WHORL_DEFAULT_TOP);
    for (size_t i = 1; i < WHORL_DEFAULT_TOP; i++)
        assert_true(whorl_candidates_at(list, i - 1)->match.score >=
                    whorl_candidates_at(list, i)->match.score);
    const int found =
        (whorl_candidates_at(list, 0)->key <= TWIN) + (whorl_candidates_at(list, 1)->key <= TWIN);
    whorl_candidates_free(list);
    return found;
}

static void goes_further_only_without_a_decisive_candidate(void **state)
{
    const fixture *on = *state;
    /* Only refinement can lift them from so far down. */
    const size_t next = on->depth.first.matched + on->depth.further.refined - TIED;
    assert_true(on->depth.further.refined > 2 * on->depth.further.matched);
    for (int pausing = 0; pausing < 2; pausing++) {
        assert_int_equal(mates_found(on, next, next, pausing), 2);
        assert_int_equal(mates_found(on, MATE, next, pausing), 1);
    }
    assert_int_equal(mates_found(on, PRINTS - 1, PRINTS - 1, false), 0);
}

static void two_rounds_rank_as_one_long_list(void **state)
{
    const fixture *on = *state;
    static uint16_t scores[PRINTS];
    whorl_template *non_mate = synthetic_markup(PRINTS, MINUTIAE, KEPT);
    whorl_probe *probe = probe_of(non_mate);
    const whorl_query query = {.probe = probe};
    wh_shortlist lists[2];
    screen_in_order(scores);
    assert_ok(wh_cut_shortlist(on->searcher, &query, scores, &DEFAULTS, &lists[0], NULL));
    assert_ok(wh_cut_further(on->searcher, &query, &lists[0], scores, 0, &lists[1], NULL));
    screen_in_order(scores);
    whorl_candidates *both = rank(on, probe, scores, &DEFAULTS, false);
    for (size_t i = 0; i < PRINTS; i++)
        scores[i] = WH_EXCLUDED;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < lists[round].count; i++)
            scores[lists[round].entries[i].number] = 0;
        free(lists[round].entries);
    }
    whorl_candidates *one =
        rank(on, probe, scores, &(whorl_search_options){.exhaustive = true}, false);
    for (size_t i = 0; i < WHORL_DEFAULT_TOP; i++)
        assert_int_equal(whorl_candidates_at(both, i)->key, whorl_candidates_at(one, i)->key);
    whorl_candidates_free(both);
    whorl_candidates_free(one);
    whorl_probe_free(probe);
    whorl_template_free(non_mate);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stays_within_the_gallery_and_has_room_for_the_top),
        cmocka_unit_test(keeps_to_its_budgets),
        cmocka_unit_test(small_or_cluttered_probes_go_deeper),
        cmocka_unit_test(more_prints_need_a_higher_score),
        cmocka_unit_test(each_basis_has_its_share_of_the_lists),
        cmocka_unit_test(goes_further_only_without_a_decisive_candidate),
        cmocka_unit_test(two_rounds_rank_as_one_long_list),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
