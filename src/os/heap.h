/* The C library's allocator. */
#ifndef WH_OS_HEAP_H
#define WH_OS_HEAP_H

/* Hands freed memory back to the system, where the allocator would keep it. */
void wh_heap_trim(void);

#endif
