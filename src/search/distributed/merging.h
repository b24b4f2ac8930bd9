/* Making one list of those that the ranks of a cluster have made. */
#ifndef WH_SEARCH_DISTRIBUTED_MERGING_H
#define WH_SEARCH_DISTRIBUTED_MERGING_H

#include "base/reader.h"
#include "search/scoring.h"

/* Shortens a ranked list to those whose scores are among the best `top` of all the shards, so that
 * minutiae are not paired for the others. */
whorl_status wh_drop_outscored(const whorl_cluster *cluster, wh_shortlist *list, size_t top,
                               whorl_error *error);

typedef struct wh_ranked_row {
    int score;
    const char *id;
    wh_reader rest;
} wh_ranked_row;

typedef struct wh_merged {
    whorl_bytes all; /* the rows point into it */
    wh_ranked_row *rows;
    size_t count;
} wh_merged;

/* Appends the next row of a ranked list, and empties `rest`. */
void wh_write_row(wh_writer *list, int score, const char *id, wh_writer *rest);

/* The best `top` of all the ranks' rows: by score, then by id, then as their rank had them.
 * `list` is emptied. Free `merged` after a failure too. */
whorl_status wh_merge_rows(const whorl_cluster *cluster, wh_writer *list, size_t top,
                           wh_merged *merged, whorl_error *error);
void wh_merged_free(wh_merged *merged);

/* The rest of a row. Release what is read after a failure too. */
void wh_write_candidate(wh_writer *out, const whorl_candidate *candidate);
whorl_status wh_read_candidate(wh_reader *in, wh_owned_candidate *owned, whorl_error *error);
void wh_write_fused(wh_writer *out, const whorl_fused *person);
whorl_status wh_read_fused(wh_reader *in, size_t query_count, wh_owned_candidate *evidence,
                           whorl_fused *person, whorl_error *error);

#endif
