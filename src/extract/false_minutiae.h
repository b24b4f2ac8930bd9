/* Telling real minutiae from false ones. */
#ifndef WH_EXTRACT_FALSE_MINUTIAE_H
#define WH_EXTRACT_FALSE_MINUTIAE_H

#include "extract/detect.h"

/* Drops the false detections, and gives the rest a quality. Their order changes. */
void wh_drop_false_minutiae(const wh_ridges *ridges, wh_detections *detections);

/* Joins true tips and the heat's peaks that mark the same minutia, and weighs the detectors. */
void wh_fuse_detections(wh_detections *detections);

#endif
