/* Small pieces of memory that are released together, such as copies of rows. */
#ifndef WH_BASE_ARENA_H
#define WH_BASE_ARENA_H

#include "base/error.h"

/* It starts zeroed. Running out of memory gives NULL and is remembered in `failed`. */
typedef struct wh_arena {
    struct wh_arena_block *newest;
    bool failed;
} wh_arena;

void *wh_arena_take(wh_arena *arena, size_t size);
void wh_arena_clear(wh_arena *arena);

static inline whorl_status wh_arena_status(const wh_arena *arena, whorl_error *error)
{
    return arena->failed ? wh_fail_memory(error) : WHORL_OK;
}

/* Without memory it gives an empty text. */
WH_PRINTF(2) char *wh_arena_print(wh_arena *arena, const char *format, ...);

#endif
