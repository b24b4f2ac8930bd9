/* Structures travel as they lie in memory. Their pointers are replaced on arrival. */
#include "search/distributed/merging.h"

#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "base/numeric.h"

static int compare_scores(const void *first, const void *second)
{
    return WH_ORDER(*(const int *)second, *(const int *)first);
}

whorl_status wh_drop_outscored(const whorl_cluster *cluster, wh_shortlist *list, size_t top,
                               whorl_error *error)
{
    wh_writer own = {0};
    for (size_t i = 0; i < list->count; i++)
        wh_write_bytes(&own, &list->entries[i].score, sizeof(int));
    whorl_bytes all;
    WH_TRY(wh_allgather(cluster, &own, &all, error));
    int *scores = (int *)all.data;
    const size_t count = all.size / sizeof *scores;
    if (count > top) {
        qsort(scores, count, sizeof *scores, compare_scores);
        while (list->count > 0 && list->entries[list->count - 1].score < scores[top - 1])
            list->count--;
    }
    whorl_bytes_free(&all);
    return WHORL_OK;
}

void wh_write_row(wh_writer *list, int score, const char *id, wh_writer *rest)
{
    wh_write_bytes(list, &score, sizeof score);
    wh_write_bytes(list, id, strlen(id) + 1);
    wh_write_bytes(list, &rest->size, sizeof rest->size);
    wh_write_bytes(list, rest->data, rest->size);
    list->failed |= rest->failed;
    wh_writer_discard(rest);
}

static wh_ranked_row read_row(wh_reader *in)
{
    wh_ranked_row row;
    size_t size;
    wh_read_into(in, &row.score, sizeof row.score);
    row.id = wh_read_string(in);
    wh_read_into(in, &size, sizeof size);
    row.rest = wh_read_part(in, size);
    return row;
}

static int compare_rows(const void *first, const void *second)
{
    const wh_ranked_row *a = first;
    const wh_ranked_row *b = second;
    if (a->score != b->score)
        return WH_ORDER(b->score, a->score);
    const int by_id = strcmp(a->id, b->id);
    return by_id != 0 ? by_id : WH_ORDER(a->rest.data, b->rest.data);
}

whorl_status wh_merge_rows(const whorl_cluster *cluster, wh_writer *list, size_t top,
                           wh_merged *merged, whorl_error *error)
{
    *merged = (wh_merged){0};
    WH_TRY(wh_allgather(cluster, list, &merged->all, error));
    wh_reader in = wh_reader_on(merged->all.data, merged->all.size);
    size_t count = 0;
    for (; wh_reader_left(&in) > 0; count++)
        read_row(&in);
    if (in.overrun)
        return wh_fail_garbled(error);
    merged->rows = calloc(count + 1, sizeof *merged->rows);
    if (!merged->rows)
        return wh_fail_memory(error);
    wh_reader_seek(&in, 0);
    for (size_t i = 0; i < count; i++)
        merged->rows[i] = read_row(&in);
    qsort(merged->rows, count, sizeof *merged->rows, compare_rows);
    merged->count = wh_min_size(count, top);
    return WHORL_OK;
}

void wh_merged_free(wh_merged *merged)
{
    whorl_bytes_free(&merged->all);
    free(merged->rows);
}

void wh_write_candidate(wh_writer *out, const whorl_candidate *candidate)
{
    wh_write_bytes(out, candidate, sizeof *candidate);
    wh_write_bytes(out, candidate->id, strlen(candidate->id) + 1);
    wh_write_bytes(out, candidate->match.pairs, candidate->match.pair_count * sizeof(whorl_pair));
}

whorl_status wh_read_candidate(wh_reader *in, wh_owned_candidate *owned, whorl_error *error)
{
    whorl_candidate *candidate = &owned->candidate;
    wh_read_into(in, candidate, sizeof *candidate);
    candidate->id = owned->id = wh_string_copy(wh_read_string(in));
    if (in->overrun || candidate->match.pair_count > wh_reader_left(in) / sizeof(whorl_pair))
        return wh_fail_garbled(error);
    const size_t size = candidate->match.pair_count * sizeof(whorl_pair);
    owned->match = malloc(sizeof *owned->match + size);
    if (!owned->id || !owned->match)
        return wh_fail_memory(error);
    whorl_pair *pairs = (whorl_pair *)(owned->match + 1);
    wh_read_into(in, pairs, size);
    candidate->match.pairs = pairs;
    *owned->match = candidate->match;
    return WHORL_OK;
}

void wh_write_fused(wh_writer *out, const whorl_fused *person)
{
    wh_write_bytes(out, person, sizeof *person);
    for (size_t i = 0; i < WHORL_MAX_TOGETHER; i++)
        if (person->best[i])
            wh_write_candidate(out, person->best[i]);
}

whorl_status wh_read_fused(wh_reader *in, size_t query_count, wh_owned_candidate *evidence,
                           whorl_fused *person, whorl_error *error)
{
    whorl_fused sent;
    wh_read_into(in, &sent, sizeof sent);
    *person = (whorl_fused){.score = sent.score, .fmr = sent.fmr, .fpir = sent.fpir};
    for (size_t i = 0; i < query_count; i++) {
        if (!sent.best[i])
            continue;
        WH_TRY(wh_read_candidate(in, &evidence[i], error));
        person->best[i] = &evidence[i].candidate;
        person->id = evidence[i].id;
    }
    return person->id ? WHORL_OK : wh_fail_garbled(error);
}
