#include "os/file.h"

#include "os/port.h"

enum {
    MEGABYTE = 1 << 20
};

whorl_status wh_fail_too_large(const char *path, size_t limit, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_LIMIT, "%s: larger than the limit of %zu MB", path,
                   limit / MEGABYTE);
}

whorl_status wh_file_read(const char *path, size_t limit, whorl_bytes *bytes, whorl_error *error)
{
    *bytes = (whorl_bytes){0};
    wh_writer content = {0};
    const whorl_status status = wh_file_gather(path, limit, &content, error);
    if (status != WHORL_OK) {
        wh_writer_discard(&content);
        return status;
    }
    return wh_error_prefix(error, wh_writer_finish(&content, bytes, error), path);
}
