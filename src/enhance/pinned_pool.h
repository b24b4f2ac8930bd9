/* Blocks of the host's memory for planes that go to and from the GPU. Pinned ones travel without
 * the CPU copying them, but are slow to allocate, so a pool keeps those that are given back. */
#ifndef WH_ENHANCE_PINNED_POOL_H
#define WH_ENHANCE_PINNED_POOL_H

#include "base/error.h"

WHORL_BEGIN

typedef struct wh_pinned_pool wh_pinned_pool;

typedef struct wh_host_block {
    uint8_t *bytes;
    size_t size;
    wh_pinned_pool *pool; /* NULL if it is ordinary memory */
    struct wh_host_block *next;
} wh_host_block;

/* Any thread may use a pool. Blocks that are out when it is freed stay usable. */
whorl_status wh_pinned_pool_new(wh_pinned_pool **pool, whorl_error *error);
void wh_pinned_pool_free(wh_pinned_pool *pool);

/* Without a pool it is ordinary memory. After a failure, too, the caller frees the block. */
whorl_status wh_host_block_new(wh_pinned_pool *pool, size_t size, wh_host_block **block,
                               whorl_error *error);
void wh_host_block_free(wh_host_block *block);

WHORL_END

#endif
