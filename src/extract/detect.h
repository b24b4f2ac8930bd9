/* Possible minutiae: the tips of ridges, which are endings, and of valleys, which are forks. */
#ifndef WH_EXTRACT_DETECT_H
#define WH_EXTRACT_DETECT_H

#include "extract/skeleton.h"
#include "whorl/template.h"

typedef enum wh_detector {
    WH_BY_SKELETON,
    WH_BY_HEAT,
    WH_BY_BOTH,
} wh_detector;

typedef struct wh_detection {
    float x, y;
    float direction; /* radians, back along the ridge or valley */
    float period;
    float length;    /* in periods, of the line behind the tip, as far as it was followed */
    float agreement; /* cosine between that line and the flow */
    whorl_minutia_type type;
    wh_detector detector;
    float quality; /* 0 to 1; 0 marks a false one */
} wh_detection;

typedef struct wh_detections {
    wh_detection *items; /* for the caller to free */
    size_t count, capacity;
} wh_detections;

whorl_status wh_add_detection(wh_detections *list, const wh_detection *tip, whorl_error *error);

/* Appends the skeleton's tips, except those of spurs and specks and those at the print's edge. */
whorl_status wh_detect_minutiae(const wh_ridges *ridges, const wh_skeleton *skeleton,
                                wh_detections *detections, whorl_error *error);

/* Whether the circle of this radius lies on the print. */
bool wh_is_interior(const wh_ridges *ridges, float x, float y, float radius);

#endif
