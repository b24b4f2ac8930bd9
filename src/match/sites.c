#include "match/sites.h"

#include "base/team.h"

WH_DUAL void wh_sites_lay_out(wh_sites *sites, int count, wh_room *room)
{
    sites->count = count;
    sites->sites = WH_TAKE(room, wh_site, count);
    sites->spare = WH_TAKE(room, wh_site, count);
}

WH_DUAL void wh_sites_fill(const wh_sites *sites, const wh_minutia *minutiae)
{
    WH_TEAM_FOR (i, sites->count)
        sites->sites[i] = (wh_site)minutiae[i].y << 32 | (wh_site)i << 16 | (wh_site)minutiae[i].x;
    wh_team_sort(sites->sites, sites->spare, sites->count);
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

WH_DUAL wh_band wh_sites_band(const wh_sites *sites, float y, float radius)
{
    return (wh_band){first_site_from(sites, wh_pixel(y - radius)),
                     first_site_from(sites, wh_pixel(y + radius) + 1)};
}
