/* The prints that a search gives to the full matcher. In a cluster the cut is made over all the
 * shards, and each rank lists its own prints. */
#ifndef WH_SEARCH_SHORTLIST_H
#define WH_SEARCH_SHORTLIST_H

#include "search/searcher.h"
#include "search/shortlist_size.h"

typedef struct wh_shortlist_entry {
    wh_indexed_print print;
    size_t number; /* in the index */
    int score;
} wh_shortlist_entry;

typedef struct wh_shortlist {
    wh_shortlist_entry *entries; /* the caller frees them, after a failure too */
    size_t count;
    size_t searched; /* how many prints passed the filters, in all the shards */
    wh_shortlist_size sizes[WH_SCREEN_BASES]; /* only in a first list */
} wh_shortlist;

static inline wh_span wh_entry_template(const void *entries, size_t number)
{
    return ((const wh_shortlist_entry *)entries)[number].print.encoded;
}

/* Of the prints that pass the filters, those of each basis that screened best. `scores` come from
 * wh_screen_queries, and are overwritten. */
whorl_status wh_cut_shortlist(const whorl_searcher *searcher, const whorl_query *query,
                              uint16_t *scores, const whorl_search_options *options,
                              wh_shortlist *list, whorl_error *error);

static inline bool wh_has_further(const wh_shortlist *first)
{
    return first->sizes[WH_BY_SKETCHES].further.matched ||
           first->sizes[WH_BY_CODES].further.matched;
}

/* The best after those of `first`, which was cut from these `scores` and has lost no entry since.
 */
whorl_status wh_cut_further(const whorl_searcher *searcher, const whorl_query *query,
                            const wh_shortlist *first, uint16_t *scores, int threads,
                            wh_shortlist *list, whorl_error *error);

/* For qsort: the higher score first, then by id, position and key. */
int wh_compare_entries(const void *first, const void *second);

#endif
