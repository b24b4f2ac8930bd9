/* Saving what an encoder made. */
#ifndef WH_FORMATS_OUTPUT_H
#define WH_FORMATS_OUTPUT_H

#include "base/writer.h"

/* Writes `out` to `path` if its encoding ended in WHORL_OK, and empties it either way. */
whorl_status wh_save(wh_writer *out, whorl_status encoded, const char *path, whorl_error *error);

#endif
