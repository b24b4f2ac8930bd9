#include "index/segment.h"

#include <string.h>
#include <xxhash.h>

#include "base/chars.h"
#include "base/cpu.h"
#include "base/error.h"
#include "index/sketcher.h"
#include "template/encoding.h"

enum {
    ALIGNMENT = 64
};

/* A block is this header, the entries, `first`, `coded`, the sketches, the codes, the places and
 * the details. If no print has codes, neither `coded` nor the codes take any room. */
typedef struct header {
    uint64_t checksum; /* of the rest of the block */
    uint64_t print_count, coded_count;
    uint64_t minutia_count;
    uint64_t details_size;
} header;

typedef struct layout {
    size_t entries, first, coded, sketches, codes, places, details, end;
} layout;

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static layout lay_out(const header *sizes)
{
    layout at = {.entries = sizeof *sizes};
    at.first = at.entries + sizes->print_count * sizeof(wh_segment_entry);
    at.coded = at.first + ((size_t)sizes->print_count + 1) * sizeof(uint64_t);
    at.sketches = aligned(at.coded + (sizes->coded_count ? sizes->print_count : 0));
    at.codes = at.sketches + sizes->minutia_count * sizeof(wh_sketch);
    at.places = at.codes + (sizes->coded_count ? sizes->minutia_count * sizeof(wh_code) : 0);
    at.details = at.places + sizes->minutia_count * sizeof(uint32_t);
    at.end = aligned(at.details + sizes->details_size);
    return at;
}

static uint64_t block_checksum(const uint8_t *block, const layout *at)
{
    const size_t start = offsetof(header, print_count);
    return XXH3_64bits(block + start, at->end - start);
}

bool wh_segment_open(wh_span bytes, wh_segment *segment)
{
    const uint8_t *block = bytes.data;
    const header *sizes = bytes.data;
    if (bytes.size < sizeof *sizes || sizes->print_count > bytes.size ||
        sizes->minutia_count > bytes.size || sizes->details_size > bytes.size)
        return false;
    const layout at = lay_out(sizes);
    if (at.end > bytes.size || sizes->checksum != block_checksum(block, &at))
        return false;
    *segment = (wh_segment){
        .block = {block, at.end},
        .sketches = {sizes->print_count, (const uint64_t *)(block + at.first),
                     (const uint32_t *)(block + at.places),
                     (const wh_sketch *)(block + at.sketches),
                     sizes->coded_count ? (const wh_code *)(block + at.codes) : NULL,
                     sizes->coded_count ? block + at.coded : NULL},
        .coded_count = sizes->coded_count,
        .entries = (const wh_segment_entry *)(block + at.entries),
        .details = (const char *)block + at.details,
    };
    return true;
}

bool wh_segment_print(const wh_segment *segment, size_t number, wh_indexed_print *print)
{
    const wh_segment_entry *entry = &segment->entries[number];
    const char *id = segment->details + entry->details;
    const char *collection = id + entry->id_size;
    const char *encoded = collection + entry->collection_length + 1;
    *print = (wh_indexed_print){
        id, collection, entry->position, entry->key, {encoded, entry->template_size}};
    return collection[-1] == '\0' && encoded[-1] == '\0';
}

static const char *collection_of(const whorl_index_entry *entry)
{
    return entry->collection ? entry->collection : "";
}

static whorl_status check_entry(const whorl_index_entry *entry, whorl_error *error)
{
    if (!entry->id || !entry->features || entry->position < 0 ||
        entry->position > WHORL_POSITION_MAX)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "an index entry needs an id, a template, and a position from 0 to %d",
                       WHORL_POSITION_MAX);
    if (strlen(entry->id) >= UINT16_MAX || strlen(collection_of(entry)) > UINT8_MAX)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "an id may have %d bytes at most, and a collection's name %d",
                       UINT16_MAX - 1, UINT8_MAX);
    return WHORL_OK;
}

static wh_segment_entry describe_entry(const whorl_index_entry *entry, uint64_t details)
{
    return (wh_segment_entry){
        .key = entry->key,
        .details = details,
        .template_size = (uint32_t)wh_template_encoded_size(entry->features),
        .id_size = (uint16_t)(strlen(entry->id) + 1),
        .collection_length = (uint8_t)strlen(collection_of(entry)),
        .position = (uint8_t)entry->position,
    };
}

/* Adds up the sizes and, given the tables, fills them. */
static header tabulate(const whorl_index_entry *entries, size_t count, wh_segment_entry *table,
                       uint64_t *first)
{
    header sizes = {.print_count = count};
    for (size_t i = 0; i < count; i++) {
        const wh_segment_entry entry = describe_entry(&entries[i], sizes.details_size);
        sizes.details_size += entry.id_size + entry.collection_length + 1 + entry.template_size;
        sizes.minutia_count += (uint64_t)entries[i].features->minutia_count;
        sizes.coded_count += entries[i].features->embeddings != NULL;
        if (table) {
            table[i] = entry;
            first[i + 1] = sizes.minutia_count;
        }
    }
    return sizes;
}

static bool write_details(const whorl_index_entry *entry, char *details)
{
    whorl_bytes encoded;
    if (whorl_template_encode(entry->features, &encoded, NULL) != WHORL_OK)
        return false;
    details = wh_string_put(details, entry->id);
    details = wh_string_put(details, collection_of(entry));
    memcpy(details, encoded.data, encoded.size);
    whorl_bytes_free(&encoded);
    return true;
}

static bool write_minutiae(const whorl_template *features, size_t print, const layout *at,
                           uint8_t *block)
{
    const size_t first = ((const uint64_t *)(block + at->first))[print];
    wh_code *codes = NULL;
    if (features->embeddings) {
        block[at->coded + print] = 1;
        codes = (wh_code *)(block + at->codes) + first;
    }
    return wh_sketch_print(features, (uint32_t *)(block + at->places) + first,
                           (wh_sketch *)(block + at->sketches) + first, codes);
}

whorl_status wh_segment_build(const whorl_index_entry *entries, size_t count, int threads,
                              wh_segment *segment, whorl_error *error)
{
    for (size_t i = 0; i < count; i++)
        WH_TRY(check_entry(&entries[i], error));
    const header sizes = tabulate(entries, count, NULL, NULL);
    const layout at = lay_out(&sizes);
    uint8_t *block = calloc(1, at.end);
    if (!block)
        return wh_fail_memory(error);
    wh_segment_entry *table = (wh_segment_entry *)(block + at.entries);
    uint64_t *first = (uint64_t *)(block + at.first);
    *(header *)block = tabulate(entries, count, table, first);

    bool done = true;
#pragma omp parallel for schedule(dynamic, 16) reduction(&& : done) num_threads(wh_thread_count(threads))
    for (size_t i = 0; i < count; i++)
        done = done && write_details(&entries[i], (char *)block + at.details + table[i].details) &&
               write_minutiae(entries[i].features, i, &at, block);
    ((header *)block)->checksum = block_checksum(block, &at);
    if (done && wh_segment_open((wh_span){block, at.end}, segment))
        return WHORL_OK;
    free(block);
    return wh_fail_memory(error);
}
