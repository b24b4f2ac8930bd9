/* What smqt.c shares with its twin on the GPU. */
#ifndef WH_ENHANCE_ADAPTIVE_SMQT_COMMON_H
#define WH_ENHANCE_ADAPTIVE_SMQT_COMMON_H

#include "base/numeric.h"

enum {
    GREYS = 256
};

/* The mean, rounded down, of the greys from `first` to before `end`. */
WH_INLINE int mean_grey(const uint64_t *histogram, int first, int end)
{
    uint64_t count = 0;
    uint64_t sum = 0;
    for (int grey = first; grey < end; grey++) {
        count += histogram[grey];
        sum += histogram[grey] * (uint64_t)grey;
    }
    return count ? (int)(sum / count) : end;
}

/* Where the two-level transform splits a window's values. */
typedef struct splits {
    float lower, mean, upper;
} splits;

/* From the sum and count of all the values, and of those above their mean. */
WH_INLINE splits splits_of(float sum, int count, float upper_sum, int upper_count)
{
    const float mean = sum / (float)count;
    return (splits){upper_count < count ? (sum - upper_sum) / (float)(count - upper_count) : mean,
                    mean, upper_count ? upper_sum / (float)upper_count : mean};
}

WH_INLINE float quantised(float value, splits at)
{
    return (float)((value > at.lower) + (value > at.mean) + (value > at.upper));
}

#endif
