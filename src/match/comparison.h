/* One probe against one print, from descriptors to the weight of the best alignment. This and all
 * that it calls is written for a warp, and is the same code on the CPU and on the GPU. */
#ifndef WH_MATCH_COMPARISON_H
#define WH_MATCH_COMPARISON_H

#include "match/ridge_evidence.h"

typedef struct wh_comparison {
    const whorl_probe *probe;
    wh_descriptors print;
    wh_local_pairs local;
    wh_clusters *clusters;
    wh_seeds *seeds;
    wh_pairing pairing;
    wh_ridge_work ridges;

    int best_seed; /* negative if no alignment keeps to the rotation limit */
    float best_slack;
    float weight;
} wh_comparison;

typedef struct wh_alignments {
    wh_evidence evidence[WH_MAX_SEEDS];
    int count;
} wh_alignments;

WH_DEVICE_FN void wh_comparison_lay_out(wh_comparison *work, const whorl_probe *probe,
                                        const whorl_template *print, wh_bump *bump);

/* The stages hand everything on through the scratch memory, so each may run on a `work` laid out
 * anew. */
typedef enum wh_comparison_stage {
    WH_STAGE_DESCRIPTORS,
    WH_STAGE_LOCAL_PAIRS,
    WH_STAGE_CLUSTERS,
    WH_STAGE_ALIGNMENTS,
    WH_COMPARISON_STAGES,
} wh_comparison_stage;

/* `tried`, unless NULL, gets the evidence for every alignment. */
WH_DEVICE_FN void wh_comparison_step(wh_comparison *work, wh_comparison_stage stage,
                                     const float weights[WH_SCORE_TERMS], wh_alignments *tried);

#endif
