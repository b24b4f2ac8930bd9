/* Counts of the requests answered, for Prometheus. Labels are never a user's text. */
#ifndef SERVER_METRICS_H
#define SERVER_METRICS_H

#include <stdio.h>

struct route;
typedef struct metrics metrics;

/* NULL if out of memory. */
metrics *metrics_create(void);
void metrics_free(metrics *counted);

/* Any thread may call these. `chosen` is NULL for the page's files and unknown paths. */
void metrics_count(metrics *counted, const struct route *chosen, unsigned status, double seconds);
void metrics_write(metrics *counted, FILE *stream);

void metrics_write_value(FILE *stream, const char *name, const char *type, const char *help,
                         double value);

#endif
