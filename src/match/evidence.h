/* What speaks for and against one alignment. What a print does not show counts neither way. */
#ifndef WH_MATCH_EVIDENCE_H
#define WH_MATCH_EVIDENCE_H

#include "gpu/warp.h"
#include "match/pairing.h"

typedef enum wh_score_term {
    WH_ONE,

    /* Logarithms: larger prints offer more chances. */
    WH_SMALLER_SIZE,
    WH_LARGER_SIZE,
    WH_EXCESS_SIZE, /* beyond the sizes that the weights were fitted on */

    WH_PAIRS,
    WH_ROOT_PAIRS,
    WH_SURE_PAIRS,
    WH_PAIR_ODDS,
    WH_MEAN_PAIR_ODDS,
    WH_ISOLATED_PAIRS,
    WH_TYPE_ODDS,

    WH_PROBE_MISSES, /* unpaired where the other print is clear */
    WH_PRINT_MISSES,
    WH_CLEAR_MISSES, /* sure, where the alignment is sure too, and with no near partner */
    WH_OVERHANG,     /* neither print lies within the other */
    WH_PAIRED_SHARE, /* sure pairs, against those and the clear misses */

    /* With both maps: how much of the skin round the pairs has ridges that stay in step. Fingers of
     * one pattern agree over any area, so these are shares, and grow only with the pairs. */
    WH_NEAR_COHERENCE, /* between neighbouring samples */
    WH_FAR_COHERENCE,  /* at twice that distance, which a missing minutia is likelier to upset */
    WH_COHERENT_PAIRS, /* the pairs times that */

    /* With both embeddings: how those of the pairs agree, counting each piece of skin once. */
    WH_EMBEDDING_ODDS,
    WH_EMBEDDING_SHARE, /* those odds for each cell that both prints show */
    WH_CLOSE_CELLS,     /* cells that agree better than a common flow explains */
    WH_BEST_EMBEDDING,  /* the odds of the best pair */

    WH_SCORE_TERMS,
} wh_score_term;

typedef struct wh_evidence {
    float amounts[WH_SCORE_TERMS];
} wh_evidence;

/* Amounts are tallied in fixed point, so that a warp can add them up in any order. */
#define WH_TALLY_STEPS 512.0f

WH_INLINE int wh_tally_steps(float amount)
{
    return wh_round(amount * WH_TALLY_STEPS);
}

WH_LOCAL float wh_tally_total(int steps)
{
    return (float)wh_warp_sum(steps) / WH_TALLY_STEPS;
}

/* Fills in the terms that the minutiae give. */
WH_DEVICE_FN void wh_weigh_minutiae(const wh_pairing *pairing, wh_evidence *evidence);

#endif
