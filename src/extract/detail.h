/* An image made smaller, less its local mean: what spacing.c looks for waves in. */
#ifndef WH_EXTRACT_DETAIL_H
#define WH_EXTRACT_DETAIL_H

#include "enhance/plane.h"
#include "gpu/stream.h"

WHORL_BEGIN

enum {
    WH_MAX_DETAILS = 10
};

typedef struct wh_detail {
    wh_plane plane;
    int radius; /* of the mean, as for wh_plane_blur_resident */
} wh_detail;

/* The caller gives the plane its size, and frees it even after a failure. */
whorl_status wh_find_detail(const whorl_image *image, wh_detail *detail, whorl_error *error);

/* Several at once, to the same bits. Their values lie in the stream's pinned buffer. */
whorl_status wh_find_details_cuda(wh_gpu_stream *stream, const whorl_image *image,
                                  wh_detail *details, int count, whorl_error *error);

WHORL_END

#endif
