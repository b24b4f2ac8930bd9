/* A manifest: a table that lists files to enrol, and says whose and which finger each is. */
#ifndef WHORL_MANIFEST_H
#define WHORL_MANIFEST_H

#include "whorl/common.h"

WHORL_BEGIN

#define WHORL_MAX_MANIFEST_MB 4096
#define WHORL_MAX_MANIFEST_ROWS 50000000
#define WHORL_MAX_MANIFEST_COLUMNS 256

typedef struct whorl_manifest whorl_manifest;

/* Only what spoils the whole table fails here; a bad row is skipped when it is enrolled. */
whorl_status whorl_manifest_read(const char *path, whorl_manifest **manifest, whorl_error *error);

/* The same in another encoding than UTF-8; see whorl_text_decode. */
whorl_status whorl_manifest_read_as(const char *path, const char *encoding,
                                    whorl_manifest **manifest, whorl_error *error);

/* From memory, in UTF-8. `path` is not opened: it names the manifest in messages, and relative
 * paths start from its folder. */
whorl_status whorl_manifest_parse(const void *data, size_t size, const char *path,
                                  whorl_manifest **manifest, whorl_error *error);
void whorl_manifest_free(whorl_manifest *manifest);

/* Of the rows that are not blank. */
size_t whorl_manifest_count(const whorl_manifest *manifest);

/* Says what is wrong with a row, counted from 0, as far as the table alone can tell. */
whorl_status whorl_manifest_check_row(const whorl_manifest *manifest, size_t row,
                                      whorl_error *error);

/* The keys of the columns that are metadata, from 0; NULL after the last. */
const char *whorl_manifest_key(const whorl_manifest *manifest, size_t number);

WHORL_END

#endif
