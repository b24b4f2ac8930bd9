/* Filling a gallery with synthetic templates. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "os/parallel.h"
#include "whorl/synth.h"

enum {
    BATCH_SIZE = 10000,
    BATCH_MINUTIAE = 4000000, /* keeps a batch of palm-sized prints small */
    ID_SIZE = 48,
};

typedef struct population {
    whorl_gallery *gallery;
    uint64_t seed;
    int minutiae, threads;
    uint64_t next; /* the number of the batch's first finger */
    uint64_t added;
    char ids[BATCH_SIZE][ID_SIZE];
    whorl_template *features[BATCH_SIZE];
    whorl_record_print prints[BATCH_SIZE];
    whorl_record records[BATCH_SIZE];
    whorl_outcome outcomes[BATCH_SIZE];
} population;

static void name_finger(const population *people, uint64_t finger, char id[ID_SIZE])
{
    snprintf(id, ID_SIZE, "synth-%" PRIu64 "-%" PRIu64, people->seed, finger);
}

static bool note_presence(void *present, const whorl_person *person)
{
    (void)person;
    *(bool *)present = true;
    return false;
}

/* Earlier runs numbered their fingers from 1 without gaps, so bisection finds where they stopped.
 */
static whorl_status find_next_finger(population *people, whorl_error *error)
{
    uint64_t last = 0;
    for (uint64_t step = UINT64_C(1) << 40; step > 0; step /= 2) {
        char id[ID_SIZE];
        name_finger(people, last + step, id);
        bool present = false;
        const whorl_gallery_listing listing = {.id = id, .visit = note_presence, .user = &present};
        const whorl_status status = whorl_gallery_list(people->gallery, &listing, error);
        WH_TRY(status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status);
        last += present ? step : 0;
    }
    people->next = last + 1;
    return WHORL_OK;
}

static whorl_status make_record(void *user, size_t i, whorl_error *error)
{
    population *people = user;
    WH_TRY(whorl_synth_template(people->seed, people->next + i, people->minutiae,
                                &people->features[i], error));
    name_finger(people, people->next + i, people->ids[i]);
    people->prints[i] = (whorl_record_print){.features = people->features[i],
                                             .impression = WHORL_IMPRESSION_UNKNOWN};
    people->records[i] =
        (whorl_record){.id = people->ids[i], .prints = &people->prints[i], .print_count = 1};
    return WHORL_OK;
}

/* A number that turns out to be taken, as can happen after removals, is passed over. */
static whorl_status add_batch(population *people, size_t count, whorl_error *error)
{
    whorl_status status = wh_parallel_for(count, people->threads, make_record, people, error);
    if (status == WHORL_OK)
        status = whorl_gallery_add(people->gallery, people->records, count, &(whorl_add_options){0},
                                   people->outcomes, error);
    for (size_t i = 0; i < count; i++) {
        people->added += status == WHORL_OK && people->outcomes[i] == WHORL_OUTCOME_ENROLLED;
        whorl_template_free(people->features[i]);
        people->features[i] = NULL;
    }
    people->next += count;
    return status;
}

static whorl_status populate(population *people, uint64_t count, const whorl_progress *progress,
                             whorl_error *error)
{
    WH_TRY(find_next_finger(people, error));
    const uint64_t most = (uint64_t)wh_min(BATCH_MINUTIAE / people->minutiae, BATCH_SIZE);
    while (people->added < count) {
        const uint64_t left = count - people->added;
        WH_TRY(add_batch(people, left < most ? left : most, error));
        WH_TRY(wh_progress(progress, people->added, count, error));
    }
    return WHORL_OK;
}

whorl_status whorl_synth_gallery(whorl_gallery *gallery, uint64_t seed, uint64_t count,
                                 int minutiae, int threads, const whorl_progress *progress,
                                 uint64_t *added, whorl_error *error)
{
    *added = 0;
    if (minutiae < WHORL_MIN_MINUTIAE || minutiae > WHORL_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a print has %d to %d minutiae, not %d",
                       WHORL_MIN_MINUTIAE, WHORL_MAX_MINUTIAE, minutiae);
    population *people = calloc(1, sizeof *people);
    if (!people)
        return wh_fail_memory(error);
    people->gallery = gallery;
    people->seed = seed;
    people->minutiae = minutiae;
    people->threads = threads;
    const whorl_status status = populate(people, count, progress, error);
    *added = people->added;
    free(people);
    return status;
}
