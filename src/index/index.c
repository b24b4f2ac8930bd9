#include "index/index.h"

#include <stdlib.h>

#include "base/error.h"

whorl_status whorl_index_create(whorl_index **index, whorl_error *error)
{
    *index = calloc(1, sizeof **index);
    return *index ? WHORL_OK : wh_fail_memory(error);
}

void wh_index_retain(whorl_index *index)
{
    __atomic_fetch_add(&index->extra_owners, 1, __ATOMIC_RELAXED);
}

void whorl_index_free(whorl_index *index)
{
    if (index && __atomic_fetch_sub(&index->extra_owners, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    while (index) {
        whorl_index *next = index->absorbed;
        for (size_t i = index->borrowed_count; i < index->segment_count; i++)
            free((void *)index->segments[i].block.data);
        wh_file_unmap(&index->mapping);
        free(index->segments);
        free(index->starts);
        free(index);
        index = next;
    }
}

static bool make_room(whorl_index *index)
{
    if (index->segment_count < index->capacity)
        return true;
    const size_t capacity = 2 * index->capacity + 1;
    wh_segment *segments = realloc(index->segments, capacity * sizeof *segments);
    if (!segments)
        return false;
    index->segments = segments;
    size_t *starts = realloc(index->starts, capacity * sizeof *starts);
    if (!starts)
        return false;
    index->starts = starts;
    index->capacity = capacity;
    return true;
}

static bool append(whorl_index *index, const wh_segment *segment)
{
    if (!make_room(index))
        return false;
    index->starts[index->segment_count] = index->print_count;
    index->segments[index->segment_count++] = *segment;
    index->print_count += segment->sketches.print_count;
    return true;
}

bool wh_index_borrow(whorl_index *index, const wh_segment *segment)
{
    const bool appended = append(index, segment);
    index->borrowed_count = index->segment_count;
    return appended;
}

void wh_index_truncate(whorl_index *index, size_t count)
{
    if (count < index->segment_count)
        index->print_count = index->starts[count];
    index->segment_count = index->borrowed_count = count;
}

static whorl_status check_growth(const whorl_index *index, size_t count, whorl_error *error)
{
    if (count > WHORL_INDEX_MAX_PRINTS - index->print_count)
        return wh_fail(error, WHORL_ERR_LIMIT, "an index holds %d prints at most",
                       WHORL_INDEX_MAX_PRINTS);
    return WHORL_OK;
}

whorl_status wh_index_absorb(whorl_index *index, whorl_index **part, whorl_error *error)
{
    whorl_index *taken = *part;
    WH_TRY(check_growth(index, taken->print_count, error));
    *part = NULL;
    taken->absorbed = index->absorbed;
    index->absorbed = taken;
    for (size_t i = 0; i < taken->segment_count; i++)
        if (!wh_index_borrow(index, &taken->segments[i]))
            return wh_fail_memory(error);
    return WHORL_OK;
}

whorl_status whorl_index_add(whorl_index *index, const whorl_index_entry *entries, size_t count,
                             int threads, whorl_error *error)
{
    if (count == 0)
        return WHORL_OK;
    WH_TRY(check_growth(index, count, error));
    wh_segment segment;
    WH_TRY(wh_segment_build(entries, count, threads, &segment, error));
    if (append(index, &segment))
        return WHORL_OK;
    free((void *)segment.block.data);
    return wh_fail_memory(error);
}

size_t whorl_index_count(const whorl_index *index)
{
    return index->print_count;
}

size_t wh_index_coded_count(const whorl_index *index)
{
    size_t count = 0;
    for (size_t i = 0; i < index->segment_count; i++)
        count += index->segments[i].coded_count;
    return count;
}

size_t wh_index_segment_of(const whorl_index *index, size_t number)
{
    size_t low = 0;
    for (size_t high = index->segment_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        if (index->starts[middle] <= number)
            low = middle;
        else
            high = middle;
    }
    return low;
}

whorl_status wh_fail_damaged_index(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "the index is damaged; delete its file");
}

whorl_status wh_index_print(const whorl_index *index, size_t number, wh_indexed_print *print,
                            whorl_error *error)
{
    const size_t segment = wh_index_segment_of(index, number);
    if (!wh_segment_print(&index->segments[segment], number - index->starts[segment], print))
        return wh_fail_damaged_index(error);
    return WHORL_OK;
}
