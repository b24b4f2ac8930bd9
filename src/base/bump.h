/* A bump allocator. Lay arrays out once from address 0 to learn their size, and again
 * in the block itself, which may be the GPU's. */
#ifndef WH_BASE_BUMP_H
#define WH_BASE_BUMP_H

#include <stddef.h>
#include <stdint.h>

#include "base/host_device.h"

enum {
    WH_BUMP_ALIGNMENT = 16
};

typedef struct wh_bump {
    uintptr_t next;
} wh_bump;

WH_INLINE void *wh_bump_alloc(wh_bump *bump, size_t size)
{
    void *start = (void *)bump->next;
    bump->next += (size + WH_BUMP_ALIGNMENT - 1) / WH_BUMP_ALIGNMENT * WH_BUMP_ALIGNMENT;
    return start;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the second argument is a type. */
#define WH_BUMP_ALLOC(bump, type, count)                                                           \
    ((type *)wh_bump_alloc(bump, sizeof(type) * (size_t)(count)))

#endif
