/* `search --picture`: each probe beside its best candidate. */
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include "cli/commands/search/output_names.h"
#include "cli/input/probes.h"

whorl_status pictures_draw(output_names *pictures, const probe *searched, whorl_gallery *gallery,
                           const whorl_candidate *best, whorl_error *error);

#endif
