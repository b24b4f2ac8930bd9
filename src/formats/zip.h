/* ZIP archives in memory, through libzip. */
#ifndef WH_FORMATS_ZIP_H
#define WH_FORMATS_ZIP_H

#include "base/arena.h"
#include "os/file.h"

/* It starts zeroed. */
typedef struct wh_zip_writer {
    struct zip *archive;
    struct zip_source *buffer;
    wh_arena contents;
    size_t size;
} wh_zip_writer;

/* The content is copied, and not compressed, since images are already. WHORL_ERR_LIMIT if the
 * archive would pass WHORL_MAX_FILE_MB. */
whorl_status wh_zip_add(wh_zip_writer *zip, const char *name, wh_span content, whorl_error *error);

/* Gives the archive if `status` is WHORL_OK, and empties the writer either way. */
whorl_status wh_zip_finish(wh_zip_writer *zip, whorl_status status, whorl_bytes *archive,
                           whorl_error *error);

typedef struct wh_zip_reader {
    struct zip *archive;
    size_t allowance; /* the bytes that may still be unpacked */
} wh_zip_reader;

/* It borrows the bytes. Close it after a failure too. */
whorl_status wh_zip_open(const whorl_bytes *archive, wh_zip_reader *zip, whorl_error *error);
void wh_zip_close(wh_zip_reader *zip);

/* A copy of the member of this name, whose checksum holds. WHORL_ERR_LIMIT once all the copies
 * would come to more than WHORL_MAX_FILE_MB, or to very much more than the archive. */
whorl_status wh_zip_read(wh_zip_reader *zip, const char *name, whorl_bytes *content,
                         whorl_error *error);

#endif
