#include "extract/detail.h"

#include "image/resample.h"

whorl_status wh_find_detail(const whorl_image *image, wh_detail *detail, whorl_error *error)
{
    wh_plane *plane = &detail->plane;
    whorl_image *small = NULL;
    if (plane->width != image->width || plane->height != image->height) {
        WH_TRY(wh_image_resample(image, plane->width, plane->height, &small, error));
        image = small;
    }
    whorl_status status = wh_plane_from_image(image, plane, error);
    if (status == WHORL_OK)
        status = wh_plane_blur(plane, detail->radius, error);
    const size_t area = status == WHORL_OK ? wh_plane_area(plane) : 0;
    for (size_t i = 0; i < area; i++)
        plane->values[i] = (float)image->pixels[i] - plane->values[i];
    whorl_image_free(small);
    return status;
}
