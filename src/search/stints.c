#include "search/stints.h"

#include <omp.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "base/reader.h"
#include "search/loans.h"
#include "search/scoring.h"

static const double SHORTEST_STINT_SECONDS = 0.005;
static const double LONGEST_STINT_SECONDS = 0.5;
/* The pace so far is trusted for this many times as long as it has been watched. */
static const double FORESIGHT = 4;

typedef struct comparison {
    size_t assignment;
    wh_span encoded;
    int score;
} comparison;

/* Those before `next` are done or lent. */
typedef struct backlog {
    comparison *items;
    size_t next, count;
} backlog;

typedef struct shift {
    const whorl_cluster *cluster;
    const wh_assignment *assignments;
    size_t assignment_count;
    const whorl_search_options *options;
    backlog own;
    uint64_t *left; /* for each member */
    comparison borrowed[WH_MAX_POOL];
    uint64_t pool_scores[WH_MAX_POOL];
} shift;

/* Each thread makes a comparison before it looks at the clock, so that every stint gets on. */
static whorl_status work_until(const shift *work, backlog *todo, double deadline,
                               whorl_error *error)
{
    whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel if (todo->next < todo->count)                                                 \
    num_threads(wh_thread_count(work->options->threads))
    do {
        size_t number;
#pragma omp atomic capture
        number = todo->next++;
        if (number >= todo->count)
            break;
        comparison *item = &todo->items[number];
        whorl_error cause;
        if (wh_score_print(work->assignments[item->assignment].query, item->encoded, &item->score,
                           &cause) != WHORL_OK) {
#pragma omp critical
            failure = cause;
        }
    } while (omp_get_wtime() < deadline);
    todo->next = wh_min_size(todo->next, todo->count);
    return wh_pass_on(&failure, error);
}

static whorl_status fill_pool(const shift *work, const comparison *lent, size_t count,
                              whorl_bytes *pool, whorl_error *error)
{
    wh_writer out = {0};
    for (const comparison *item = lent; item < lent + count; item++) {
        wh_write_bytes(&out, &item->assignment, sizeof item->assignment);
        wh_write_bytes(&out, &item->encoded.size, sizeof item->encoded.size);
        wh_write_bytes(&out, item->encoded.data, item->encoded.size);
    }
    return wh_cluster_gather(work->cluster, &out, pool, error);
}

static whorl_status score_borrowed(shift *work, const whorl_bytes *pool, wh_pool_part part,
                                   whorl_error *error)
{
    wh_reader in = wh_reader_on(pool->data, pool->size);
    for (size_t i = 0; i < part.from + part.count; i++) {
        comparison *item = &work->borrowed[i];
        wh_read_into(&in, &item->assignment, sizeof item->assignment);
        wh_read_into(&in, &item->encoded.size, sizeof item->encoded.size);
        item->encoded.data = wh_read_bytes(&in, item->encoded.size);
        if (in.overrun || item->assignment >= work->assignment_count)
            return wh_fail_garbled(error);
    }
    backlog loan = {.items = work->borrowed + part.from, .count = part.count};
    return work_until(work, &loan, HUGE_VAL, error);
}

static whorl_status return_scores(shift *work, const wh_loans *loans, comparison *lent,
                                  whorl_error *error)
{
    memset(work->pool_scores, 0, loans->pool * sizeof *work->pool_scores);
    for (size_t i = loans->borrowed.from, end = i + loans->borrowed.count; i < end; i++)
        work->pool_scores[i] = (uint64_t)work->borrowed[i].score;
    WH_TRY(wh_cluster_sum(work->cluster, work->pool_scores, loans->pool, error));
    for (size_t i = 0; i < loans->lent.count; i++)
        lent[i].score = (int)work->pool_scores[loans->lent.from + i];
    return WHORL_OK;
}

static whorl_status take_stint(shift *work, const wh_loans *loans, double deadline,
                               whorl_error *error)
{
    if (loans->pool == 0)
        return work_until(work, &work->own, deadline, error);
    comparison *lent = work->own.items + work->own.next;
    work->own.next += loans->lent.count;
    whorl_bytes pool;
    WH_TRY(fill_pool(work, lent, loans->lent.count, &pool, error));
    const whorl_status status = score_borrowed(work, &pool, loans->borrowed, error);
    whorl_bytes_free(&pool);
    WH_TRY(status);
    WH_TRY(work_until(work, &work->own, deadline, error));
    return return_scores(work, loans, lent, error);
}

/* Replaces the last stint's loans with the next one's. */
static whorl_status agree_on_loans(const shift *work, wh_loans *loans, whorl_error *error)
{
    const whorl_cluster *cluster = work->cluster;
    memset(work->left, 0, (size_t)cluster->size * sizeof *work->left);
    work->left[cluster->member] = work->own.count - work->own.next;
    WH_TRY(wh_cluster_sum(cluster, work->left, (size_t)cluster->size, error));
    *loans = wh_plan_loans(cluster, work->left, loans->total);
    return WHORL_OK;
}

/* Half of the time that seems to be left: few exchanges, and short stints at the end. */
static double stint_seconds(double elapsed, size_t done, size_t left)
{
    const double wanted = done > 0 ? elapsed * fmin((double)left / (double)done / 2, FORESIGHT) : 0;
    return fmin(fmax(wanted, SHORTEST_STINT_SECONDS), LONGEST_STINT_SECONDS);
}

static whorl_status take_stints(shift *work, whorl_error *error)
{
    wh_loans loans = {0};
    WH_TRY(agree_on_loans(work, &loans, error));
    const size_t total = loans.total;
    const double start = omp_get_wtime();
    while (loans.total > 0) {
        const double now = omp_get_wtime();
        const double seconds = stint_seconds(now - start, total - loans.total, loans.total);
        WH_TRY(take_stint(work, &loans, now + seconds, error));
        WH_TRY(agree_on_loans(work, &loans, error));
        WH_TRY(wh_report(&work->options->progress, total - loans.total, total, error));
    }
    return WHORL_OK;
}

static whorl_status list_comparisons(shift *work, whorl_error *error)
{
    backlog *own = &work->own;
    for (size_t i = 0; i < work->assignment_count; i++)
        own->count += work->assignments[i].list->count;
    comparison *item = own->items = calloc(own->count + 1, sizeof *own->items);
    if (!item)
        return wh_fail_memory(error);
    for (size_t i = 0; i < work->assignment_count; i++) {
        const wh_shortlist *list = work->assignments[i].list;
        for (size_t j = 0; j < list->count; j++)
            *item++ = (comparison){.assignment = i, .encoded = list->contenders[j].print.encoded};
    }
    return WHORL_OK;
}

static whorl_status hand_in_scores(const shift *work, whorl_error *error)
{
    const comparison *item = work->own.items;
    for (size_t i = 0; i < work->assignment_count; i++) {
        const wh_assignment *assignment = &work->assignments[i];
        int *scores = *assignment->scores = calloc(assignment->list->count + 1, sizeof *scores);
        if (!scores)
            return wh_fail_memory(error);
        for (size_t j = 0; j < assignment->list->count; j++)
            scores[j] = item++->score;
    }
    return WHORL_OK;
}

static whorl_status work_shift(shift *work, whorl_error *error)
{
    work->left = calloc((size_t)work->cluster->size, sizeof *work->left);
    if (!work->left)
        return wh_fail_memory(error);
    WH_TRY(list_comparisons(work, error));
    WH_TRY(take_stints(work, error));
    return hand_in_scores(work, error);
}

whorl_status wh_score_in_stints(const whorl_cluster *cluster, const wh_assignment *assignments,
                                size_t count, const whorl_search_options *options,
                                whorl_error *error)
{
    shift *work = calloc(1, sizeof *work);
    if (!work)
        return wh_fail_memory(error);
    work->cluster = cluster;
    work->assignments = assignments;
    work->assignment_count = count;
    work->options = options;
    const whorl_status status = work_shift(work, error);
    free(work->own.items);
    free(work->left);
    free(work);
    return status;
}
