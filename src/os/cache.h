/* Results that are slow to make, kept for their owner alone in $XDG_CACHE_HOME/whorl or
 * ~/.cache/whorl. Nothing here fails: what cannot be kept or trusted is made again. */
#ifndef WH_OS_CACHE_H
#define WH_OS_CACHE_H

#include "os/file.h"

/* `key` holds all that the result depends on. False unless the entry is there and whole. */
bool wh_cache_load(wh_span key, whorl_bytes *result);

void wh_cache_store(wh_span key, wh_span result);

#endif
