/* `whorl serve`: what all requests share. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "os/thread.h"
#include "server/http/limits.h"
#include "server/http/tokens.h"
#include "server/routes/cache.h"
#include "server/routes/group_commit.h"
#include "server/routes/metrics.h"
#include "server/routes/tasks.h"

typedef struct server {
    const arguments *args;
    const char *path; /* of the gallery */
    size_t max_body;  /* bytes */
    tokens accepted;
    limits held;
    metrics *counted;
    group_commit unlogged;
    whorl_resident *resident;
    whorl_extractor *extractor;
    whorl_liveness_model *model; /* or NULL */
    cache cached;
    task_list tasks;
    wh_mutex sign_in_lock; /* one password is checked at a time */
    _Atomic int signing_in;
    wh_mutex latents_lock; /* one search of the unsolved latents runs at a time */
} server;

#endif
