/* Searches for people who may not be in the gallery. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "whorl/eval.h"

whorl_judged_search whorl_judge_search(const whorl_trial *candidates, size_t count, bool cut_short)
{
    whorl_judged_search result = {
        .rank = whorl_mate_rank(candidates, count, cut_short),
        .rival_score = -INFINITY,
        .mate_enrolled = true,
    };
    result.mate_score = result.rank == 1 ? candidates[0].score : -INFINITY;
    while (result.rival < count && candidates[result.rival].mated)
        result.rival++;
    if (result.rival < count)
        result.rival_score = candidates[result.rival].score;
    else if (cut_short && count > 0)
        result.rival_score = candidates[count - 1].score; /* the most that an unseen one can have */
    return result;
}

whorl_status whorl_open_set_create(const whorl_judged_search *searches, size_t count,
                                   whorl_det **det, whorl_error *error)
{
    *det = NULL;
    whorl_trial *trials = calloc(2 * count + 1, sizeof *trials);
    if (!trials)
        return wh_fail_memory(error);
    size_t trial_count = 0;
    for (size_t i = 0; i < count; i++) {
        trials[trial_count++] = (whorl_trial){searches[i].rival_score, false};
        if (searches[i].mate_enrolled)
            trials[trial_count++] = (whorl_trial){searches[i].mate_score, true};
    }
    const whorl_status status = whorl_det_create(trials, trial_count, det, error);
    free(trials);
    return status;
}
