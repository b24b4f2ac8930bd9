#include "enhance/pinned_pool.h"

#include <stdlib.h>

#include "gpu/pinned.h"
#include "os/thread.h"

struct wh_pinned_pool {
    wh_mutex lock;
    wh_host_block *idle;
    int users; /* its owner, and the blocks that are out */
};

whorl_status wh_pinned_pool_new(wh_pinned_pool **pool, whorl_error *error)
{
    *pool = malloc(sizeof **pool);
    if (!*pool)
        return wh_fail_memory(error);
    **pool = (wh_pinned_pool){.users = 1};
    wh_mutex_init(&(*pool)->lock);
    return WHORL_OK;
}

/* With the block that the user had, if any. */
static void leave(wh_pinned_pool *pool, wh_host_block *block)
{
    wh_mutex_lock(&pool->lock);
    if (block) {
        block->next = pool->idle;
        pool->idle = block;
    }
    const bool is_last = --pool->users == 0;
    wh_mutex_unlock(&pool->lock);
    if (!is_last)
        return;
    while ((block = pool->idle)) {
        pool->idle = block->next;
        wh_pinned_free(block->bytes);
        free(block);
    }
    wh_mutex_destroy(&pool->lock);
    free(pool);
}

void wh_pinned_pool_free(wh_pinned_pool *pool)
{
    if (pool)
        leave(pool, NULL);
}

static wh_host_block *take_block(wh_pinned_pool *pool)
{
    wh_mutex_lock(&pool->lock);
    wh_host_block *block = pool->idle ? pool->idle : calloc(1, sizeof *block);
    if (block) {
        pool->idle = block->next;
        block->pool = pool;
        pool->users++;
    }
    wh_mutex_unlock(&pool->lock);
    return block;
}

/* Pinning stalls every stream, so it takes a quarter more than is needed. */
static whorl_status grow(wh_host_block *block, size_t size, whorl_error *error)
{
    wh_pinned_free(block->bytes);
    block->size = 0;
    WH_TRY(wh_pinned_allocate(size + size / 4, &block->bytes, error));
    block->size = size + size / 4;
    return WHORL_OK;
}

whorl_status wh_host_block_new(wh_pinned_pool *pool, size_t size, wh_host_block **block,
                               whorl_error *error)
{
    *block = pool ? take_block(pool) : malloc(sizeof **block + size);
    if (!*block)
        return wh_fail_memory(error);
    if (!pool)
        **block = (wh_host_block){.bytes = (uint8_t *)(*block + 1), .size = size};
    return (*block)->size < size ? grow(*block, size, error) : WHORL_OK;
}

void wh_host_block_free(wh_host_block *block)
{
    if (block && block->pool)
        leave(block->pool, block);
    else
        free(block);
}
