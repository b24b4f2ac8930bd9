#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "common/galleries.h"

enum {
    BATCH_SIZE = 10000,
    BATCH_MINUTIAE = 4000000, /* keeps a batch of palm-sized prints small */
    ID_SIZE = 48,
};

typedef struct batch {
    char ids[BATCH_SIZE][ID_SIZE];
    whorl_template *features[BATCH_SIZE];
    whorl_record_print prints[BATCH_SIZE];
    whorl_record records[BATCH_SIZE];
    whorl_outcome outcomes[BATCH_SIZE];
} batch;

typedef struct population {
    const arguments *args;
    whorl_gallery *gallery;
    uint64_t next; /* the number of the next finger */
    uint64_t added;
} population;

static void name_finger(const population *people, uint64_t finger, char id[ID_SIZE])
{
    snprintf(id, ID_SIZE, "synth-%" PRIu64 "-%" PRIu64, people->args->seed, finger);
}

/* Earlier runs numbered their fingers from 1 without gaps, so bisection finds where they stopped.
 */
static whorl_status find_next_finger(population *people, whorl_error *error)
{
    uint64_t last = 0;
    for (uint64_t step = UINT64_C(1) << 40; step > 0; step /= 2) {
        char id[ID_SIZE];
        name_finger(people, last + step, id);
        bool present;
        TRY(check_presence(people->gallery, id, &present, error));
        last += present ? step : 0;
    }
    people->next = last + 1;
    return WHORL_OK;
}

static whorl_status generate(const population *people, batch *made, size_t count,
                             whorl_error *error)
{
    const arguments *args = people->args;
    whorl_status status = WHORL_OK;
#pragma omp parallel for num_threads(thread_count(args))
    for (size_t i = 0; i < count; i++) {
        whorl_error cause;
        if (whorl_synth_template(args->seed, people->next + i, args->minutiae, &made->features[i],
                                 &cause) != WHORL_OK) {
#pragma omp critical
            status = fail(error, cause.status, "%s", cause.message);
        }
        name_finger(people, people->next + i, made->ids[i]);
        made->prints[i] = (whorl_record_print){.features = made->features[i],
                                               .impression = WHORL_IMPRESSION_UNKNOWN};
        made->records[i] =
            (whorl_record){.id = made->ids[i], .prints = &made->prints[i], .print_count = 1};
    }
    return status;
}

/* A number that turns out to be taken, as can happen after removals, is passed over. */
static whorl_status add_batch(population *people, batch *made, size_t count, whorl_error *error)
{
    whorl_status status = generate(people, made, count, error);
    if (status == WHORL_OK)
        status = whorl_gallery_add(people->gallery, made->records, count, &(whorl_add_options){0},
                                   made->outcomes, error);
    for (size_t i = 0; i < count; i++) {
        people->added += status == WHORL_OK && made->outcomes[i] == WHORL_OUTCOME_ENROLLED;
        whorl_template_free(made->features[i]);
    }
    people->next += count;
    return status;
}

static whorl_status populate(population *people, whorl_error *error)
{
    const arguments *args = people->args;
    TRY(find_next_finger(people, error));
    batch *made = malloc(sizeof *made);
    if (!made)
        return fail_memory(error);
    const uint64_t affordable = BATCH_MINUTIAE / (uint64_t)args->minutiae;
    const uint64_t most = affordable < BATCH_SIZE ? affordable : BATCH_SIZE;
    whorl_status status = WHORL_OK;
    while (status == WHORL_OK && people->added < args->count) {
        const uint64_t left = args->count - people->added;
        status = add_batch(people, made, left < most ? left : most, error);
        console_show_progress("Generating", people->added, args->count);
    }
    free(made);
    return status;
}

/* So that the first search does not have to. */
static whorl_status update_index(const population *people, whorl_error *error)
{
    const whorl_progress progress = console_progress("Indexing");
    whorl_index *index;
    TRY(whorl_gallery_index(people->gallery, people->args->threads, &progress, &index, error));
    whorl_index_free(index);
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    population people = {.args = args};
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_CREATE, &people.gallery, error));
    whorl_status status = populate(&people, error);
    if (status == WHORL_OK)
        status = update_index(&people, error);
    whorl_gallery_close(people.gallery);

    static const column columns[] = {{.name = "added", .kind = COLUMN_INTEGER}};
    output_record(out, columns, COUNT_OF(columns), &(cell){.integer = (int64_t)people.added});
    return status;
}

const command synth_gallery_command = {
    .name = "synth gallery",
    .operands = "GALLERY",
    .summary = "Add synthetic templates, to try a gallery of any size",
    .description = "Adds made-up fingers whose minutiae follow a natural ridge flow, creating\n"
                   "the gallery if need be. Their ids are synth-SEED-NUMBER. Another run goes on\n"
                   "from the last number, so it adds as many again.\n",
    .examples = "whorl synth gallery big.whorl --count 1000000\n",
    .required = {FLAG_COUNT},
    .optional = {FLAG_MINUTIAE, FLAG_SEED, FLAG_THREADS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
