#include "whorl/eval.h"

size_t whorl_mate_rank(const whorl_trial *candidates, size_t count, bool cut_short)
{
    size_t best = 0;
    while (best < count && !candidates[best].mated)
        best++;
    if (best == count)
        return 0;

    size_t rank = best + 1;
    size_t next = best + 1;
    for (; next < count && candidates[next].score == candidates[best].score; next++)
        rank += !candidates[next].mated;
    return cut_short && next == count ? 0 : rank;
}

void whorl_cmc(const whorl_judged_search *searches, size_t count, double *rates, size_t rate_count)
{
    for (size_t i = 0; i < rate_count; i++)
        rates[i] = 0;
    for (size_t i = 0; i < count; i++)
        if (searches[i].rank >= 1 && searches[i].rank <= rate_count)
            rates[searches[i].rank - 1]++;

    double found = 0;
    for (size_t i = 0; i < rate_count && count > 0; i++) {
        found += rates[i];
        rates[i] = found / (double)count;
    }
}
