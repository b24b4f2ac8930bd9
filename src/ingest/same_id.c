#include "ingest/same_id.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "gallery/validate.h"

typedef struct wh_id_entry {
    const char *id;
    size_t entry;
} id_entry;

static int by_id(const void *a, const void *b)
{
    return strcmp(((const id_entry *)a)->id, ((const id_entry *)b)->id);
}

static int by_id_and_entry(const void *a, const void *b)
{
    const int order = by_id(a, b);
    return order ? order : WH_ORDER(((const id_entry *)a)->entry, ((const id_entry *)b)->entry);
}

static void add_group(wh_id_groups *groups, const id_entry *members, size_t size)
{
    wh_id_group *group = wh_arena_take(&groups->arena, sizeof *group);
    if (!group)
        return;
    *group = (wh_id_group){.members = members, .size = size};
    for (size_t i = 0; i < size; i++)
        groups->group_of[members[i].entry] = group;
}

whorl_status wh_id_groups_find(const wh_entries *entries, wh_id_groups *groups, whorl_error *error)
{
    const size_t total = wh_entries_count(entries);
    if (total < 2 || (!entries->manifest && !entries->options->id))
        return WHORL_OK;
    id_entry *members = groups->members = calloc(total, sizeof *members);
    groups->group_of = (wh_id_group **)calloc(total, sizeof(wh_id_group *));
    if (!members || !groups->group_of)
        return wh_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        members[count] = (id_entry){wh_entry_given_id(entries, i, &groups->arena), i};
        count += members[count].id != NULL;
    }
    qsort(members, count, sizeof *members, by_id_and_entry);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_id(&members[first], &members[end]) == 0)
            end++;
        if (end - first > 1)
            add_group(groups, members + first, end - first);
    }
    return wh_arena_status(&groups->arena, error);
}

void wh_id_groups_free(wh_id_groups *groups)
{
    wh_arena_clear(&groups->arena);
    free(groups->members);
    free((void *)groups->group_of);
}

/* A row with a mistake in it still names a file of its person. A pipe can be read only once. */
static bool digest_entry(const wh_entries *entries, size_t number, wh_digest *digest)
{
    wh_entry entry;
    wh_entry_at(entries, number, &entry, NULL);
    whorl_bytes content = {0};
    const bool read = wh_entry_size(&entry) > 0 &&
                      wh_entry_read(&entry, &content, NULL) == WHORL_OK &&
                      wh_digest_of(content.data, content.size, digest, NULL) == WHORL_OK;
    whorl_bytes_free(&content);
    wh_arena_clear(&entry.arena);
    return read;
}

/* `latest` has each key's value so far, and `disputed` those that have changed. False if out of
 * memory. */
static bool take_values(const whorl_ingest_options *row, json_t *latest, json_t *disputed)
{
    int failed = 0;
    for (size_t i = 0; i < row->metadata_count; i++) {
        if (!wh_is_last_of_key(row->metadata, row->metadata_count, i))
            continue;
        const char *key = row->metadata[i].key;
        json_t *value = json_string_nocheck(row->metadata[i].value);
        const json_t *earlier = json_object_get(latest, key);
        if (earlier && !json_equal(earlier, value))
            failed |= json_object_set_nocheck(disputed, key, value);
        failed |= json_object_set_new_nocheck(latest, key, value);
    }
    return !failed;
}

static whorl_status find_disputed(wh_id_groups *groups, wh_id_group *group,
                                  const wh_entries *entries, whorl_error *error)
{
    json_t *latest = json_object(), *disputed = json_object();
    for (size_t i = 0; i < group->size; i++) {
        wh_entry entry;
        if (wh_entry_at(entries, group->members[i].entry, &entry, NULL) == WHORL_OK)
            groups->arena.failed |= !take_values(&entry.options, latest, disputed);
        wh_arena_clear(&entry.arena);
    }
    const size_t count = json_object_size(disputed);
    whorl_metadata *pairs = count ? wh_arena_take(&groups->arena, count * sizeof *pairs) : NULL;
    for (void *at = json_object_iter(disputed); pairs && at;
         at = json_object_iter_next(disputed, at))
        pairs[group->disputed_count++] = (whorl_metadata){
            wh_arena_print(&groups->arena, "%s", json_object_iter_key(at)),
            wh_arena_print(&groups->arena, "%s", json_string_value(json_object_iter_value(at)))};
    group->disputed = pairs;
    json_decref(latest);
    json_decref(disputed);
    return wh_arena_status(&groups->arena, error);
}

const char *wh_id_group_value(const wh_id_group *group, const char *key)
{
    for (size_t i = 0; group && i < group->disputed_count; i++)
        if (strcmp(group->disputed[i].key, key) == 0)
            return group->disputed[i].value;
    return NULL;
}

const char *wh_id_group_align_metadata(const wh_id_group *group, wh_entry *entry)
{
    whorl_metadata *pairs = (whorl_metadata *)entry->options.metadata; /* a row's are its own */
    const size_t count = entry->options.metadata_count;
    const char *lost = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *value = wh_id_group_value(group, pairs[i].key);
        if (value && strcmp(value, pairs[i].value) != 0 && wh_is_last_of_key(pairs, count, i)) {
            pairs[i].value = value;
            lost = pairs[i].key;
        }
    }
    return lost;
}

whorl_status wh_id_group_digest(wh_id_groups *groups, wh_id_group *group, const wh_entries *entries,
                                whorl_error *error)
{
    if (group->size > WHORL_MAX_FILES_PER_ID)
        return wh_fail_too_many_files(group->members->id, group->size, error);
    if (group->digests)
        return WHORL_OK;
    group->digests = wh_arena_take(&groups->arena, group->size * sizeof *group->digests);
    if (!group->digests)
        return wh_fail_memory(error);
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(entries->options->threads))
    for (size_t i = 0; i < group->size; i++) {
        wh_digest digest;
        if (digest_entry(entries, group->members[i].entry, &digest)) {
#pragma omp critical(wh_id_group)
            group->digests[group->digest_count++] = digest;
        }
    }
    qsort(group->digests, group->digest_count, sizeof *group->digests, wh_digest_order);
    const bool may_differ = entries->manifest && entries->manifest->columns.key_count;
    return may_differ ? find_disputed(groups, group, entries, error) : WHORL_OK;
}
