/* What commands of every family ask of a gallery. */
#ifndef COMMON_GALLERIES_H
#define COMMON_GALLERIES_H

#include "common/flags.h"

/* Opens the first operand, following --actor. */
whorl_status gallery_open_as_actor(const arguments *args, whorl_gallery_mode mode,
                                   whorl_gallery **gallery, whorl_error *error);

/* Whether it holds a person of this id. */
whorl_status check_presence(whorl_gallery *gallery, const char *id, bool *present,
                            whorl_error *error);

/* So that the next search is quick. The prints are safe whether or not it works. */
void refresh_index(const char *path, int threads);

#endif
