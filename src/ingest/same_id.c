#include "ingest/same_id.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/file.h"
#include "base/folder.h"
#include "gallery/validate.h"

typedef struct wh_member {
    const char *id;
    size_t entry;
} member;

static int by_id(const void *a, const void *b)
{
    return strcmp(((const member *)a)->id, ((const member *)b)->id);
}

static int by_id_and_entry(const void *a, const void *b)
{
    const int order = by_id(a, b);
    return order ? order : WH_ORDER(((const member *)a)->entry, ((const member *)b)->entry);
}

static void found_family(wh_kin *kin, const member *members, size_t size)
{
    wh_family *family = wh_arena_take(&kin->arena, sizeof *family);
    if (!family)
        return;
    *family = (wh_family){.members = members, .size = size};
    for (size_t i = 0; i < size; i++)
        kin->family_of[members[i].entry] = family;
}

whorl_status wh_kin_find(const wh_entries *entries, wh_kin *kin, whorl_error *error)
{
    const size_t total = wh_entries_count(entries);
    if (total < 2 || (!entries->manifest && !entries->options->id))
        return WHORL_OK;
    member *members = kin->members = calloc(total, sizeof *members);
    kin->family_of = (wh_family **)calloc(total, sizeof(wh_family *));
    if (!members || !kin->family_of)
        return wh_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        members[count] = (member){wh_entry_given_id(entries, i, &kin->arena), i};
        count += members[count].id != NULL;
    }
    qsort(members, count, sizeof *members, by_id_and_entry);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_id(&members[first], &members[end]) == 0)
            end++;
        if (end - first > 1)
            found_family(kin, members + first, end - first);
    }
    return wh_arena_status(&kin->arena, error);
}

void wh_kin_free(wh_kin *kin)
{
    wh_arena_clear(&kin->arena);
    free(kin->members);
    free((void *)kin->family_of);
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

static whorl_status find_disputed(wh_kin *kin, wh_family *family, const wh_entries *entries,
                                  whorl_error *error)
{
    json_t *latest = json_object(), *disputed = json_object();
    for (size_t i = 0; i < family->size; i++) {
        wh_entry entry;
        if (wh_entry_at(entries, family->members[i].entry, &entry, NULL) == WHORL_OK)
            kin->arena.failed |= !take_values(&entry.options, latest, disputed);
        wh_arena_clear(&entry.arena);
    }
    const size_t count = json_object_size(disputed);
    whorl_metadata *pairs = count ? wh_arena_take(&kin->arena, count * sizeof *pairs) : NULL;
    for (void *at = json_object_iter(disputed); pairs && at;
         at = json_object_iter_next(disputed, at))
        pairs[family->disputed_count++] = (whorl_metadata){
            wh_arena_print(&kin->arena, "%s", json_object_iter_key(at)),
            wh_arena_print(&kin->arena, "%s", json_string_value(json_object_iter_value(at)))};
    family->disputed = pairs;
    json_decref(latest);
    json_decref(disputed);
    return wh_arena_status(&kin->arena, error);
}

const char *wh_kin_value(const wh_family *family, const char *key)
{
    for (size_t i = 0; family && i < family->disputed_count; i++)
        if (strcmp(family->disputed[i].key, key) == 0)
            return family->disputed[i].value;
    return NULL;
}

const char *wh_kin_align_metadata(const wh_family *family, wh_entry *entry)
{
    whorl_metadata *pairs = (whorl_metadata *)entry->options.metadata; /* a row's are its own */
    const size_t count = entry->options.metadata_count;
    const char *lost = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *value = wh_kin_value(family, pairs[i].key);
        if (value && strcmp(value, pairs[i].value) != 0 && wh_is_last_of_key(pairs, count, i)) {
            pairs[i].value = value;
            lost = pairs[i].key;
        }
    }
    return lost;
}

whorl_status wh_kin_digest(wh_kin *kin, wh_family *family, const wh_entries *entries,
                           whorl_error *error)
{
    if (family->size > WHORL_MAX_FILES_PER_ID)
        return wh_fail_crowded(family->members->id, family->size, error);
    if (family->digests)
        return WHORL_OK;
    family->digests = wh_arena_take(&kin->arena, family->size * sizeof *family->digests);
    if (!family->digests)
        return wh_fail_memory(error);
#pragma omp parallel for schedule(dynamic) num_threads(wh_thread_count(entries->options->threads))
    for (size_t i = 0; i < family->size; i++) {
        wh_digest digest;
        if (digest_entry(entries, family->members[i].entry, &digest)) {
#pragma omp critical(wh_ingest_kin)
            family->digests[family->digest_count++] = digest;
        }
    }
    qsort(family->digests, family->digest_count, sizeof *family->digests, wh_digest_order);
    const bool may_differ = entries->manifest && entries->manifest->columns.key_count;
    return may_differ ? find_disputed(kin, family, entries, error) : WHORL_OK;
}
