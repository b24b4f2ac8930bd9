/* Small galleries, for the tests of whatever reads or changes one. */
#ifndef WH_SUPPORT_GALLERIES_H
#define WH_SUPPORT_GALLERIES_H

#include "support/support.h"

/* Creates or opens the gallery `folder`/gallery. */
whorl_gallery *scratch_gallery(const char *folder);

/* A template of scattered minutiae that depends on `seed` alone. */
whorl_template *scattered_template(uint64_t seed);

/* Adds `record` with one scattered print. */
whorl_outcome add_scattered(whorl_gallery *gallery, whorl_record record, uint64_t seed,
                            whorl_if_taken if_taken);

/* Adds the people numbered from `first`, with ids such as p00042 and a print each. */
void add_crowd(whorl_gallery *gallery, size_t first, size_t count);

whorl_gallery_info gallery_info(whorl_gallery *gallery);

/* Runs SQL on the database of `folder`/gallery, behind the library's back. */
void tamper_with_gallery(const char *folder, const char *sql);

void write_text_file(const char *path, const char *text);

#endif
