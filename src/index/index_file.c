/* An index file is a header followed by the segments' blocks. */
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "index/index.h"

/* Raise the version with any change to segments, sketches or codes; old files are then rebuilt. */
#define MAGIC "WHORLIDX"
enum {
    LAYOUT_VERSION = 7,
    HEADER_SIZE = 128, /* keeps the segments aligned */
};

typedef union file_header {
    struct {
        char magic[sizeof MAGIC - 1];
        uint64_t checksum; /* of the rest of the header */
        uint64_t version;  /* also tells the byte order */
        uint64_t print_count;
        whorl_index_stamp stamp;
    };
    uint8_t bytes[HEADER_SIZE];
} file_header;

static uint64_t header_checksum(const file_header *header)
{
    const size_t start = offsetof(file_header, version);
    return XXH3_64bits(header->bytes + start, sizeof *header - start);
}

whorl_status whorl_index_save(const whorl_index *index, const whorl_index_stamp *stamp,
                              const char *path, whorl_error *error)
{
    file_header header = {.bytes = MAGIC};
    header.version = LAYOUT_VERSION;
    header.print_count = index->print_count;
    if (stamp)
        header.stamp = *stamp;
    header.checksum = header_checksum(&header);

    wh_span *parts = malloc((index->segment_count + 1) * sizeof *parts);
    if (!parts)
        return wh_fail_memory(error);
    parts[0] = (wh_span){&header, sizeof header};
    for (size_t i = 0; i < index->segment_count; i++)
        parts[i + 1] = index->segments[i].block;
    const whorl_status status =
        wh_file_write(path, parts, index->segment_count + 1, WH_FILE_PRIVATE, error);
    free(parts);
    return status;
}

static whorl_status open_segments(whorl_index *index, whorl_index_stamp *stamp, whorl_error *error)
{
    const file_header *header = index->mapping.data;
    if (index->mapping.size < sizeof *header ||
        memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "not a Whorl index");
    if (header->checksum != header_checksum(header))
        return wh_fail_damaged_index(error);
    if (header->version != LAYOUT_VERSION)
        return wh_fail(error, WHORL_ERR_VERSION, "the index was made by another build of Whorl");

    const uint8_t *bytes = index->mapping.data;
    size_t offset = sizeof *header;
    wh_segment segment;
    while (wh_segment_open((wh_span){bytes + offset, index->mapping.size - offset}, &segment)) {
        if (!wh_index_borrow(index, &segment))
            return wh_fail_memory(error);
        offset += segment.block.size;
    }
    if (offset != index->mapping.size || index->print_count != header->print_count)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the index is cut short or damaged");
    if (stamp)
        *stamp = header->stamp;
    return WHORL_OK;
}

whorl_status whorl_index_load(const char *path, whorl_index **index, whorl_index_stamp *stamp,
                              whorl_error *error)
{
    WH_TRY(whorl_index_create(index, error));
    whorl_status status = wh_file_map(path, &(*index)->mapping, error);
    if (status == WHORL_OK)
        status = wh_error_prefix(error, open_segments(*index, stamp, error), path);
    if (status != WHORL_OK) {
        whorl_index_free(*index);
        *index = NULL;
    }
    return status;
}
