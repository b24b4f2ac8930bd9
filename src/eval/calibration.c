/* The false-match rates that a matcher claims, against those that it makes. */
#include <math.h>

#include "eval/wilson.h"

static const double CLAIMS[WHORL_MAX_CLAIMS] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9};

/* A rate counts as it is shown, to three digits, so that a score file gives the same counts. */
static bool is_within(double fmr, double claim)
{
    return fmr < 1.005 * claim;
}

void whorl_count_non_mate(whorl_non_mates *group, double fmr)
{
    group->comparisons += !isnan(fmr);
    for (size_t i = 0; i < WHORL_MAX_CLAIMS && is_within(fmr, CLAIMS[i]); i++)
        group->observed[i]++;
}

void whorl_count_unlisted(whorl_non_mates *group, uint64_t count, double last_fmr)
{
    group->comparisons += count;
    for (size_t i = 0; count && i < WHORL_MAX_CLAIMS; i++)
        group->cut_short[i] |= is_within(last_fmr, CLAIMS[i]);
}

/* How many times more the total varies than if all comparisons were independent; at least 1. */
static double design_effect(const whorl_non_mates *groups, size_t count, size_t claim, double rate)
{
    double squares = 0, independent = 0, used = 0;
    for (const whorl_non_mates *each = groups; each < groups + count; each++) {
        const double excess = (double)each->observed[claim] - rate * (double)each->comparisons;
        squares += excess * excess;
        independent += (double)each->comparisons * rate * (1 - rate);
        used += each->comparisons > 0;
    }
    return used > 1 && independent > 0 ? fmax(1, squares * used / (used - 1) / independent) : 1;
}

static whorl_claim judge_claim(const whorl_non_mates *groups, size_t count, size_t number,
                               double comparisons)
{
    const double fmr = CLAIMS[number];
    whorl_claim claim = {.fmr = fmr, .expected = fmr * comparisons};
    for (const whorl_non_mates *each = groups; each < groups + count; each++) {
        claim.observed += each->observed[number];
        claim.cut_short |= each->cut_short[number];
    }
    const double observed = (double)claim.observed;
    const double effect = design_effect(groups, count, number, observed / comparisons);
    const whorl_interval rate = wh_wilson(observed / effect, comparisons / effect);
    claim.ratio = claim.cut_short ? NAN : observed / claim.expected;
    claim.interval = (whorl_interval){rate.low / fmr, claim.cut_short ? NAN : rate.high / fmr};
    return claim;
}

whorl_calibration whorl_calibration_of(const whorl_non_mates *groups, size_t count)
{
    whorl_calibration all = {0};
    for (size_t i = 0; i < count; i++)
        all.comparisons += groups[i].comparisons;
    while (all.comparisons && all.claim_count < WHORL_MAX_CLAIMS) {
        const whorl_claim next =
            judge_claim(groups, count, all.claim_count, (double)all.comparisons);
        if (next.expected < 1 && next.observed == 0)
            break;
        all.claims[all.claim_count++] = next;
    }
    return all;
}
