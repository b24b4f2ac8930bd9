#include "search/people.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

typedef struct roll_entry {
    const char *id; /* borrowed from the index; NULL in an empty slot */
    bool listed, counted;
} roll_entry;

/* A hash table with room for everyone in the index. */
typedef struct roll {
    roll_entry *slots;
    size_t size;
} roll;

typedef struct gathering {
    const whorl_query *queries;
    size_t query_count;
    const whorl_search_options *options;
    roll everyone;
    size_t capacity; /* of the list of prints */
} gathering;

/* Adds the person if need be. The hash is FNV-1a. */
static roll_entry *look_up(const roll *everyone, const char *id)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *at = id; *at; at++)
        hash = (hash ^ (uint8_t)*at) * 0x100000001b3;
    size_t slot = hash % everyone->size;
    while (everyone->slots[slot].id && strcmp(everyone->slots[slot].id, id) != 0)
        slot = (slot + 1) % everyone->size;
    everyone->slots[slot].id = id;
    return &everyone->slots[slot];
}

static whorl_status list_people(const whorl_searcher *searcher, const gathering *work,
                                wh_people *people, whorl_error *error)
{
    for (size_t i = 0; i < work->query_count; i++) {
        wh_shortlist list;
        const whorl_status status =
            wh_draw_shortlist(searcher, &work->queries[i], work->options, &list, error);
        for (size_t k = 0; status == WHORL_OK && k < list.count; k++)
            look_up(&work->everyone, list.contenders[k].print.id)->listed = true;
        people->prints_searched[i] = list.searched;
        free(list.contenders);
        WH_TRY(status);
    }
    return WHORL_OK;
}

static bool suits_any(const gathering *work, const wh_indexed_print *print)
{
    for (size_t i = 0; i < work->query_count; i++)
        if (wh_passes_filters(print, &work->queries[i], work->options))
            return true;
    return false;
}

static whorl_status append(gathering *work, wh_contender contender, wh_shortlist *list,
                           whorl_error *error)
{
    if (list->count == work->capacity) {
        work->capacity = 2 * work->capacity + 1;
        wh_contender *grown = realloc(list->contenders, work->capacity * sizeof *grown);
        if (!grown)
            return wh_fail_memory(error);
        list->contenders = grown;
    }
    list->contenders[list->count++] = contender;
    return WHORL_OK;
}

static whorl_status collect_prints(const whorl_index *index, gathering *work, wh_shortlist *list,
                                   whorl_error *error)
{
    for (size_t i = 0; i < index->print_count; i++) {
        wh_contender contender = {.number = i};
        WH_TRY(wh_index_print(index, i, &contender.print, error));
        if (!suits_any(work, &contender.print))
            continue;
        roll_entry *person = look_up(&work->everyone, contender.print.id);
        list->searched += !person->counted;
        person->counted = true;
        if (person->listed)
            WH_TRY(append(work, contender, list, error));
    }
    if (list->count)
        qsort(list->contenders, list->count, sizeof(wh_contender), wh_compare_contenders);
    return WHORL_OK;
}

whorl_status wh_gather_people(const whorl_searcher *searcher, const whorl_query *queries,
                              size_t query_count, const whorl_search_options *options,
                              wh_people *people, whorl_error *error)
{
    *people = (wh_people){0};
    const size_t size = 2 * searcher->index->print_count + 1;
    gathering work = {queries, query_count, options, {calloc(size, sizeof(roll_entry)), size}, 0};
    if (!work.everyone.slots)
        return wh_fail_memory(error);
    whorl_status status = list_people(searcher, &work, people, error);
    if (status == WHORL_OK)
        status = collect_prints(searcher->index, &work, &people->prints, error);
    if (status == WHORL_OK)
        status = wh_cluster_total(searcher->cluster, &people->prints.searched, error);
    free(work.everyone.slots);
    return status;
}
