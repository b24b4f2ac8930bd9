#include "base/chars.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool wh_same_caseless(const char *a, const char *b)
{
    return wh_same_start_caseless(a, b, SIZE_MAX);
}

bool wh_listed_caseless(const char *text, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (wh_same_caseless(text, list[i]))
            return true;
    return false;
}

bool wh_same_start_caseless(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length && (a[i] || b[i]); i++)
        if (lower_case(a[i]) != lower_case(b[i]))
            return false;
    return true;
}

char *wh_string_copy(const char *text)
{
    return wh_string_copy_start(text, strlen(text));
}

char *wh_string_copy_start(const char *text, size_t most)
{
    const size_t length = wh_length_within(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *wh_string_put(char *place, const char *text)
{
    const size_t size = strlen(text) + 1;
    memcpy(place, text, size);
    return place + size;
}

char *wh_string_word(char **rest, const char *separators)
{
    char *word = *rest + strspn(*rest, separators);
    char *end = word + strcspn(word, separators);
    *rest = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}
