#include "match/neighbours.h"

#include <string.h>

static int compare_sites(const void *first, const void *second)
{
    const wh_site *a = first;
    const wh_site *b = second;
    return a->y != b->y ? a->y - b->y : a->number - b->number;
}

bool wh_sites_init(wh_sites *sites, const whorl_template *features)
{
    sites->count = features->minutia_count;
    sites->sites = malloc((size_t)sites->count * sizeof(wh_site));
    if (!sites->sites)
        return false;
    for (int i = 0; i < sites->count; i++)
        sites->sites[i] = (wh_site){features->minutiae[i].x, features->minutiae[i].y, (uint16_t)i};
    qsort(sites->sites, (size_t)sites->count, sizeof(wh_site), compare_sites);
    return true;
}

void wh_sites_release(wh_sites *sites)
{
    free(sites->sites);
    sites->sites = NULL;
}

static int first_site_below(const wh_sites *sites, float y)
{
    int low = 0;
    for (int length = sites->count; length > 1;) {
        const int half = length / 2;
        low += (float)sites->sites[low + half - 1].y < y ? half : 0;
        length -= half;
    }
    return low;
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
    const wh_site *end = sites->sites + sites->count;
    for (const wh_site *site = sites->sites + first_site_below(sites, centre.y - radius);
         site < end && (float)site->y <= centre.y + radius; site++) {
        /* Written always and counted if near: a branch here would be a coin toss. */
        const float distance = wh_distance_squared((wh_point){site->x, site->y}, centre);
        list[count] = (wh_neighbour){site->number, distance};
        count += (distance <= radius * radius) & (site->number != except);
        if (count == (int)WH_COUNT(list))
            count = keep_nearest(list, count);
    }
    count = keep_nearest(list, count);
    memcpy(found, list, (size_t)count * sizeof *list);
    return count;
}
