#include "search/distributed/ties.h"

#include <stdlib.h>

#include "base/numeric.h"

static uint8_t byte_of(const wh_shortlist_entry *tie, size_t place)
{
    return (uint8_t)tie->print.id[place];
}

/* A radix selection, so that no id travels however many tie. The prints from `low` to `high` are
 * still in doubt; their ids agree up to `place`. */
static whorl_status select_across(const whorl_cluster *cluster, const wh_shortlist_entry *ties,
                                  size_t wanted, size_t *count, whorl_error *error)
{
    size_t low = 0, high = *count;
    for (size_t place = 0; wanted > 0; place++) {
        uint64_t by_byte[UINT8_MAX + 1] = {0};
        for (size_t i = low; i < high; i++)
            by_byte[byte_of(&ties[i], place)]++;
        WH_TRY(wh_allreduce_sum(cluster, by_byte, WH_COUNT(by_byte), error));

        uint8_t byte = 0;
        while (byte < UINT8_MAX && by_byte[byte] <= wanted)
            wanted -= by_byte[byte++];
        if (by_byte[byte] <= wanted)
            return wh_fail_garbled(error);
        while (low < high && byte_of(&ties[low], place) < byte)
            low++;
        while (low < high && byte_of(&ties[high - 1], place) > byte)
            high--;
        if (byte == '\0')
            break; /* one person is left, in one shard */
    }
    *count = wh_min_size(low + wanted, high);
    return WHORL_OK;
}

whorl_status wh_break_ties(const whorl_cluster *cluster, wh_shortlist_entry *ties, size_t wanted,
                           size_t *count, whorl_error *error)
{
    qsort(ties, *count, sizeof *ties, wh_compare_entries);
    if (cluster)
        return select_across(cluster, ties, wanted, count, error);
    *count = wanted;
    return WHORL_OK;
}
