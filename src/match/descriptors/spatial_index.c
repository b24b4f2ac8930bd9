#include "match/descriptors/spatial_index.h"

#include "gpu/warp.h"

WH_DEVICE_FN void wh_spatial_index_lay_out(wh_spatial_index *spatial_index, int count,
                                           wh_bump *bump)
{
    spatial_index->count = count;
    spatial_index->keys = WH_BUMP_ALLOC(bump, wh_spatial_key, count);
    spatial_index->spare = WH_BUMP_ALLOC(bump, wh_spatial_key, count);
}

WH_DEVICE_FN void wh_spatial_index_fill(const wh_spatial_index *spatial_index,
                                        const wh_minutia *minutiae)
{
    WH_WARP_FOR (i, spatial_index->count)
        spatial_index->keys[i] = (wh_spatial_key)minutiae[i].y << 32 | (wh_spatial_key)i << 16 |
                                 (wh_spatial_key)minutiae[i].x;
    wh_warp_sort(spatial_index->keys, spatial_index->spare, spatial_index->count);
}

WH_LOCAL const wh_spatial_key *first_key_from(const wh_spatial_index *spatial_index, int y)
{
    const wh_spatial_key key = (wh_spatial_key)wh_max(y, 0) << 32;
    const wh_spatial_key *low = spatial_index->keys;
    for (int length = spatial_index->count; length > 1;) {
        const int half = length / 2;
        low += low[half - 1] < key ? half : 0;
        length -= half;
    }
    return low + (*low < key);
}

WH_DEVICE_FN wh_band wh_spatial_index_band(const wh_spatial_index *spatial_index, float y,
                                           float radius)
{
    return (wh_band){first_key_from(spatial_index, wh_pixel(y - radius)),
                     first_key_from(spatial_index, wh_pixel(y + radius) + 1)};
}
