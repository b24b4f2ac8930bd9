/* One query's scores from the screen, which the threads share out in blocks. */
#ifndef WH_SEARCH_SCOREBOARD_H
#define WH_SEARCH_SCOREBOARD_H

#include "search/searcher.h"

enum {
    WH_BLOCK_PRINTS = 4096,
    WH_EXCLUDED = UINT16_MAX, /* the score of a print that no list may take */
};

typedef struct wh_scoreboard {
    const whorl_index *index;
    const whorl_cluster *cluster;
    uint16_t *scores;
    size_t block_count;
    int threads;
} wh_scoreboard;

wh_scoreboard wh_scoreboard_of(const whorl_searcher *searcher, uint16_t *scores, int threads);

static inline size_t wh_block_end(const wh_scoreboard *board, size_t block)
{
    return wh_min_size((block + 1) * WH_BLOCK_PRINTS, board->index->print_count);
}

/* Prints by score, in all the shards. The excluded come last. */
typedef struct wh_histogram {
    uint64_t counts[WH_SCREEN_LEVELS + 1];
} wh_histogram;

whorl_status wh_count_scores(const wh_scoreboard *board, wh_histogram *found, whorl_error *error);

size_t wh_count_of_basis(const wh_histogram *scores, wh_screen_basis basis);

/* The scores of one basis that are high enough. */
typedef struct wh_cut {
    int least, end;
    size_t reaching; /* how many prints have them */
} wh_cut;

/* The highest cut that `length` prints reach. There must be that many. */
wh_cut wh_find_cut(const wh_histogram *scores, wh_screen_basis basis, size_t length);

/* The first print from `from` on that makes the cut, or `end`. */
size_t wh_next_in_cut(const wh_scoreboard *board, wh_cut cut, size_t from, size_t end);

#endif
