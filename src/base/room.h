/* Arrays cut from one block. Lay them out once in a room that starts at 0 to learn the size,
 * and again in the block itself, which may be the GPU's. */
#ifndef WH_BASE_ROOM_H
#define WH_BASE_ROOM_H

#include <stddef.h>
#include <stdint.h>

#include "base/dual.h"

enum {
    WH_ROOM_ALIGNMENT = 16
};

typedef struct wh_room {
    uintptr_t next;
} wh_room;

WH_INLINE void *wh_room_cut(wh_room *room, size_t size)
{
    void *start = (void *)room->next;
    room->next += (size + WH_ROOM_ALIGNMENT - 1) / WH_ROOM_ALIGNMENT * WH_ROOM_ALIGNMENT;
    return start;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the second argument is a type. */
#define WH_TAKE(room, type, count) ((type *)wh_room_cut(room, sizeof(type) * (size_t)(count)))

#endif
