/* Telling real minutiae from false ones. */
#ifndef WH_EXTRACT_SIFT_H
#define WH_EXTRACT_SIFT_H

#include "extract/candidates.h"

/* Drops the false candidates, and gives the rest a quality. Their order changes. */
void wh_sift_candidates(const wh_ridges *ridges, wh_candidates *candidates);

/* Joins sifted tips and the heat's peaks that mark the same minutia, and weighs the witnesses. */
void wh_fuse_candidates(wh_candidates *candidates);

#endif
