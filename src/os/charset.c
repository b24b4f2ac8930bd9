#include "os/charset.h"

#include <iconv.h>
#include <string.h>

bool wh_from_utf16(wh_span text, char *out, size_t room, size_t *length)
{
    *length = 0;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)text.data;
    char *end = out;
    iconv(converter, &in, &text.size, &end, &room);
    iconv_close(converter);
    *length = (size_t)(end - out);
    return text.size == 0;
}

void wh_from_windows_1252(const char *text, char *out, size_t room)
{
    char *in = (char *)text;
    size_t left = strlen(text);
    iconv_t converter = iconv_open("UTF-8", "WINDOWS-1252");
    if ((intptr_t)converter != -1) {
        for (; iconv(converter, &in, &left, &out, &room) == (size_t)-1; left--, room--)
            *out++ = *in++;
        iconv_close(converter);
    }
    memcpy(out, in, left + 1);
}
