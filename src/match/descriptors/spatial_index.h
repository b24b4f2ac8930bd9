/* A print's minutiae from top to bottom, so that those near a point lie in one band. */
#ifndef WH_MATCH_DESCRIPTORS_SPATIAL_INDEX_H
#define WH_MATCH_DESCRIPTORS_SPATIAL_INDEX_H

#include "base/bump.h"
#include "template/frame.h"

/* y, the minutia's number and x, sixteen bits each from the top down. */
typedef uint64_t wh_spatial_key;

typedef struct wh_spatial_index {
    wh_spatial_key *keys, *spare;
    int count;
} wh_spatial_index;

typedef struct wh_band {
    const wh_spatial_key *first, *end;
} wh_band;

WH_DEVICE_FN void wh_spatial_index_lay_out(wh_spatial_index *spatial_index, int count,
                                           wh_bump *bump);
WH_DEVICE_FN void wh_spatial_index_fill(const wh_spatial_index *spatial_index,
                                        const wh_minutia *minutiae);

/* The minutiae within `radius` of the height `y`. */
WH_DEVICE_FN wh_band wh_spatial_index_band(const wh_spatial_index *spatial_index, float y,
                                           float radius);

WH_INLINE int wh_spatial_key_number(wh_spatial_key key)
{
    return (uint16_t)(key >> 16);
}

WH_INLINE wh_point wh_spatial_key_position(wh_spatial_key key)
{
    return (wh_point){(float)(uint16_t)key, (float)(uint16_t)(key >> 32)};
}

#endif
