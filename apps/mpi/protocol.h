/* What the root tells the other ranks to do. Flags need not travel: all have the command line. */
#ifndef MPI_PROTOCOL_H
#define MPI_PROTOCOL_H

#include "whorl/steering.h"

typedef enum message_kind {
    MESSAGE_OPEN,
    MESSAGE_SEARCH, /* these two are followed by `count` probes */
    MESSAGE_SEARCH_TOGETHER,
    MESSAGE_TASKS,
    MESSAGE_STOP,
} message_kind;

typedef struct message {
    message_kind kind;
    size_t count;
} message;

/* Followed by its encoded template. */
typedef struct probe_header {
    whorl_steering steering;
    int position;
    size_t size;
} probe_header;

#endif
