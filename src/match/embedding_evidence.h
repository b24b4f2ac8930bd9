/* Comparing the embeddings of the pairs that an alignment has found. */
#ifndef WH_MATCH_EMBEDDING_EVIDENCE_H
#define WH_MATCH_EMBEDDING_EVIDENCE_H

#include "match/evidence.h"

/* Fills in the terms that need both prints' embeddings; without them they are 0. */
WH_DEVICE_FN void wh_weigh_embeddings(const wh_pairing *pairing, wh_evidence *evidence);

#endif
