/* Comparing the ridges themselves, once the minutiae have aligned two prints. */
#ifndef WH_MATCH_RIDGE_EVIDENCE_H
#define WH_MATCH_RIDGE_EVIDENCE_H

#include "match/evidence.h"

/* Fills in the clues that need both maps. False if out of memory. */
bool wh_weigh_ridges(const wh_pairing *pairing, float evidence[WH_CLUES]);

#endif
