#include "formats/base64.h"

#include <openssl/evp.h>
#include <string.h>

#define URL_MARK ";base64,"

enum {
    GROUP = 4,
    MIN_LETTERS = 32 /* fewer may as well be a word */
};

size_t wh_base64_preview(wh_span file, uint8_t bytes[WH_PREVIEW_SIZE])
{
    char preview[WH_PREVIEW_SIZE];
    wh_text_preview(file, preview);
    const char *mark = strstr(preview, URL_MARK);
    unsigned char letters[WH_PREVIEW_SIZE];
    size_t count = 0;
    for (const char *next = mark ? mark + strlen(URL_MARK) : preview; *next && *next != '=';
         next++) {
        if (*next == '-' || *next == '_') /* the alphabet for URLs */
            letters[count++] = *next == '-' ? '+' : '/';
        else if (!strchr("\r\n\"", *next))
            letters[count++] = (unsigned char)*next;
    }
    if (count < MIN_LETTERS)
        return 0;
    const int size = EVP_DecodeBlock(bytes, letters, (int)(count - count % GROUP));
    return size > 0 ? (size_t)size : 0;
}
