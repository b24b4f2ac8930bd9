/* The searches of a score file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/eval/calibration.h"
#include "cli/commands/eval/identification.h"
#include "common/console.h"

typedef struct reading {
    identification *test;
    const whorl_truth *truth;
    whorl_scores *scores;
    ranked_candidate *candidates; /* room for the longest search */
    bool *scored;                 /* by place in the truth file */
    size_t mates_unscored;
} reading;

static const whorl_score *end_of_search(const whorl_scores *scores, const whorl_score *first)
{
    const whorl_score *row = first;
    while (row < scores->rows + scores->count && row->search == first->search &&
           strcmp(row->probe, first->probe) == 0)
        row++;
    return row;
}

static whorl_status add_search(reading *from, const whorl_score *first, const whorl_score *end,
                               whorl_error *error)
{
    size_t count = 0;
    bool has_mate = false;
    for (const whorl_score *row = first; row < end && isfinite(row->score); row++) {
        const bool mated = whorl_truth_is_mate(from->truth, row->probe, row->id);
        from->candidates[count++] =
            (ranked_candidate){{row->score, mated}, whorl_score_fmr(from->scores, row), row->hit};
        has_mate |= mated;
    }
    from->scored[whorl_truth_place(from->truth, first->probe)] = true;
    from->mates_unscored += !has_mate;

    const finished_search search = {
        .probe = first->probe,
        .refused = count == 0,
        .mate_enrolled = first->mate_enrolled,
        .candidates = from->candidates,
        .count = count,
        .searched = whorl_score_searched(from->scores, first),
    };
    return identification_add(from->test, &search, error);
}

static whorl_status add_searches(reading *from, output *out, whorl_error *error)
{
    const char *path = from->test->args->from_scores;
    const whorl_scores *scores = from->scores;
    for (const whorl_score *first = scores->rows, *end; first < scores->rows + scores->count;
         first = end) {
        end = end_of_search(scores, first);
        if (whorl_truth_has_mate(from->truth, first->probe)) {
            TRY(add_search(from, first, end, error));
            output_done(out, first->probe);
        } else {
            whorl_error cause;
            describe(&cause, WHORL_ERR_NOT_FOUND, "%s: the truth file gives '%s' no mate", path,
                     first->probe);
            output_skipped(out, first->probe, &cause);
        }
    }
    if (from->test->count == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: none of its probes is in the truth file",
                    path);
    return WHORL_OK;
}

/* A matcher that fails on a probe commonly writes nothing for it. */
static whorl_status add_absent_probes(reading *from, whorl_error *error)
{
    const char *path = from->test->args->from_scores;
    if (from->mates_unscored)
        console_say("%s: no mate has a score in %zu of its %zu searches; those are misses", path,
                    from->mates_unscored, from->test->count);
    const size_t listed = from->test->count;
    size_t cursor = 0;
    for (size_t place = 0;; place = cursor) {
        const finished_search failed = {.probe = whorl_truth_next_probe(from->truth, &cursor),
                                        .refused = true,
                                        .mate_enrolled = true};
        if (!failed.probe)
            break;
        if (!from->scored[place])
            TRY(identification_add(from->test, &failed, error));
    }
    if (from->test->count > listed)
        console_say("%s: lacks %zu of the truth file's probes; those are misses", path,
                    from->test->count - listed);
    return WHORL_OK;
}

static whorl_status read_searches(reading *from, output *out, whorl_error *error)
{
    const arguments *args = from->test->args;
    TRY(whorl_scores_read_as(args->from_scores, args->encoding, args->lower_is_better,
                             &from->scores, error));
    from->test->decides = from->scores->has_hits;
    from->test->claims = from->scores->has_searched;
    TRY(calibration_check(args, from->test->claims, "an 'fmr' from 0 to 1, and 'searched',",
                          error));

    size_t places = 0;
    while (whorl_truth_next_probe(from->truth, &places))
        continue;
    from->scored = calloc(places + 1, sizeof *from->scored);
    from->candidates = calloc(from->scores->count, sizeof *from->candidates);
    if (!from->scored || !from->candidates)
        return fail_memory(error);
    TRY(add_searches(from, out, error));
    return from->scores->lists_searches ? WHORL_OK : add_absent_probes(from, error);
}

whorl_status identification_read(identification *test, const whorl_truth *truth, output *out,
                                 whorl_error *error)
{
    reading from = {.test = test, .truth = truth};
    const whorl_status status = read_searches(&from, out, error);
    free(from.candidates);
    free(from.scored);
    whorl_scores_free(from.scores);
    return status;
}
