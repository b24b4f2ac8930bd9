#include "match/matcher.h"

#include "base/error.h"
#include "base/numeric.h"
#include "match/score.h"
#include "whorl/found_marks.h"

size_t wh_match_scratch_size(const whorl_probe *probe, int minutia_count)
{
    wh_map_cell any_map;
    const whorl_template largest = {.minutia_count = minutia_count, .map = &any_map};
    wh_comparison work;
    wh_bump bump = {0};
    wh_comparison_lay_out(&work, probe, &largest, &bump);
    return bump.next;
}

/* Returns the block that `work` lies in, for the caller to free; NULL if out of memory. */
static void *compare(wh_comparison *work, const whorl_probe *probe, const whorl_template *print,
                     wh_alignments *tried, int *score)
{
    void *block = malloc(wh_match_scratch_size(probe, print->minutia_count));
    if (!block)
        return NULL;
    const float *weights =
        wh_term_weights(wh_template_content(probe->features), wh_template_content(print));
    wh_comparison_lay_out(work, probe, print, &(wh_bump){(uintptr_t)block});
    for (int stage = 0; stage < WH_COMPARISON_STAGES; stage++)
        wh_comparison_step(work, stage, weights, tried);
    *score = wh_calibrate(work->weight);
    return block;
}

static whorl_status finish(void *block, whorl_error *error)
{
    const whorl_status status = block ? WHORL_OK : wh_fail_memory(error);
    free(block);
    return status;
}

whorl_status wh_match_score(const whorl_probe *probe, const whorl_template *print, int *score,
                            whorl_error *error)
{
    wh_comparison work;
    return finish(compare(&work, probe, print, NULL, score), error);
}

whorl_status wh_match_alignments(const whorl_probe *probe, const whorl_template *print,
                                 wh_alignments *tried, whorl_error *error)
{
    wh_comparison work;
    int score;
    tried->count = 0;
    return finish(compare(&work, probe, print, tried, &score), error);
}

static void refer_to_sources(const wh_minutia_source *sources, whorl_pair *pairs,
                             whorl_match *match)
{
    size_t counts[WHORL_MAX_FOUND_MARKS + 1] = {0};
    for (size_t i = 0; i < match->pair_count; i++) {
        const wh_minutia_source source = sources[pairs[i].probe];
        pairs[i].probe = source.number;
        if (source.mark && ++counts[source.mark] > counts[match->mark])
            match->mark = source.mark;
    }
}

static whorl_match *describe(wh_comparison *work, int score)
{
    whorl_match *match =
        malloc(sizeof *match + (size_t)work->probe->descriptors.count * sizeof(whorl_pair));
    if (!match)
        return NULL;
    whorl_pair *pairs = (whorl_pair *)(match + 1);
    *match = (whorl_match){
        .score = (double)score / WH_SCORE_STEPS,
        .fmr = wh_false_match_rate(score),
        .pairs = pairs,
        .mirrored = work->probe->mirrored,
    };
    if (work->best_seed < 0)
        return match;

    wh_pairing *best = &work->pairing;
    wh_pairing_grow(best, &work->seeds->list[work->best_seed], work->best_slack);
    match->rotation = atan2((double)best->spline.rigid.to.sin, (double)best->spline.rigid.to.cos) *
                      180 / WH_PI_DOUBLE;
    for (int i = 0; i < work->probe->descriptors.count; i++)
        if (best->probe_partner[i] != WH_UNPAIRED)
            pairs[match->pair_count++] =
                (whorl_pair){(uint16_t)i, (uint16_t)best->probe_partner[i]};
    if (work->probe->sources)
        refer_to_sources(work->probe->sources, pairs, match);
    return match;
}

whorl_status whorl_compare(const whorl_probe *probe, const whorl_template *print,
                           whorl_match **match, whorl_error *error)
{
    wh_comparison work;
    int score;
    void *block = compare(&work, probe, print, NULL, &score);
    *match = block ? describe(&work, score) : NULL;
    free(block);
    return *match ? WHORL_OK : wh_fail_memory(error);
}

void whorl_match_free(whorl_match *match)
{
    free(match);
}
