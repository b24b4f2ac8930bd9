/* A search: draw a short list, score it with the full matcher, and report each finger's best. */
#include <string.h>

#include "base/cpu.h"
#include "match/matcher.h"
#include "search/shortlist.h"

enum {
    PRINTS_PER_REPORT = 8192
};

/* The public part comes first, and points into what the rest owns. */
typedef struct owned_candidate {
    whorl_candidate candidate;
    char *id;
    whorl_match *match;
} owned_candidate;

struct whorl_candidates {
    size_t count;
    owned_candidate list[];
};

static whorl_status decode(const wh_contender *contender, whorl_template **features,
                           whorl_error *error)
{
    const wh_span encoded = contender->print.encoded;
    return wh_blame(error, whorl_template_decode(encoded.data, encoded.size, features, error),
                    "the index");
}

static whorl_status score_one(const whorl_probe *probe, wh_contender *contender, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(decode(contender, &features, error));
    const whorl_status status = wh_match_score(probe, features, &contender->score, error);
    whorl_template_free(features);
    return status;
}

static whorl_status score_all(const whorl_probe *probe, const whorl_search_options *options,
                              wh_shortlist *list, whorl_error *error)
{
    for (size_t from = 0; from < list->count; from += PRINTS_PER_REPORT) {
        const size_t to = wh_min_size(from + PRINTS_PER_REPORT, list->count);
        whorl_error failure = {WHORL_OK, ""};
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(options->threads))
        for (size_t i = from; i < to; i++) {
            whorl_error cause;
            if (score_one(probe, &list->contenders[i], &cause) != WHORL_OK) {
#pragma omp critical
                failure = cause;
            }
        }
        if (failure.status != WHORL_OK)
            return wh_fail(error, failure.status, "%s", failure.message);
        WH_TRY(wh_report(&options->progress, to, list->count, error));
    }
    return WHORL_OK;
}

static int compare_fingers(const wh_contender *a, const wh_contender *b)
{
    const int by_id = strcmp(a->print.id, b->print.id);
    return by_id != 0 ? by_id : a->print.position - b->print.position;
}

static int compare_within_fingers(const void *first, const void *second)
{
    const int by_finger = compare_fingers(first, second);
    return by_finger != 0 ? by_finger : wh_compare_contenders(first, second);
}

/* Leaves the best print of each person and position, in order of score. */
static void rank_fingers(wh_shortlist *list)
{
    wh_contender *contenders = list->contenders;
    qsort(contenders, list->count, sizeof *contenders, compare_within_fingers);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || compare_fingers(&contenders[kept - 1], &contenders[i]) != 0)
            contenders[kept++] = contenders[i];
    list->count = kept;
    qsort(contenders, kept, sizeof *contenders, wh_compare_contenders);
}

/* Pairs are wanted for so few prints that it is cheaper to find them again than to keep them. */
static whorl_status explain(const whorl_probe *probe, const wh_contender *contender,
                            owned_candidate *owned, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(decode(contender, &features, error));
    const whorl_status status = whorl_compare(probe, features, &owned->match, error);
    whorl_template_free(features);
    WH_TRY(status);
    owned->id = strdup(contender->print.id);
    if (!owned->id)
        return wh_fail_memory(error);
    owned->candidate = (whorl_candidate){.id = owned->id,
                                         .position = contender->print.position,
                                         .key = contender->print.key,
                                         .match = *owned->match};
    return WHORL_OK;
}

static whorl_status report_best(const whorl_probe *probe, const wh_shortlist *list, size_t top,
                                whorl_candidates **candidates, whorl_error *error)
{
    const size_t count = wh_min_size(top, list->count);
    *candidates = calloc(1, sizeof **candidates + count * sizeof(owned_candidate));
    if (!*candidates)
        return wh_fail_memory(error);
    (*candidates)->count = count;
    for (size_t i = 0; i < count; i++) {
        owned_candidate *owned = &(*candidates)->list[i];
        WH_TRY(explain(probe, &list->contenders[i], owned, error));
        owned->candidate.fpir = -expm1((double)list->searched * log1p(-owned->match->fmr));
    }
    return WHORL_OK;
}

whorl_status whorl_search(const whorl_searcher *searcher, const whorl_probe *probe,
                          const whorl_search_options *options, whorl_candidates **candidates,
                          whorl_error *error)
{
    *candidates = NULL;
    whorl_search_options settings = options ? *options : (whorl_search_options){0};
    settings.top = settings.top ? settings.top : WHORL_DEFAULT_TOP;

    wh_shortlist list;
    whorl_status status = wh_draw_shortlist(searcher, probe, &settings, &list, error);
    if (status == WHORL_OK)
        status = score_all(probe, &settings, &list, error);
    if (status == WHORL_OK) {
        rank_fingers(&list);
        status = report_best(probe, &list, settings.top, candidates, error);
    }
    free(list.contenders);
    if (status != WHORL_OK) {
        whorl_candidates_free(*candidates);
        *candidates = NULL;
    }
    return status;
}

void whorl_candidates_free(whorl_candidates *candidates)
{
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        free(candidates->list[i].id);
        whorl_match_free(candidates->list[i].match);
    }
    free(candidates);
}

size_t whorl_candidates_count(const whorl_candidates *candidates)
{
    return candidates->count;
}

const whorl_candidate *whorl_candidates_at(const whorl_candidates *candidates, size_t number)
{
    return number < candidates->count ? &candidates->list[number].candidate : NULL;
}
