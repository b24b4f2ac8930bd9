/* What ISO C lacks for strings. Case is that of ASCII, whatever the calling program's locale. */
#ifndef WH_BASE_CHARS_H
#define WH_BASE_CHARS_H

#include <stdbool.h>
#include <string.h>

/* For the format attribute. To MinGW, "printf" is Microsoft's, which is not the one that is linked.
 */
#ifdef __MINGW32__
#define WH_ISO_PRINTF gnu_printf
#else
#define WH_ISO_PRINTF printf
#endif

/* The length of a text that may have no zero byte among its first `most`. */
static inline size_t wh_length_within(const char *text, size_t most)
{
    const char *end = (const char *)memchr(text, 0, most);
    return end ? (size_t)(end - text) : most;
}

bool wh_same_caseless(const char *a, const char *b);
bool wh_listed_caseless(const char *text, const char *const *list, size_t count);

/* Compares `length` bytes at most. */
bool wh_same_start_caseless(const char *a, const char *b, size_t length);

/* The caller frees the copy. NULL for lack of memory. */
char *wh_string_copy(const char *text);
char *wh_string_copy_start(const char *text, size_t most);

/* Copies the text and its zero byte, and returns the place after them. */
char *wh_string_put(char *place, const char *text);

/* Cuts the next word off `*rest`, in place. NULL if only separators are left. */
char *wh_string_word(char **rest, const char *separators);

#endif
