/* What speaks for and against one alignment. Nearly every amount is a sum over minutiae or over
 * shared area, so what a print does not show counts neither way. */
#ifndef WH_MATCH_EVIDENCE_H
#define WH_MATCH_EVIDENCE_H

#include "base/team.h"
#include "match/pairing.h"

typedef enum wh_clue {
    WH_PAIR_ODDS,
    WH_PAIRS,
    WH_SURE_PAIRS,
    WH_ISOLATED_PAIRS,
    WH_PAIR_SIMILARITY,
    WH_TYPE_CLASHES,

    WH_PROBE_MISSES, /* unpaired where the other print is clear */
    WH_PRINT_MISSES,
    WH_CROSSING_MINUTIAE, /* unpaired, and lying across the other's ridges */
    WH_OVERHANG,          /* neither print lies within the other */

    /* These need both maps. */
    WH_SHARED_AREA,
    WH_FLOW_FIT,
    WH_FLOW_CLASH,
    WH_PERIOD_FIT,
    WH_PHASE_FIT,
    WH_NEAR_COHERENCE, /* the ridges may be out of step, but equally so at linked samples */
    WH_FAR_COHERENCE,

    WH_CLUES,
} wh_clue;

typedef struct wh_evidence {
    float amounts[WH_CLUES];
} wh_evidence;

/* Amounts are tallied in fixed point, so that a team can add them up in any order. */
#define WH_TALLY_STEPS 512.0f

WH_INLINE int wh_tally_steps(float amount)
{
    return wh_round(amount * WH_TALLY_STEPS);
}

WH_LOCAL float wh_tally_total(int steps)
{
    return (float)wh_team_sum(steps) / WH_TALLY_STEPS;
}

/* Fills in the clues that the minutiae give. */
WH_DUAL void wh_weigh_minutiae(const wh_pairing *pairing, wh_evidence *evidence);

#endif
