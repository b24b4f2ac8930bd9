#include "search/scoreboard.h"

#include "base/cpu.h"

wh_scoreboard wh_scoreboard_of(const whorl_searcher *searcher, uint16_t *scores, int threads)
{
    const whorl_index *index = searcher->index;
    const size_t block_count = (index->print_count + WH_BLOCK_PRINTS - 1) / WH_BLOCK_PRINTS;
    return (wh_scoreboard){index, searcher->cluster, scores, block_count,
                           block_count > 1 ? wh_thread_count(threads) : 1};
}

whorl_status wh_count_scores(const wh_scoreboard *board, wh_histogram *found, whorl_error *error)
{
    uint32_t counts[WH_SCREEN_LEVELS + 1] = {0};
    const uint16_t *scores = board->scores;
    const size_t count = board->index->print_count;
#pragma omp parallel for reduction(+ : counts) num_threads(board->threads)
    for (size_t i = 0; i < count; i++)
        counts[wh_min(scores[i], WH_SCREEN_LEVELS)]++;
    for (size_t i = 0; i < WH_COUNT(counts); i++)
        found->counts[i] = counts[i];
    return wh_allreduce_sum(board->cluster, found->counts, WH_COUNT(counts), error);
}

size_t wh_count_of_basis(const wh_histogram *scores, wh_screen_basis basis)
{
    size_t count = 0;
    for (size_t level = 0; level < WH_BASIS_LEVELS; level++)
        count += scores->counts[(size_t)basis * WH_BASIS_LEVELS + level];
    return count;
}

wh_cut wh_find_cut(const wh_histogram *scores, wh_screen_basis basis, size_t length)
{
    const int end = ((int)basis + 1) * WH_BASIS_LEVELS;
    wh_cut cut = {end, end, 0};
    while (cut.least > end - WH_BASIS_LEVELS && cut.reaching < length)
        cut.reaching += scores->counts[--cut.least];
    return cut;
}

/* Few prints make a cut, so runs of them are passed over by vector code. */
size_t wh_next_in_cut(const wh_scoreboard *board, wh_cut cut, size_t from, size_t end)
{
    enum {
        RUN = 32
    };
    const uint16_t least = (uint16_t)cut.least, width = (uint16_t)(cut.end - cut.least);
    for (; from + RUN <= end; from += RUN) {
        uint16_t making = 0;
#pragma omp simd reduction(+ : making)
        for (size_t i = 0; i < RUN; i++)
            making += (uint16_t)(board->scores[from + i] - least) < width;
        if (making)
            break;
    }
    while (from < end && (uint16_t)(board->scores[from] - least) >= width)
        from++;
    return from;
}
