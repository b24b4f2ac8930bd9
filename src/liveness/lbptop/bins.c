/* Uniform codes find their bins by arithmetic, since a table for 24 points would take 64 MB. It
 * has no branch and counts no bits, so that any compiler can make vector code of it. */
#include "liveness/lbptop/bins.h"

#include <float.h>
#include <string.h>

/* A uniform code whose top bit is clear is one run of ones. Any other is such a run's inverse. */
typedef struct run {
    int32_t inverse, uniform; /* all ones if true */
    int32_t top, length;
} run;

/* The highest set bit of a number below 2^24, which a float holds exactly; 0 if there is none. */
static inline int32_t top_bit(int32_t value)
{
    const float exact = (float)(value | 1);
    int32_t bits;
    memcpy(&bits, &exact, sizeof bits);
    return (bits >> (FLT_MANT_DIG - 1)) - (FLT_MAX_EXP - 1);
}

static inline int32_t choose(int32_t mask, int32_t if_set, int32_t if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

static inline run run_of(int32_t code, int points)
{
    const int32_t inverse = -(code >> (points - 1));
    const int32_t ones = (code ^ inverse) & ((1 << points) - 1);
    const int32_t lowest = ones & -ones;
    return (run){.inverse = inverse,
                 .uniform = -(((ones + lowest) & ones) == 0),
                 .top = top_bit(ones),
                 .length = top_bit(ones) - top_bit(lowest) + (ones != 0)};
}

/* The runs that end at bit h come after the h(h+1)/2 that end lower, and inverses count down. */
static inline int32_t uniform_bin(run ones, int points)
{
    const int32_t rank = (ones.top * (ones.top + 1) >> 1) + ones.length;
    return ones.uniform & (1 + choose(ones.inverse, points * (points - 1) + 1 - rank, rank));
}

static inline int32_t invariant_bin(run ones, int points)
{
    return choose(ones.uniform, choose(ones.inverse, points - ones.length, ones.length),
                  points + 1);
}

void wh_lbp_find_bins(const whorl_lbptop_options *options, int points, int32_t *codes, int count)
{
    if (options->codes == WHORL_LBP_TABLE)
        for (int i = 0; i < count; i++)
            codes[i] = (int32_t)options->table.bin_of[codes[i]];
    else if (options->codes == WHORL_LBP_UNIFORM)
        for (int i = 0; i < count; i++)
            codes[i] = uniform_bin(run_of(codes[i], points), points);
    else if (options->codes == WHORL_LBP_ROTATION_INVARIANT)
        for (int i = 0; i < count; i++)
            codes[i] = invariant_bin(run_of(codes[i], points), points);
}
