#include "os/heap.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#else
#define malloc_trim(kept) (void)(kept)
#define mallopt(name, value) (void)(value)
#endif

#ifdef _WIN32
#include <malloc.h>
#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)
#define aligned_free _aligned_free
#else
#define aligned_free free
#endif

void *wh_aligned_alloc(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

void wh_aligned_free(void *block)
{
    aligned_free(block);
}

void wh_heap_trim(void)
{
    malloc_trim(0);
}

void wh_heap_limit_arenas(int count)
{
    mallopt(M_ARENA_MAX, count);
}

void wh_heap_keep_blocks(int size)
{
    mallopt(M_MMAP_THRESHOLD, size);
    mallopt(M_TRIM_THRESHOLD, 2 * size);
}
