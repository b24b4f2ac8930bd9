/* Whether a gallery holds a person. */
#ifndef CLI_PRESENCE_H
#define CLI_PRESENCE_H

#include "whorl/gallery.h"

whorl_status check_presence(whorl_gallery *gallery, const char *id, bool *present,
                            whorl_error *error);

#endif
