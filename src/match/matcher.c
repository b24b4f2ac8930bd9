#include "match/matcher.h"

#include "base/error.h"
#include "match/score.h"

/* An alignment is itself an estimate, so it may pass the caller's limit by this much. */
static const int ROTATION_SLACK = WH_TURN / 64;

typedef struct comparison {
    wh_shape print;
    wh_pairing best, trial;
    wh_alignments tried;
    int score;
} comparison;

static bool within_rotation(const wh_pairing *pairing)
{
    const whorl_probe *probe = pairing->probe;
    return wh_angle_gap(probe->expected_rotation, wh_angle_from_radians(pairing->rotation)) <=
           probe->max_rotation + ROTATION_SLACK;
}

/* False if out of memory. */
static bool compare(comparison *work, const whorl_probe *probe, const whorl_template *print)
{
    *work = (comparison){0};
    if (!wh_shape_init(&work->print, print) || !wh_pairing_init(&work->best, probe, &work->print) ||
        !wh_pairing_init(&work->trial, probe, &work->print))
        return false;

    wh_seed seeds[WH_MAX_SEEDS];
    const int seed_count = wh_find_seeds(probe, &work->print, seeds);
    const wh_score_model *model = wh_score_model_for(probe->features, print);
    float best_weight = -INFINITY;
    for (int i = 0; i < seed_count; i++) {
        wh_pairing_grow(&work->trial, &seeds[i]);
        if (!within_rotation(&work->trial))
            continue;
        wh_evidence *evidence = &work->tried.evidence[work->tried.count++];
        if (!wh_gather_evidence(&work->trial, evidence))
            return false;
        const float weight = wh_weigh_evidence(model, evidence);
        if (weight > best_weight) {
            const wh_pairing beaten = work->best;
            work->best = work->trial;
            work->trial = beaten;
            best_weight = weight;
        }
    }
    work->score =
        wh_calibrate(model, best_weight, wh_print_size(probe->features), wh_print_size(print));
    return true;
}

static void release(comparison *work)
{
    wh_pairing_release(&work->best);
    wh_pairing_release(&work->trial);
    wh_shape_release(&work->print);
}

static whorl_match *describe(const comparison *work)
{
    const wh_pairing *best = &work->best;
    whorl_match *match = malloc(sizeof *match + (size_t)best->pair_count * sizeof(whorl_pair));
    if (!match)
        return NULL;
    whorl_pair *pairs = (whorl_pair *)(match + 1);
    *match = (whorl_match){
        .score = (double)work->score / WH_SCORE_STEPS,
        .fmr = wh_false_match_rate(work->score),
        .rotation = best->rotation * 180 / M_PI,
        .pairs = pairs,
        .mirrored = best->probe->mirrored,
    };
    for (int i = 0; match->pair_count < (size_t)best->pair_count; i++)
        if (best->probe_partner[i] != WH_UNPAIRED)
            pairs[match->pair_count++] =
                (whorl_pair){(uint16_t)i, (uint16_t)best->probe_partner[i]};
    return match;
}

whorl_status wh_match_score(const whorl_probe *probe, const whorl_template *print, int *score,
                            whorl_error *error)
{
    comparison work;
    const bool done = compare(&work, probe, print);
    *score = work.score;
    release(&work);
    return done ? WHORL_OK : wh_fail_memory(error);
}

whorl_status wh_match_alignments(const whorl_probe *probe, const whorl_template *print,
                                 wh_alignments *alignments, whorl_error *error)
{
    comparison work;
    const bool done = compare(&work, probe, print);
    *alignments = work.tried;
    release(&work);
    return done ? WHORL_OK : wh_fail_memory(error);
}

whorl_status whorl_compare(const whorl_probe *probe, const whorl_template *print,
                           whorl_match **match, whorl_error *error)
{
    comparison work;
    *match = compare(&work, probe, print) ? describe(&work) : NULL;
    release(&work);
    return *match ? WHORL_OK : wh_fail_memory(error);
}

void whorl_match_free(whorl_match *match)
{
    free(match);
}
