#include "os/text/charset.h"

#include <errno.h>
#include <iconv.h>

enum {
    CHUNK_SIZE = 32768
};

whorl_status wh_write_utf8(wh_writer *out, wh_span text, const char *encoding, whorl_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "there is no encoding '%.60s'; 'iconv -l' lists their names", encoding);
    char *in = (char *)text.data;
    bool valid = true;
    /* A last call without input gives up any letter that was held back for its accent. */
    for (bool ended = false; valid && !ended;) {
        char chunk[CHUNK_SIZE], *end = chunk;
        size_t room = sizeof chunk;
        ended = text.size == 0;
        valid = iconv(converter, ended ? NULL : &in, &text.size, &end, &room) != (size_t)-1 ||
                errno == E2BIG;
        wh_write_bytes(out, chunk, (size_t)(end - chunk));
    }
    iconv_close(converter);
    return valid ? WHORL_OK : wh_fail(error, WHORL_ERR_FORMAT, "it is not %.60s", encoding);
}
