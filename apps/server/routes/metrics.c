#include "server/routes/metrics.h"

#include <inttypes.h>
#include <stdlib.h>

#include "os/thread.h"
#include "server/routes/routes.h"

#define ANSWERS "whorl_requests_total"
#define SECONDS "whorl_request_duration_seconds"

enum {
    STATUS_END = 600
};

static const double BUCKETS[] = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60};

typedef struct tally {
    uint64_t answers[STATUS_END];
    uint64_t within[COUNT_OF(BUCKETS)], count;
    double seconds;
} tally;

struct metrics {
    wh_mutex lock;
    tally routes[]; /* and one more, for what has no route */
};

metrics *metrics_create(void)
{
    metrics *counted = calloc(1, sizeof *counted + (route_count + 1) * sizeof(tally));
    if (counted)
        wh_mutex_init(&counted->lock);
    return counted;
}

void metrics_free(metrics *counted)
{
    if (counted)
        wh_mutex_destroy(&counted->lock);
    free(counted);
}

void metrics_count(metrics *counted, const route *chosen, unsigned status, double seconds)
{
    tally *own = &counted->routes[chosen ? (size_t)(chosen - routes) : route_count];
    wh_mutex_lock(&counted->lock);
    own->answers[status]++;
    own->count++;
    own->seconds += seconds;
    for (size_t i = 0; i < COUNT_OF(BUCKETS); i++)
        own->within[i] += seconds <= BUCKETS[i];
    wh_mutex_unlock(&counted->lock);
}

static void write_heading(FILE *stream, const char *name, const char *type, const char *help)
{
    fprintf(stream, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metrics_write_value(FILE *stream, const char *name, const char *type, const char *help,
                         double value)
{
    write_heading(stream, name, type, help);
    fprintf(stream, "%s %.15g\n", name, value);
}

static void write_answers(FILE *stream, const char *labels, const tally *own)
{
    for (unsigned status = 0; status < STATUS_END; status++)
        if (own->answers[status])
            fprintf(stream, ANSWERS "{%s,status=\"%u\"} %" PRIu64 "\n", labels, status,
                    own->answers[status]);
}

static void write_histogram(FILE *stream, const char *labels, const tally *own)
{
    for (size_t i = 0; i < COUNT_OF(BUCKETS); i++)
        fprintf(stream, SECONDS "_bucket{%s,le=\"%g\"} %" PRIu64 "\n", labels, BUCKETS[i],
                own->within[i]);
    fprintf(stream, SECONDS "_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", labels, own->count);
    fprintf(stream, SECONDS "_sum{%s} %.6f\n", labels, own->seconds);
    fprintf(stream, SECONDS "_count{%s} %" PRIu64 "\n", labels, own->count);
}

static void write_each(const metrics *counted, FILE *stream,
                       void (*write)(FILE *, const char *, const tally *))
{
    for (size_t i = 0; i <= route_count; i++) {
        char labels[128] = "route=\"other\"";
        if (i < route_count)
            snprintf(labels, sizeof labels, "route=\"%s %s\"", routes[i].method, routes[i].path);
        if (counted->routes[i].count)
            write(stream, labels, &counted->routes[i]);
    }
}

void metrics_write(metrics *counted, FILE *stream)
{
    wh_mutex_lock(&counted->lock);
    write_heading(stream, ANSWERS, "counter", "Requests answered.");
    write_each(counted, stream, write_answers);
    write_heading(stream, SECONDS, "histogram", "From a request's head to its answer.");
    write_each(counted, stream, write_histogram);
    wh_mutex_unlock(&counted->lock);
}
