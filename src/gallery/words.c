#include "gallery/words.h"

#include <stdlib.h>
#include <utf8proc.h>

/* The categories run from letters through marks to numbers. O'Neil is one word. */
static utf8proc_int32_t part_words(utf8proc_int32_t character, void *unused)
{
    enum {
        SOFT_HYPHEN = 0xAD, /* which is ignorable */
        APOSTROPHE = 0x2019
    };
    (void)unused;
    if (character == '\'' || character == APOSTROPHE)
        return SOFT_HYPHEN;
    return utf8proc_category(character) <= UTF8PROC_CATEGORY_NO ? character : ' ';
}

const char *wh_words_of(const char *text, wh_arena *arena)
{
    utf8proc_uint8_t *folded = NULL;
    const utf8proc_ssize_t length =
        utf8proc_map_custom((const utf8proc_uint8_t *)(text ? text : ""), 0, &folded,
                            UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE,
                            part_words, NULL);
    arena->failed |= length == UTF8PROC_ERROR_NOMEM;
    /* Stored text that is not UTF-8 is taken as it is. */
    const char *words = wh_arena_print(arena, " %s ", folded ? (char *)folded : text ? text : "");
    free(folded);
    return words;
}

/* Moves to the start of a word, and gives its length, or 0 at the end. */
static size_t next_word(const char **at)
{
    *at += strspn(*at, " ");
    return strcspn(*at, " ");
}

size_t wh_word_count(const char *words)
{
    size_t count = 0;
    for (size_t length; (length = next_word(&words)); words += length)
        count++;
    return count;
}

static bool holds(const char *words, const char *part, size_t length)
{
    for (; (words = strchr(words, *part)); words++)
        if (strncmp(words, part, length) == 0)
            return true;
    return false;
}

size_t wh_words_found(const char *sought, const char *words, bool whole)
{
    size_t found = 0;
    for (size_t length; (length = next_word(&sought)); sought += length)
        found += whole ? holds(words, sought - 1, length + 2) : holds(words, sought, length);
    return found;
}
