/* Comparing people's names as they are typed: without regard to case, accents or order. */
#ifndef WH_GALLERY_WORDS_H
#define WH_GALLERY_WORDS_H

#include "gallery/gallery.h"

/* Joins each row of `people` to its `name.value` and `born.value`. */
#define WH_JOIN_DETAILS                                                                            \
    " LEFT JOIN metadata AS name ON name.person = people.number AND name.key = '" WHORL_KEY_NAME   \
    "'"                                                                                            \
    " LEFT JOIN metadata AS born ON born.person = people.number AND born.key = '" WHORL_KEY_BORN   \
    "'"

/* The text's words in lower case, without accents, and with a space on each side of every one. NULL
 * has none. They are the arena's, and without memory there are none. */
const char *wh_words_of(const char *text, wh_arena *arena);

size_t wh_word_count(const char *words);

/* How many of `sought` are among `words` or, unless `whole` is set, inside one of them. */
size_t wh_words_found(const char *sought, const char *words, bool whole);

#endif
