#include "match/neighbours.h"

#include <string.h>

bool wh_sites_init(wh_sites *sites, const whorl_template *features)
{
    wh_room room = {0};
    wh_sites_lay_out(sites, features->minutia_count, &room);
    room.next = (uintptr_t)malloc(room.next);
    wh_sites_lay_out(sites, features->minutia_count, &room);
    if (sites->sites)
        wh_sites_fill(sites, features->minutiae);
    return sites->sites != NULL;
}

void wh_sites_release(wh_sites *sites)
{
    free(sites->sites);
    sites->sites = NULL;
}

/* Leaves the nearest of `count` neighbours in order, and returns how many that is. */
static int keep_nearest(wh_neighbour *list, int count)
{
    for (int i = 1; i < count; i++) {
        const wh_neighbour moving = list[i];
        int slot = i;
        for (; slot > 0 && list[slot - 1].distance_squared > moving.distance_squared; slot--)
            list[slot] = list[slot - 1];
        list[slot] = moving;
    }
    return wh_min(count, WH_MAX_NEIGHBOURS);
}

int wh_sites_near(const wh_sites *sites, wh_point centre, float radius, int except,
                  wh_neighbour found[WH_MAX_NEIGHBOURS])
{
    wh_neighbour list[2 * WH_MAX_NEIGHBOURS] = {0};
    int count = 0;
    const wh_band band = wh_sites_band(sites, centre.y, radius);
    for (const wh_site *site = band.first; site < band.end; site++) {
        /* Written always and counted if near: a branch here would be a coin toss. */
        const float distance = wh_distance_squared(wh_site_position(*site), centre);
        list[count] = (wh_neighbour){wh_site_number(*site), distance};
        count += (distance <= radius * radius) & (wh_site_number(*site) != except);
        if (count == (int)WH_COUNT(list))
            count = keep_nearest(list, count);
    }
    count = keep_nearest(list, count);
    memcpy(found, list, (size_t)count * sizeof *list);
    return count;
}
