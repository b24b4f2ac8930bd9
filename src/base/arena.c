#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCK_UNITS = 2048
};

typedef struct wh_arena_block {
    struct wh_arena_block *older;
    size_t free_units;
    max_align_t units[];
} block;

void *wh_arena_take(wh_arena *arena, size_t size)
{
    const size_t units = (size + sizeof(max_align_t) - 1) / sizeof(max_align_t);
    if (!arena->newest || arena->newest->free_units < units) {
        const size_t capacity = units > BLOCK_UNITS ? units : BLOCK_UNITS;
        block *fresh = malloc(sizeof *fresh + capacity * sizeof(max_align_t));
        if (!fresh) {
            arena->failed = true;
            return NULL;
        }
        fresh->older = arena->newest;
        fresh->free_units = capacity;
        arena->newest = fresh;
    }
    arena->newest->free_units -= units;
    return arena->newest->units + arena->newest->free_units;
}

void wh_arena_clear(wh_arena *arena)
{
    while (arena->newest) {
        block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}

char *wh_arena_print(wh_arena *arena, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *text = length < 0 ? NULL : wh_arena_take(arena, (size_t)length + 1);
    if (!text) {
        arena->failed = true;
        return "";
    }
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return text;
}
