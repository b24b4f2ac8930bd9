#include "match/neighbours.h"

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

int wh_sites_near(const wh_sites *sites, wh_point centre, float radius, int except,
                  wh_neighbour found[WH_MAX_NEIGHBOURS])
{
    int count = 0;
    for (int i = first_site_below(sites, centre.y - radius); i < sites->count; i++) {
        const wh_site *site = &sites->sites[i];
        if ((float)site->y > centre.y + radius)
            break;
        const float distance = wh_distance_squared((wh_point){site->x, site->y}, centre);
        if (distance > radius * radius || site->number == except)
            continue;
        if (count == WH_MAX_NEIGHBOURS && distance >= found[count - 1].distance_squared)
            continue;
        int slot = count < WH_MAX_NEIGHBOURS ? count++ : count - 1;
        for (; slot > 0 && found[slot - 1].distance_squared > distance; slot--)
            found[slot] = found[slot - 1];
        found[slot] = (wh_neighbour){site->number, distance};
    }
    return count;
}
