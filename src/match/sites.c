#include "match/sites.h"

#include "gpu/warp.h"

WH_DEVICE_FN void wh_sites_lay_out(wh_sites *sites, int count, wh_bump *bump)
{
    sites->count = count;
    sites->sites = WH_BUMP_ALLOC(bump, wh_site, count);
    sites->spare = WH_BUMP_ALLOC(bump, wh_site, count);
}

WH_DEVICE_FN void wh_sites_fill(const wh_sites *sites, const wh_minutia *minutiae)
{
    WH_WARP_FOR (i, sites->count)
        sites->sites[i] = (wh_site)minutiae[i].y << 32 | (wh_site)i << 16 | (wh_site)minutiae[i].x;
    wh_warp_sort(sites->sites, sites->spare, sites->count);
}

WH_LOCAL const wh_site *first_site_from(const wh_sites *sites, int y)
{
    const wh_site key = (wh_site)wh_max(y, 0) << 32;
    const wh_site *low = sites->sites;
    for (int length = sites->count; length > 1;) {
        const int half = length / 2;
        low += low[half - 1] < key ? half : 0;
        length -= half;
    }
    return low + (*low < key);
}

WH_DEVICE_FN wh_band wh_sites_band(const wh_sites *sites, float y, float radius)
{
    return (wh_band){first_site_from(sites, wh_pixel(y - radius)),
                     first_site_from(sites, wh_pixel(y + radius) + 1)};
}
