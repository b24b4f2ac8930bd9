/* ZIP archives in memory, of under 4 GB. Members are written as they are, since images are
 * compressed already; deflated ones are read too. */
#ifndef WH_FORMATS_ZIP_H
#define WH_FORMATS_ZIP_H

#include "base/reader.h"
#include "base/writer.h"
#include "os/file.h"

/* It starts zeroed. */
typedef struct wh_zip_writer {
    wh_writer members, directory;
    uint32_t count;
} wh_zip_writer;

/* WHORL_ERR_LIMIT if the archive would pass WHORL_MAX_FILE_MB or 65,535 members. */
whorl_status wh_zip_add(wh_zip_writer *zip, const char *name, wh_span content, whorl_error *error);

/* Gives the archive if `status` is WHORL_OK, and empties the writer either way. */
whorl_status wh_zip_finish(wh_zip_writer *zip, whorl_status status, whorl_bytes *archive,
                           whorl_error *error);

/* A copy of the member of this name, whose checksum holds. */
whorl_status wh_zip_read(const whorl_bytes *archive, const char *name, whorl_bytes *content,
                         whorl_error *error);

#endif
