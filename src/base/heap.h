/* The C library's allocator. */
#ifndef WH_BASE_HEAP_H
#define WH_BASE_HEAP_H

/* Hands freed memory back to the system, where the allocator would keep it. */
void wh_heap_trim(void);

#endif
