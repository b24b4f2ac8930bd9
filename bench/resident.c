/* Times how a resident gallery catches up with single changes, and follows its memory. Each round
 * enrols a print and removes the one of a hundred rounds before; every tenth also removes one of
 * those that were loaded.
 *
 * Usage: bench-resident GALLERY [ROUNDS]
 * GALLERY is changed: make one with `whorl synth gallery`. Exits with 1 if the last search differs
 * from that of a fresh index on the CPU. */
#include <string.h>

#include "workload.h"

enum {
    DEFAULT_ROUNDS = 3000,
    ROUNDS_KEPT = 100,
    ROUNDS_PER_OLD = 10,
    REPORTS = 6,
    FIRST_FINGER = 2000000000, /* past those of any synthetic gallery */
};

typedef struct person_id {
    char text[WHORL_MAX_NAME + 1];
} person_id;

static person_id id_of_round(size_t round)
{
    person_id id;
    snprintf(id.text, sizeof id.text, "visitor-%zu", round);
    return id;
}

static bool note_id(void *user, const whorl_person *person)
{
    snprintf(((person_id *)user)->text, sizeof(person_id), "%s", person->id);
    return false;
}

static person_id first_id(whorl_gallery *gallery)
{
    whorl_error error;
    person_id id = {""};
    must(whorl_gallery_list(gallery, &(whorl_gallery_listing){.visit = note_id, .user = &id},
                            &error),
         &error);
    return id;
}

static void enrol(whorl_gallery *gallery, size_t round)
{
    whorl_error error;
    const person_id id = id_of_round(round);
    whorl_template *features = synthetic_print(FIRST_FINGER + round, WORKLOAD_PRINT_MINUTIAE);
    const whorl_record record = {
        .id = id.text, .prints = &(whorl_record_print){.features = features}, .print_count = 1};
    must(whorl_gallery_add(gallery, &record, 1, NULL, NULL, &error), &error);
    whorl_template_free(features);
}

static void erase(whorl_gallery *gallery, person_id id)
{
    whorl_error error;
    must(whorl_gallery_remove(gallery, id.text, WHORL_ALL_RECORDS, &(whorl_removal){0}, &error),
         &error);
}

static double time_catching_up(whorl_resident *resident)
{
    whorl_error error;
    const double start = omp_get_wtime();
    must(whorl_resident_refresh(resident, &error), &error);
    return 1e3 * (omp_get_wtime() - start);
}

/* Mapped files are left out: the system shares their pages, and can drop them. */
static double own_megabytes(void)
{
    static const char LABEL[] = "RssAnon:";
    FILE *status = fopen("/proc/self/status", "r");
    double kilobytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, LABEL, strlen(LABEL)) == 0)
            kilobytes = strtod(line + strlen(LABEL), NULL);
    if (status)
        fclose(status);
    return kilobytes / 1024;
}

static void change(whorl_gallery *gallery, whorl_resident *resident, size_t from, size_t to)
{
    double *added = must_allocate(to - from, sizeof *added);
    double *removed = must_allocate(to - from, sizeof *removed);
    size_t removals = 0;
    for (size_t round = from; round < to; round++) {
        enrol(gallery, round);
        added[round - from] = time_catching_up(resident);
        if (round >= ROUNDS_KEPT)
            erase(gallery, id_of_round(round - ROUNDS_KEPT));
        time_catching_up(resident);
        if (round % ROUNDS_PER_OLD == 0) {
            erase(gallery, first_id(gallery));
            removed[removals++] = time_catching_up(resident);
        }
    }
    const whorl_resident_info info = whorl_resident_describe(resident);
    printf("%8zu %12.2f %12.2f %8.1f %6d\n", to, median(added, to - from),
           median(removed, removals), own_megabytes(), (int)info.loads);
    fflush(stdout);
    free(added);
    free(removed);
}

static bool agrees_with_fresh_index(whorl_gallery *gallery, whorl_resident *resident, size_t round)
{
    whorl_error error;
    whorl_index *index;
    whorl_candidates *kept, *fresh;
    whorl_probe *probe = synthetic_probe(FIRST_FINGER + round, WORKLOAD_PRINT_MINUTIAE,
                                         WORKLOAD_PROBE_MINUTIAE, NULL);
    must(whorl_resident_search(resident, &(whorl_query){.probe = probe}, NULL, &kept, NULL, &error),
         &error);
    must(whorl_gallery_index(gallery, 0, NULL, &index, &error), &error);
    whorl_searcher *searcher = must_open(index, WHORL_DEVICE_CPU, 0);
    must(whorl_search(searcher, probe, NULL, &fresh, &error), &error);
    const bool same = same_lists(kept, fresh);
    whorl_candidates_free(kept);
    whorl_candidates_free(fresh);
    whorl_searcher_free(searcher);
    whorl_index_free(index);
    whorl_probe_free(probe);
    return same;
}

int main(int count, char **arguments)
{
    const size_t rounds = count > 2 ? strtoul(arguments[2], NULL, 10) : DEFAULT_ROUNDS;
    if (count < 2 || count > 3 || rounds < REPORTS) {
        fputs("Usage: bench-resident GALLERY [ROUNDS]\n", stderr);
        return 2;
    }
    whorl_error error;
    whorl_gallery *gallery;
    whorl_resident *resident;

    must(whorl_gallery_open(arguments[1], WHORL_GALLERY_WRITE, &gallery, &error), &error);
    const double start = omp_get_wtime();
    must(whorl_resident_open(arguments[1], NULL, &resident, &error), &error);
    const whorl_resident_info info = whorl_resident_describe(resident);
    printf("%zu prints loaded on %s in %.2f s. Median milliseconds to catch up:\n", info.prints,
           info.device, omp_get_wtime() - start);
    printf("%8s %12s %12s %8s %6s\n", "rounds", "enrolment", "removal", "own MB", "loads");
    for (size_t i = 0; i < REPORTS; i++)
        change(gallery, resident, rounds * i / REPORTS, rounds * (i + 1) / REPORTS);

    const bool same = agrees_with_fresh_index(gallery, resident, rounds - 1);
    puts(same ? "The last search is that of a fresh index." : "The last search is WRONG.");
    whorl_resident_close(resident);
    whorl_gallery_close(gallery);
    return !same;
}
