#include "gpu/warp.h"

#include <string.h>

#include "base/numeric.h"

/* Without branches on the keys, which would be coin tosses. */
static void merge(const uint64_t *left, const uint64_t *middle, const uint64_t *end, uint64_t *out)
{
    const uint64_t *right = middle;
    while (left < middle && right < end) {
        const int right_first = *right < *left;
        *out++ = right_first ? *right : *left;
        right += right_first;
        left += !right_first;
    }
    while (left < middle)
        *out++ = *left++;
    while (right < end)
        *out++ = *right++;
}

void wh_warp_sort(uint64_t *keys, uint64_t *spare, int count)
{
    uint64_t *from = keys;
    uint64_t *to = spare;
    for (int run = 1; run < count; run *= 2) {
        for (int start = 0; start < count; start += 2 * run)
            merge(from + start, from + wh_min(start + run, count),
                  from + wh_min(start + 2 * run, count), to + start);
        uint64_t *merged = to;
        to = from;
        from = merged;
    }
    if (from != keys)
        memcpy(keys, from, (size_t)count * sizeof *keys);
}
