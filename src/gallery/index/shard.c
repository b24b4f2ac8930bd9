#include "gallery/index/shard.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wh_shard wh_shard_of(const whorl_cluster *cluster)
{
    return cluster ? (wh_shard){cluster->member, cluster->size} : (wh_shard){0, 1};
}

wh_path wh_shard_path(const whorl_gallery *gallery, wh_shard shard)
{
    char name[64] = WH_INDEX_FOLDER;
    if (shard.size > 1)
        snprintf(name, sizeof name, WH_INDEX_FOLDER "-%d-of-%d", shard.rank + 1, shard.size);
    return wh_gallery_path(gallery, name);
}

/* Moves past `before` and a positive number, and gives that, or else 0. */
static int take_number(const char **text, const char *before)
{
    if (strncmp(*text, before, strlen(before)) != 0)
        return 0;
    const long number = strtol(*text + strlen(before), (char **)text, 10);
    return number > 0 && number <= INT_MAX ? (int)number : 0;
}

bool wh_shard_parse(const char *path, wh_shard *shard)
{
    if (strncmp(path, WH_INDEX_FOLDER, strlen(WH_INDEX_FOLDER)) != 0)
        return false;
    path += strlen(WH_INDEX_FOLDER);
    *shard = wh_shard_of(NULL);
    if (*path == '-') {
        shard->rank = take_number(&path, "-") - 1;
        shard->size = take_number(&path, "-of-");
    }
    return (*path == '\0' || *path == '/') && shard->rank >= 0 && shard->rank < shard->size;
}
