/* Saving what an encoder made. */
#ifndef WH_FORMATS_OUTPUT_H
#define WH_FORMATS_OUTPUT_H

#include "base/writer.h"
#include "whorl/formats.h"

/* Writes `out` to `path` if its encoding ended in WHORL_OK, and empties it either way. */
whorl_status wh_save(wh_writer *out, whorl_status encoded, const char *path, whorl_error *error);

/* The prints just as they are, in a format of minutiae. */
whorl_status wh_encode_prints(const whorl_print *prints, size_t count, const char *format,
                              const whorl_write_options *options, whorl_bytes *bytes,
                              whorl_error *error);

/* Ends `out`, whose encoding ended in `encoded`, by giving its bytes to the caller. */
whorl_status wh_hand_over(wh_writer *out, whorl_status encoded, whorl_bytes *bytes,
                          whorl_error *error);

#endif
