/* The C library's allocator. */
#ifndef WH_OS_HEAP_H
#define WH_OS_HEAP_H

#include <stddef.h>

/* In place of aligned_alloc, which Windows lacks: its free cannot take such a block. `size` is a
 * multiple of `alignment`. */
void *wh_aligned_alloc(size_t alignment, size_t size);
void wh_aligned_free(void *block);

/* Hands freed memory back to the system, where the allocator would keep it. */
void wh_heap_trim(void);

/* These two set the whole program's allocator, so the library never calls them. The first limits
 * the heaps that threads get; the second keeps freed blocks of up to `size` for use again. */
void wh_heap_limit_arenas(int count);
void wh_heap_keep_blocks(int size);

#endif
