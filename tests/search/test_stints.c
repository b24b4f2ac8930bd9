#include "support/support.h"

#include "search/scoring.h"
#include "search/stints.h"
#include "support/members.h"
#include "support/templates.h"

enum {
    PRINTS = 400, /* far more than a first stint gets through */
    MINUTIAE = 60,
    QUERIES = 2,
};

typedef struct casework {
    whorl_template *marks[QUERIES];
    whorl_probe *probes[QUERIES];
    whorl_query queries[QUERIES];
    whorl_index *index;
    wh_contender contenders[PRINTS];
    int *expected; /* a row for each print */

    size_t starts[MAX_MEMBERS + 1]; /* of the shares */
    int found[PRINTS][QUERIES];
    size_t bytes_lent[MAX_MEMBERS];
} casework;

static int open_casework(void **state)
{
    casework *work = *state = calloc(1, sizeof *work);
    assert_ok(whorl_index_create(&work->index, NULL));
    whorl_index_entry entries[PRINTS];
    for (size_t i = 0; i < PRINTS; i++)
        entries[i] = (whorl_index_entry){
            .id = "p", .key = (int64_t)i, .features = synthetic_print(i, MINUTIAE)};
    assert_ok(whorl_index_add(work->index, entries, PRINTS, 1, NULL));
    for (size_t i = 0; i < PRINTS; i++) {
        whorl_template_free((whorl_template *)entries[i].features);
        assert_ok(wh_index_print(work->index, i, &work->contenders[i].print, NULL));
    }
    for (size_t i = 0; i < QUERIES; i++) {
        work->marks[i] = synthetic_markup(PRINTS - 1 - i, MINUTIAE, MINUTIAE / 2);
        work->queries[i].probe = work->probes[i] = probe_of(work->marks[i]);
    }
    work->queries[1].reversed = work->probes[0];
    assert_ok(wh_score_list(&(whorl_searcher){0}, &(wh_shortlist){work->contenders, PRINTS, PRINTS},
                            work->queries, QUERIES, &(whorl_search_options){0}, &work->expected,
                            NULL));
    return 0;
}

static int close_casework(void **state)
{
    casework *work = *state;
    for (size_t i = 0; i < QUERIES; i++) {
        whorl_probe_free(work->probes[i]);
        whorl_template_free(work->marks[i]);
    }
    whorl_index_free(work->index);
    free(work->expected);
    free(work);
    return 0;
}

typedef struct metered {
    const whorl_cluster *inner;
    size_t *bytes_sent;
} metered;

static bool metered_sum(void *user, uint64_t *values, size_t count)
{
    const whorl_cluster *inner = ((const metered *)user)->inner;
    return inner->sum(inner->user, values, count);
}

static bool metered_gather(void *user, const void *own, const uint64_t *sizes, void *all)
{
    const metered *self = user;
    *self->bytes_sent += sizes[self->inner->member];
    return self->inner->gather(self->inner->user, own, sizes, all);
}

static whorl_status score_share(const whorl_cluster *inner, void *user)
{
    casework *work = user;
    const int member = inner->member;
    const whorl_cluster cluster = {.member = member,
                                   .size = inner->size,
                                   .sum = metered_sum,
                                   .gather = metered_gather,
                                   .user = &(metered){inner, &work->bytes_lent[member]}};
    const size_t start = work->starts[member];
    const wh_shortlist list = {.contenders = work->contenders + start,
                               .count = work->starts[member + 1] - start};
    int *scores[QUERIES] = {0};
    const wh_assignment round[QUERIES] = {{&work->queries[0], &list, &scores[0]},
                                          {&work->queries[1], &list, &scores[1]}};
    const whorl_status status = wh_score_in_stints(
        &cluster, round, QUERIES, &(whorl_search_options){.threads = 1 + member % 2}, NULL);
    for (size_t query = 0; query < QUERIES; query++) {
        for (size_t i = 0; status == WHORL_OK && i < list.count; i++)
            work->found[start + i][query] = scores[query][i];
        free(scores[query]);
    }
    return status;
}

static void scores_come_home_however_uneven_the_shares(void **state)
{
    casework *work = *state;
    const struct {
        int size, largest;
        size_t starts[MAX_MEMBERS + 1];
    } cases[] = {
        {2, 0, {0, PRINTS, PRINTS}},
        {3, 2, {0, 1, 1, PRINTS}},
        {7, 3, {0, 0, 90, 91, 300, 300, 310, PRINTS}},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        memcpy(work->starts, cases[i].starts, sizeof work->starts);
        memset(work->found, -1, sizeof work->found);
        memset(work->bytes_lent, 0, sizeof work->bytes_lent);
        assert_ok(run_members(cases[i].size, score_share, work));
        assert_memory_equal(work->found, work->expected, sizeof work->found);
        assert_true(work->bytes_lent[cases[i].largest] > 0);
    }
}

/* Member 0 seems to work through a long list, and lends rubbish. */
static bool sum_with_stranger(void *user, uint64_t *values, size_t count)
{
    (void)count;
    uint64_t *left = user;
    values[0] += --*left;
    return true;
}

static bool gather_rubbish(void *user, const void *own, const uint64_t *sizes, void *all)
{
    (void)user, (void)own;
    memset(all, UINT8_MAX, sizes[0] + sizes[1]);
    return true;
}

static bool refuse_to_go_on(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    return false;
}

static void a_garbled_loan_or_a_cancellation_ends_the_work(void **state)
{
    const casework *work = *state;
    uint64_t left = PRINTS;
    const whorl_cluster cluster = {
        .member = 1, .size = 2, .sum = sum_with_stranger, .gather = gather_rubbish, .user = &left};
    int *scores = NULL;
    const wh_assignment idle = {&work->queries[0], &(wh_shortlist){0}, &scores};
    whorl_search_options options = {0};
    assert_int_equal(wh_score_in_stints(&cluster, &idle, 1, &options, NULL), WHORL_ERR_DAMAGED);
    options.progress.report = refuse_to_go_on;
    assert_int_equal(wh_score_in_stints(&cluster, &idle, 1, &options, NULL), WHORL_ERR_CANCELLED);
    assert_null(scores);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_come_home_however_uneven_the_shares),
        cmocka_unit_test(a_garbled_loan_or_a_cancellation_ends_the_work),
    };
    return cmocka_run_group_tests(tests, open_casework, close_casework);
}
