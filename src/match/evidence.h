/* What speaks for and against one alignment. Nearly every amount is a sum over minutiae or over
 * shared area, so what a print does not show counts neither way. */
#ifndef WH_MATCH_EVIDENCE_H
#define WH_MATCH_EVIDENCE_H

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

/* False if out of memory. */
bool wh_gather_evidence(const wh_pairing *pairing, wh_evidence *evidence);

#endif
