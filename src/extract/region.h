/* The part of an image that an examiner has drawn round. */
#ifndef WH_EXTRACT_REGION_H
#define WH_EXTRACT_REGION_H

#include "image/image.h"
#include "template/template.h"

/* A print's region and some of its surroundings, with dark ridges. */
typedef struct wh_cutting {
    whorl_image *image; /* the caller frees it */
    int left, top;      /* where it starts, in the whole image's pixels... */
    int column, row;    /* ...and in map cells */
} wh_cutting;

whorl_status wh_check_region(const whorl_print *print, whorl_error *error);
bool wh_region_holds(const whorl_region *region, double x, double y);

/* The region must have been checked. */
whorl_status wh_cut_region(const whorl_print *print, wh_cutting *cutting, whorl_error *error);

#endif
