/* The database says which parts have changed, but not how. Comparing a part's rows with the prints
 * held finds every kind of change, and leaves only the new prints to be sketched. */
#include "resident/delta.h"

#include <stdlib.h>

#include "gallery/index/part.h"
#include "gallery/index/rows.h"
#include "index/index.h"

/* One print number of a part. */
typedef struct slot {
    wh_indexed_print held; /* its id is NULL if nothing is held */
    bool loaded;           /* rather than added */
    size_t number;         /* in the index, if loaded */
    bool stored;           /* the database has this number */
    bool kept;             /* and what is held can stay */
} slot;

wh_index_delta wh_index_delta_of(whorl_index *index)
{
    return (wh_index_delta){.index = index,
                            .segments_loaded = index->segment_count,
                            .prints_loaded = index->print_count};
}

void wh_index_delta_release(wh_index_delta *delta)
{
    whorl_index_free(delta->index);
    for (size_t i = 0; i < delta->addition_count; i++)
        whorl_index_free(delta->additions[i].prints);
    free(delta->additions);
    free(delta->tombstones);
    *delta = (wh_index_delta){0};
}

static int64_t key_at(const whorl_index *index, size_t number)
{
    const size_t segment = wh_index_segment_of(index, number);
    return index->segments[segment].entries[number - index->starts[segment]].key;
}

static slot *slot_at(slot *slots, const whorl_index *index, size_t number)
{
    return &slots[key_at(index, number) % WH_PART_PRINTS];
}

static size_t count_loaded_before(const wh_index_delta *delta, int64_t part)
{
    size_t low = 0;
    for (size_t high = delta->prints_loaded; low < high;) {
        const size_t middle = (low + high) / 2;
        if (key_at(delta->index, middle) / WH_PART_PRINTS < part)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static whorl_status find_loaded(const wh_index_delta *delta, int64_t part, slot *slots,
                                whorl_error *error)
{
    const size_t from = count_loaded_before(delta, part);
    const size_t to = count_loaded_before(delta, part + 1);
    for (size_t i = from; i < to; i++) {
        slot *place = slot_at(slots, delta->index, i);
        *place = (slot){.loaded = true, .number = i};
        WH_TRY(wh_index_print(delta->index, i, &place->held, error));
    }
    for (size_t i = 0; i < delta->tombstone_count; i++)
        if (delta->tombstones[i] >= from && delta->tombstones[i] < to)
            *slot_at(slots, delta->index, delta->tombstones[i]) = (slot){0};
    return WHORL_OK;
}

static whorl_status find_added(const wh_index_delta *delta, int64_t part, slot *slots,
                               whorl_error *error)
{
    for (size_t i = 0; i < delta->addition_count; i++) {
        const whorl_index *prints = delta->additions[i].prints;
        for (size_t k = 0; delta->additions[i].part == part && k < prints->print_count; k++)
            WH_TRY(wh_index_print(prints, k, &slot_at(slots, prints, k)->held, error));
    }
    return WHORL_OK;
}

static whorl_status compare_with_rows(wh_database *database, int64_t part, slot *slots)
{
    const int64_t first = part * WH_PART_PRINTS;
    sqlite3_stmt *rows =
        wh_query_indexed(database, wh_shard_of(NULL), first - 1, first + WH_PART_PRINTS - 1);
    while (wh_next_row(database, rows)) {
        slot *place = &slots[sqlite3_column_int64(rows, 0) - first];
        place->stored = true;
        place->kept = place->held.id && wh_row_is_indexed_as(rows, &place->held);
    }
    return wh_database_healthy(database) ? WHORL_OK : WHORL_ERR_IO;
}

static whorl_status add_tombstones(wh_index_delta *delta, const slot *slots, whorl_error *error)
{
    size_t *tombstones =
        realloc(delta->tombstones, (delta->tombstone_count + WH_PART_PRINTS) * sizeof *tombstones);
    if (!tombstones)
        return wh_fail_memory(error);
    delta->tombstones = tombstones;
    for (const slot *each = slots; each < slots + WH_PART_PRINTS; each++)
        if (each->loaded && !each->kept)
            tombstones[delta->tombstone_count++] = each->number;
    return WHORL_OK;
}

static bool is_all_kept(const whorl_index *prints, slot *slots)
{
    for (size_t i = 0; i < prints->print_count; i++)
        if (!slot_at(slots, prints, i)->kept)
            return false;
    return true;
}

/* An addition goes whole, so that nothing removed stays in memory. The rest of it is added anew. */
static void drop_outdated(wh_index_delta *delta, int64_t part, slot *slots)
{
    size_t left = 0;
    for (size_t i = 0; i < delta->addition_count; i++) {
        const wh_addition addition = delta->additions[i];
        if (addition.part != part || is_all_kept(addition.prints, slots)) {
            delta->additions[left++] = addition;
            continue;
        }
        for (size_t k = 0; k < addition.prints->print_count; k++)
            slot_at(slots, addition.prints, k)->kept = false;
        delta->prints_added -= addition.prints->print_count;
        whorl_index_free(addition.prints);
    }
    delta->addition_count = left;
}

static whorl_status add_range(wh_index_delta *delta, whorl_gallery *gallery, int64_t first,
                              int64_t count, int threads, whorl_error *error)
{
    wh_addition *additions =
        realloc(delta->additions, (delta->addition_count + 1) * sizeof *additions);
    if (!additions)
        return wh_fail_memory(error);
    delta->additions = additions;
    whorl_index *prints;
    WH_TRY(whorl_index_create(&prints, error));
    const whorl_status status = wh_index_prints(gallery, wh_shard_of(NULL), prints, first - 1,
                                                first + count - 1, threads, error);
    if (status != WHORL_OK) {
        whorl_index_free(prints);
        return status;
    }
    additions[delta->addition_count++] = (wh_addition){first / WH_PART_PRINTS, prints};
    delta->prints_added += prints->print_count;
    return WHORL_OK;
}

/* Each stretch of stored prints between two that are kept becomes one addition. */
static whorl_status add_lacking(wh_index_delta *delta, whorl_gallery *gallery, int64_t part,
                                const slot *slots, int threads, whorl_error *error)
{
    for (int from = 0, to; from < WH_PART_PRINTS; from = to + 1) {
        int lacking = 0;
        for (to = from; to < WH_PART_PRINTS && !slots[to].kept; to++)
            lacking += slots[to].stored;
        if (lacking > 0)
            WH_TRY(add_range(delta, gallery, part * WH_PART_PRINTS + from, to - from,
                             lacking > 1 ? threads : 1, error));
    }
    return WHORL_OK;
}

static whorl_status update_part(wh_index_delta *delta, whorl_gallery *gallery, int64_t part,
                                slot *slots, int threads, whorl_error *error)
{
    WH_TRY(find_loaded(delta, part, slots, error));
    WH_TRY(find_added(delta, part, slots, error));
    WH_TRY(compare_with_rows(gallery->database, part, slots));
    WH_TRY(add_tombstones(delta, slots, error));
    drop_outdated(delta, part, slots);
    return add_lacking(delta, gallery, part, slots, threads, error);
}

whorl_status wh_index_delta_update(wh_index_delta *delta, whorl_gallery *gallery, int64_t part,
                                   int threads, whorl_error *error)
{
    wh_index_truncate(delta->index, delta->segments_loaded);
    slot *slots = calloc(WH_PART_PRINTS, sizeof *slots);
    if (!slots)
        return wh_fail_memory(error);
    const whorl_status status = update_part(delta, gallery, part, slots, threads, error);
    free(slots);
    return status;
}

whorl_status wh_index_delta_attach(wh_index_delta *delta, whorl_error *error)
{
    wh_index_truncate(delta->index, delta->segments_loaded);
    for (size_t i = 0; i < delta->addition_count; i++) {
        const whorl_index *prints = delta->additions[i].prints;
        for (size_t k = 0; k < prints->segment_count; k++)
            if (!wh_index_borrow(delta->index, &prints->segments[k]))
                return wh_fail_memory(error);
    }
    return WHORL_OK;
}

whorl_status wh_index_delta_pin(const wh_index_delta *delta, wh_pin *pin, whorl_error *error)
{
    *pin = (wh_pin){calloc(delta->addition_count + 1, sizeof(whorl_index *)), 0};
    if (!pin->indexes)
        return wh_fail_memory(error);
    for (size_t i = 0; i <= delta->addition_count; i++) {
        pin->indexes[pin->count++] = i ? delta->additions[i - 1].prints : delta->index;
        wh_index_retain(pin->indexes[i]);
    }
    return WHORL_OK;
}

void wh_pin_release(wh_pin *pin)
{
    for (size_t i = 0; i < pin->count; i++)
        whorl_index_free(pin->indexes[i]);
    free(pin->indexes);
    *pin = (wh_pin){0};
}
