/* `search --picture`: each probe beside its best candidate. */
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include "commands/search/album.h"
#include "input/probes.h"

whorl_status pictures_draw(album *pictures, const probe *searched, whorl_gallery *gallery,
                           const whorl_candidate *best, whorl_error *error);

#endif
