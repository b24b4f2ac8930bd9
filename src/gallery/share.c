#include "gallery/share.h"

#include <stdio.h>

wh_path wh_share_path(const whorl_gallery *gallery, const whorl_cluster *cluster)
{
    char name[64] = WH_INDEX_FILE;
    if (cluster && cluster->size > 1)
        snprintf(name, sizeof name, WH_INDEX_FILE "-%d-of-%d", cluster->member + 1, cluster->size);
    return wh_gallery_path(gallery, name);
}
