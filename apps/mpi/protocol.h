/* What the root tells the other ranks to do. Flags need not travel: all have the command line. */
#ifndef MPI_PROTOCOL_H
#define MPI_PROTOCOL_H

#include "whorl/steering.h"

typedef enum order_kind {
    ORDER_OPEN,
    ORDER_SEARCH, /* these two are followed by `count` probes */
    ORDER_SEARCH_TOGETHER,
    ORDER_TASKS,
    ORDER_STOP,
} order_kind;

typedef struct order {
    order_kind kind;
    size_t count;
} order;

/* Followed by its encoded template. */
typedef struct probe_header {
    whorl_steering steering;
    int position;
    size_t size;
} probe_header;

#endif
