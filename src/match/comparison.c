#include "match/comparison.h"

#include "match/embedding_evidence.h"
#include "match/score.h"

/* An alignment is itself an estimate, so it may pass the caller's limit by this much. */
static const int ROTATION_SLACK = WH_TURN / 64;

/* For a finger that was twisted on the surface. */
static const float LOOSE_SLACK = 8;

WH_DEVICE_FN void wh_comparison_lay_out(wh_comparison *work, const whorl_probe *probe,
                                        const whorl_template *print, wh_bump *bump)
{
    work->probe = probe;
    wh_local_pairs_lay_out(&work->local, probe, bump);
    work->clusters = wh_clusters_lay_out(bump);
    work->seeds = WH_BUMP_ALLOC(bump, wh_seeds, 1);
    wh_descriptors_lay_out(&work->print, print,
                           !(probe->descriptors.features.embeddings && print->embeddings), bump);
    wh_pairing_lay_out(&work->pairing, probe, &work->print, bump);
    wh_ridge_work_lay_out(&work->ridges, &probe->sample_grid, bump);
}

WH_LOCAL bool within_rotation(const wh_pairing *pairing)
{
    const whorl_probe *probe = pairing->probe;
    return wh_angle_gap(probe->expected_rotation, wh_pairing_rotation(pairing)) <=
           probe->max_rotation + ROTATION_SLACK;
}

WH_LOCAL void try_alignments(wh_comparison *work, const float weights[WH_SCORE_TERMS],
                             wh_alignments *tried)
{
    work->best_seed = -1;
    work->weight = -INFINITY;
    /* Embeddings leave few rival seeds, and are sure enough to guide a loose spline. So the last
     * try goes to the best seed again, with one. */
    const bool loosens = !work->print.cylinders && work->seeds->count > 0;
    const int tries = wh_min(work->seeds->count + loosens, WH_MAX_SEEDS);
    for (int i = 0; i < tries; i++) {
        const bool is_loose = loosens && i == tries - 1;
        const int seed = is_loose ? 0 : i;
        wh_pairing_grow(&work->pairing, &work->seeds->list[seed], is_loose ? LOOSE_SLACK : 1);
        if (!within_rotation(&work->pairing))
            continue;
        wh_evidence evidence;
        wh_weigh_minutiae(&work->pairing, &evidence);
        wh_weigh_ridges(&work->pairing, &work->ridges, &evidence);
        wh_weigh_embeddings(&work->pairing, &evidence);
        if (tried)
            tried->evidence[tried->count++] = evidence;
        const float weight = wh_weigh(weights, &evidence);
        if (weight > work->weight) {
            work->weight = weight;
            work->best_seed = seed;
            work->best_slack = work->pairing.spline.slack;
        }
    }
}

WH_DEVICE_FN void wh_comparison_step(wh_comparison *work, wh_comparison_stage stage,
                                     const float weights[WH_SCORE_TERMS], wh_alignments *tried)
{
    if (stage == WH_STAGE_DESCRIPTORS)
        wh_descriptors_fill(&work->print);
    else if (stage == WH_STAGE_LOCAL_PAIRS)
        wh_find_local_pairs(work->probe, &work->print, &work->local);
    else if (stage == WH_STAGE_CLUSTERS)
        wh_find_seeds(&work->probe->descriptors, &work->print, &work->local, work->clusters,
                      work->seeds);
    else
        try_alignments(work, weights, tried);
}
