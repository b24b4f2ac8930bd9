#include "search/people.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/cpu.h"
#include "base/error.h"
#include "base/numeric.h"
#include "base/writer.h"

enum {
    BLOCK_PRINTS = 4096, /* a thread takes this many at a time */
    RECENT_KINDS = 256,
};

/* A hash table that threads fill without a lock. A slot has half of an id's hash above its person's
 * number plus one, or is 0. */
typedef struct id_table {
    uint64_t *slots;
    size_t size;
} id_table;

/* The person with this id, who is the print itself if the id is new. */
static uint32_t find_or_add(const id_table *ids, const whorl_index *index, const char *id,
                            uint32_t print)
{
    const uint64_t hash = XXH3_64bits(id, strlen(id)), own = hash << 32 | (print + 1);
    for (size_t slot = (hash >> 32) * ids->size >> 32;;
         slot = slot + 1 < ids->size ? slot + 1 : 0) {
        uint64_t held = __atomic_load_n(&ids->slots[slot], __ATOMIC_ACQUIRE);
        if (!held && __atomic_compare_exchange_n(&ids->slots[slot], &held, own, false,
                                                 __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return print;
        wh_indexed_print other;
        if (held >> 32 == own >> 32 &&
            wh_index_print(index, (uint32_t)held - 1, &other, NULL) == WHORL_OK &&
            strcmp(other.id, id) == 0)
            return (uint32_t)held - 1;
    }
}

/* False if the index is damaged. */
static bool link_prints(const whorl_index *index, const id_table *ids, int threads,
                        wh_people *people)
{
    bool sound = true;
#pragma omp parallel for schedule(dynamic, BLOCK_PRINTS) reduction(&& : sound) num_threads(threads)
    for (uint32_t i = 0; i < (uint32_t)index->print_count; i++) {
        wh_indexed_print print;
        sound = sound && wh_index_print(index, i, &print, NULL) == WHORL_OK;
        if (!sound || people->person[i] == WH_NO_PRINT)
            continue;
        people->next[i] = WH_NO_PRINT;
        const uint32_t person = people->person[i] = find_or_add(ids, index, print.id, i);
        if (person != i)
            people->next[i] = __atomic_exchange_n(&people->next[person], i, __ATOMIC_RELAXED);
    }
    return sound;
}

static uint64_t signature_of(const whorl_index *index, const wh_people *people, uint32_t person)
{
    uint64_t sum = 0;
    wh_indexed_print print;
    for (uint32_t i = person; i != WH_NO_PRINT; i = people->next[i])
        if (wh_index_print(index, i, &print, NULL) == WHORL_OK)
            sum += XXH3_64bits_withSeed(print.collection, strlen(print.collection),
                                        XXH3_64bits(&print.position, sizeof print.position));
    return sum;
}

static void write_kind(wh_writer *kinds, const wh_person_kind *kind)
{
    if (kind->count == 0)
        return;
#pragma omp critical
    wh_write_bytes(kinds, kind, sizeof *kind);
}

/* A kind may be written more than once, with its people shared out. */
static void write_kinds(const whorl_index *index, const wh_people *people, int threads,
                        wh_writer *kinds)
{
#pragma omp parallel num_threads(threads)
    {
        wh_person_kind recent[RECENT_KINDS] = {0};
#pragma omp for schedule(dynamic, BLOCK_PRINTS)
        for (uint32_t i = 0; i < (uint32_t)index->print_count; i++) {
            if (people->person[i] != i)
                continue;
            const uint64_t signature = signature_of(index, people, i);
            wh_person_kind *kind = &recent[signature % RECENT_KINDS];
            if (kind->count == 0 || kind->signature != signature) {
                write_kind(kinds, kind);
                *kind = (wh_person_kind){signature, i, 0};
            }
            kind->count++;
        }
        for (size_t i = 0; i < RECENT_KINDS; i++)
            write_kind(kinds, &recent[i]);
    }
}

static int compare_kinds(const void *first, const void *second)
{
    return WH_ORDER(((const wh_person_kind *)first)->signature,
                    ((const wh_person_kind *)second)->signature);
}

static whorl_status count_kinds(const whorl_index *index, int threads, wh_people *people,
                                whorl_error *error)
{
    wh_writer written = {0};
    write_kinds(index, people, threads, &written);
    whorl_bytes bytes;
    WH_TRY(wh_writer_finish(&written, &bytes, error));
    wh_person_kind *kinds = people->kinds = (void *)bytes.data;
    const size_t count = bytes.size / sizeof *kinds;
    if (count > 0)
        qsort(kinds, count, sizeof *kinds, compare_kinds);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && kinds[kept - 1].signature == kinds[i].signature)
            kinds[kept - 1].count += kinds[i].count;
        else
            kinds[kept++] = kinds[i];
    }
    people->kind_count = kept;
    return WHORL_OK;
}

static whorl_status find_people(const whorl_index *index, const size_t *tombstones,
                                size_t tombstone_count, int threads, wh_people *people,
                                whorl_error *error)
{
    const size_t count = index->print_count, size = count + count / 4 + 1;
    people->person = calloc(count + 1, sizeof *people->person);
    people->next = malloc((count + 1) * sizeof *people->next);
    const id_table ids = {calloc(size, sizeof *ids.slots), size};
    const bool allocated = people->person && people->next && ids.slots;
    for (size_t i = 0; allocated && i < tombstone_count; i++)
        people->person[tombstones[i]] = WH_NO_PRINT;
    const bool sound = allocated && link_prints(index, &ids, threads, people);
    free(ids.slots);
    if (!sound)
        return allocated ? wh_fail_damaged_index(error) : wh_fail_memory(error);
    return count_kinds(index, threads, people, error);
}

whorl_status wh_people_create(const whorl_index *index, const size_t *tombstones,
                              size_t tombstone_count, int threads, wh_people **people,
                              whorl_error *error)
{
    *people = calloc(1, sizeof **people);
    if (!*people)
        return wh_fail_memory(error);
    const whorl_status status =
        find_people(index, tombstones, tombstone_count, wh_thread_count(threads), *people, error);
    if (status != WHORL_OK) {
        wh_people_free(*people);
        *people = NULL;
    }
    return status;
}

void wh_people_free(wh_people *people)
{
    if (!people)
        return;
    free(people->person);
    free(people->next);
    free(people->kinds);
    free(people);
}
