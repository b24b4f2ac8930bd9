/* Getting at a raster's samples. */
#ifndef WH_IMAGE_RASTER_H
#define WH_IMAGE_RASTER_H

#include "base/host_device.h"
#include "whorl/raster.h"

/* Refuses a raster that a caller filled in wrongly. */
whorl_status wh_raster_check(const whorl_raster *raster, whorl_error *error);

/* Names the first sample that is NaN or infinite. */
whorl_status wh_raster_check_finite(const whorl_raster *raster, whorl_error *error);

WH_INLINE size_t wh_sample_size(whorl_depth depth)
{
    return (size_t)1 << depth;
}

WH_INLINE size_t wh_row_samples(const whorl_raster *raster)
{
    return (size_t)raster->width * (size_t)raster->channels;
}

WH_INLINE size_t wh_row_bytes(const whorl_raster *raster)
{
    return wh_row_samples(raster) * wh_sample_size(raster->depth);
}

WH_INLINE uint8_t *wh_raster_row(const whorl_raster *raster, int y)
{
    return (uint8_t *)raster->samples + (size_t)y * raster->stride;
}

WH_INLINE float wh_sample_get(const void *row, whorl_depth depth, size_t at)
{
    if (depth == WHORL_DEPTH_FLOAT)
        return ((const float *)row)[at];
    return depth == WHORL_DEPTH_8 ? ((const uint8_t *)row)[at] : ((const uint16_t *)row)[at];
}

/* Added to a float from 0 to 65535, this leaves the nearest whole number in its lowest bits. */
#define WH_ROUNDER 0x1p23F

/* Halves go to the even neighbour, and NaN to 0. */
WH_INLINE unsigned wh_nearest_level(float value, float white)
{
    const float above = value > 0 ? value : 0;
    return (unsigned)((above < white ? above : white) + WH_ROUNDER - WH_ROUNDER);
}

WH_INLINE void wh_sample_set(void *row, whorl_depth depth, size_t at, float value)
{
    if (depth == WHORL_DEPTH_FLOAT)
        ((float *)row)[at] = value;
    else if (depth == WHORL_DEPTH_8)
        ((uint8_t *)row)[at] = (uint8_t)wh_nearest_level(value, UINT8_MAX);
    else
        ((uint16_t *)row)[at] = (uint16_t)wh_nearest_level(value, UINT16_MAX);
}

#endif
