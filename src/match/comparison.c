#include "match/comparison.h"

/* An alignment is itself an estimate, so it may pass the caller's limit by this much. */
static const int ROTATION_SLACK = WH_TURN / 64;

WH_DUAL void wh_comparison_lay_out(wh_comparison *work, const whorl_probe *probe,
                                   const whorl_template *print, wh_room *room)
{
    work->probe = probe;
    wh_local_pairs_lay_out(&work->local, probe, room);
    work->clusters = wh_clusters_lay_out(room);
    wh_shape_lay_out(&work->print, print, room);
    wh_pairing_lay_out(&work->pairing, probe, &work->print, room);
    wh_ridge_work_lay_out(&work->ridges, &probe->lattice, room);
}

WH_LOCAL bool within_rotation(const wh_pairing *pairing)
{
    const whorl_probe *probe = pairing->probe;
    return wh_angle_gap(probe->expected_rotation, wh_pairing_rotation(pairing)) <=
           probe->max_rotation + ROTATION_SLACK;
}

WH_LOCAL float weigh(const float weights[WH_CLUES], const wh_evidence *evidence)
{
    float weight = 0;
    for (int clue = 0; clue < WH_CLUES; clue++)
        weight += weights[clue] * evidence->amounts[clue];
    return weight;
}

WH_DUAL void wh_comparison_run(wh_comparison *work, const float weights[WH_CLUES],
                               wh_alignments *tried)
{
    wh_shape_fill(&work->print);
    wh_find_local_pairs(work->probe, &work->print, &work->local);
    const int seed_count =
        wh_find_seeds(&work->probe->shape, &work->print, &work->local, work->clusters, work->seeds);

    work->best_seed = -1;
    work->weight = -INFINITY;
    for (int i = 0; i < seed_count; i++) {
        wh_pairing_grow(&work->pairing, &work->seeds[i]);
        if (!within_rotation(&work->pairing))
            continue;
        wh_evidence evidence;
        wh_weigh_minutiae(&work->pairing, &evidence);
        wh_weigh_ridges(&work->pairing, &work->ridges, &evidence);
        if (tried)
            tried->evidence[tried->count++] = evidence;
        const float weight = weigh(weights, &evidence);
        if (weight > work->weight) {
            work->weight = weight;
            work->best_seed = i;
        }
    }
}
