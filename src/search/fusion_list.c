#include "search/fusion_list.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "search/filters.h"
#include "search/scheduler.h"

typedef struct gathering {
    const whorl_searcher *searcher;
    const whorl_query *queries;
    size_t query_count;
    const whorl_search_options *options;
    const wh_people *people;
    wh_writer listed; /* people's numbers, with repeats */
} gathering;

static void note_people(gathering *work, const wh_shortlist *cut)
{
    for (size_t i = 0; i < cut->count; i++)
        wh_write_bytes(&work->listed, &work->people->person[cut->entries[i].number],
                       sizeof(uint32_t));
}

/* An exhaustive search lists the whole gallery, so those lists are drawn one at a time. */
static whorl_status list_people(gathering *work, wh_fusion_list *list, whorl_error *error)
{
    wh_batch batch = {work->searcher, .count = work->options->exhaustive ? 1 : work->query_count,
                      .options = *work->options, .limits.shortlist_only = true};
    batch.options.progress = (whorl_progress){0};
    for (size_t from = 0; from < work->query_count; from += batch.count) {
        wh_ranking searches[WHORL_MAX_TOGETHER];
        for (size_t i = 0; i < batch.count; i++)
            searches[i] = (wh_ranking){.query = &work->queries[from + i]};
        batch.searches = searches;
        const whorl_status status = wh_schedule(&batch, error);
        for (size_t i = 0; i < batch.count; i++) {
            note_people(work, &searches[i].first.list);
            note_people(work, &searches[i].further.list);
            list->prints_searched[from + i] = searches[i].first.list.searched;
            wh_ranking_end(&searches[i]);
        }
        WH_TRY(status);
    }
    return WHORL_OK;
}

/* Writes those of the person's prints that suit some query. */
static whorl_status write_prints(const gathering *work, uint32_t person, wh_writer *entries,
                                 whorl_error *error)
{
    for (uint32_t i = person; i != WH_NO_PRINT; i = work->people->next[i]) {
        wh_shortlist_entry entry = {.number = i};
        WH_TRY(wh_index_print(work->searcher->index, i, &entry.print, error));
        bool suits = false;
        for (size_t k = 0; k < work->query_count && !suits; k++)
            suits = wh_passes_filters(&entry.print, &work->queries[k], work->options);
        if (suits)
            wh_write_bytes(entries, &entry, sizeof entry);
    }
    return WHORL_OK;
}

static int compare_numbers(const void *first, const void *second)
{
    return WH_ORDER(*(const uint32_t *)first, *(const uint32_t *)second);
}

static whorl_status collect_prints(gathering *work, wh_shortlist *list, whorl_error *error)
{
    uint32_t *listed = (void *)work->listed.data;
    const size_t count = work->listed.size / sizeof *listed;
    if (work->listed.failed || count == 0)
        return work->listed.failed ? wh_fail_memory(error) : WHORL_OK;
    qsort(listed, count, sizeof *listed, compare_numbers);
    wh_writer entries = {0};
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        if (i == 0 || listed[i] != listed[i - 1])
            status = write_prints(work, listed[i], &entries, error);
    list->entries = (void *)entries.data;
    WH_TRY(entries.failed ? wh_fail_memory(error) : status);
    list->count = entries.size / sizeof *list->entries;
    if (list->entries)
        qsort(list->entries, list->count, sizeof *list->entries, wh_compare_entries);
    return WHORL_OK;
}

static whorl_status count_people(const gathering *work, size_t *count, whorl_error *error)
{
    for (size_t i = 0; i < work->people->kind_count; i++) {
        const wh_person_kind *kind = &work->people->kinds[i];
        wh_writer suiting = {0};
        const whorl_status status = write_prints(work, kind->example, &suiting, error);
        *count += suiting.size > 0 || suiting.failed ? kind->count : 0;
        wh_writer_discard(&suiting);
        WH_TRY(status);
    }
    return wh_allreduce_count(work->searcher->cluster, count, error);
}

whorl_status wh_draw_fusion_list(const whorl_searcher *searcher, const whorl_query *queries,
                                 size_t query_count, const whorl_search_options *options,
                                 wh_fusion_list *list, whorl_error *error)
{
    *list = (wh_fusion_list){0};
    gathering work = {searcher, queries, query_count, .options = options};
    WH_TRY(wh_searcher_people(searcher, options->threads, &work.people, error));
    whorl_status status = list_people(&work, list, error);
    if (status == WHORL_OK)
        status = collect_prints(&work, &list->prints, error);
    wh_writer_discard(&work.listed);
    WH_TRY(status);
    return count_people(&work, &list->prints.searched, error);
}
