/* A rectangle of floats: an image under way, or one quantity on the analysis grid. */
#ifndef WH_ENHANCE_PLANE_H
#define WH_ENHANCE_PLANE_H

#include "base/error.h"
#include "base/numeric.h"
#include "image/image.h"

WHORL_BEGIN

typedef struct wh_plane {
    int width, height;
    float *values;
} wh_plane;

/* Each leaves a plane that is safe to free, even on failure. A new one holds zeros, and one
 * that is only allocated is not yet set. */
whorl_status wh_plane_allocate(int width, int height, wh_plane *plane, whorl_error *error);
whorl_status wh_plane_new(int width, int height, wh_plane *plane, whorl_error *error);
whorl_status wh_plane_copy(const wh_plane *source, wh_plane *plane, whorl_error *error);
whorl_status wh_plane_from_image(const whorl_image *image, wh_plane *plane, whorl_error *error);
void wh_plane_free(wh_plane *plane);

/* A tent-shaped mean reaching 2 * radius each way, at a cost that does not depend on it. */
whorl_status wh_plane_blur(wh_plane *plane, int radius, whorl_error *error);

/* The same bits for a plane on the GPU, with a radius of at most 10. It only queues the work, which
 * needs a spare plane there. */
whorl_status wh_plane_blur_resident(const wh_plane *plane, int radius, float *spare, void *stream,
                                    whorl_error *error);

/* Lowers every peak too narrow to hold a square reaching `radius` each way. */
whorl_status wh_plane_open(wh_plane *plane, int radius, whorl_error *error);

WH_INLINE size_t wh_plane_area(const wh_plane *plane)
{
    return (size_t)plane->width * (size_t)plane->height;
}

WH_INLINE float *wh_plane_row(const wh_plane *plane, int y)
{
    return plane->values + (size_t)y * (size_t)plane->width;
}

/* The edge continues outwards. */
WH_INLINE float wh_plane_at(const wh_plane *plane, int x, int y)
{
    return wh_plane_row(plane, wh_clamp(y, 0, plane->height - 1))[wh_clamp(x, 0, plane->width - 1)];
}

/* Bilinear. */
WH_INLINE float wh_plane_sample(const wh_plane *plane, float x, float y)
{
    x = wh_clampf(x, 0, (float)(plane->width - 1));
    y = wh_clampf(y, 0, (float)(plane->height - 1));
    const int left = (int)x;
    const int top = (int)y;
    const int right = wh_min(left + 1, plane->width - 1);
    const float *upper = wh_plane_row(plane, top);
    const float *lower = wh_plane_row(plane, wh_min(top + 1, plane->height - 1));
    const float above = upper[left] + (upper[right] - upper[left]) * (x - (float)left);
    const float below = lower[left] + (lower[right] - lower[left]) * (x - (float)left);
    return above + (below - above) * (y - (float)top);
}

WHORL_END

#endif
