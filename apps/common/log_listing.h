/* From flags to the entries of the audit log that they choose. */
#ifndef COMMON_LOG_LISTING_H
#define COMMON_LOG_LISTING_H

#include "common/flags.h"

typedef struct timestamp {
    char text[sizeof "2031-05-17T09:30:00Z"];
} timestamp;

typedef struct log_times {
    timestamp since, until;
} log_times;

/* The listing borrows from `times` too. Its actor and visitor are left to the caller. */
whorl_status log_listing(const arguments *args, log_times *times, whorl_audit_listing *listing,
                         whorl_error *error);

#endif
