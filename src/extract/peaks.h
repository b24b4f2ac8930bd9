/* Minutiae where a front end's heat map peaks. */
#ifndef WH_EXTRACT_PEAKS_H
#define WH_EXTRACT_PEAKS_H

#include "extract/detect.h"

/* Appends the peaks on the print, with their heat as their quality. */
whorl_status wh_find_peaks(const wh_ridges *ridges, wh_detections *peaks, whorl_error *error);

#endif
