/* What the converters' programs print about a file. It can quote the file, so none is trusted. */
#ifndef WH_FORMATS_IMAGE_LISTING_H
#define WH_FORMATS_IMAGE_LISTING_H

#include "whorl/formats.h"

typedef struct wh_listed_page {
    whorl_point inches; /* as it is shown */
    /* Of its largest image, or 0. The resolution is rounded. */
    whorl_point pixels, ppi;
} wh_listed_page;

/* It starts zeroed. A count above WHORL_MAX_PRINTS_PER_FILE says only that there are too many. */
typedef struct wh_listing {
    wh_listed_page pages[WHORL_MAX_PRINTS_PER_FILE + 1];
    size_t count;
} wh_listing;

typedef void wh_listing_reader(const whorl_bytes *text, wh_listing *listing);

wh_listing_reader wh_read_heif_info;
wh_listing_reader wh_read_pdfinfo;
wh_listing_reader wh_read_pdfimages; /* after pdfinfo */

#endif
