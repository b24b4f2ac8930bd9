#include "gallery/index/shard.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wh_share wh_share_of(const whorl_cluster *cluster)
{
    return cluster ? (wh_share){cluster->member, cluster->size} : (wh_share){0, 1};
}

wh_path wh_share_path(const whorl_gallery *gallery, wh_share share)
{
    char name[64] = WH_INDEX_FOLDER;
    if (share.size > 1)
        snprintf(name, sizeof name, WH_INDEX_FOLDER "-%d-of-%d", share.member + 1, share.size);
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

bool wh_share_parse(const char *path, wh_share *share)
{
    if (strncmp(path, WH_INDEX_FOLDER, strlen(WH_INDEX_FOLDER)) != 0)
        return false;
    path += strlen(WH_INDEX_FOLDER);
    *share = wh_share_of(NULL);
    if (*path == '-') {
        share->member = take_number(&path, "-") - 1;
        share->size = take_number(&path, "-of-");
    }
    return (*path == '\0' || *path == '/') && share->member >= 0 && share->member < share->size;
}
