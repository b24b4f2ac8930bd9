/* Writing prints as a transaction: into the one that they were read from, or else a new one. */
#ifndef WH_FORMATS_AN2_WRITE_H
#define WH_FORMATS_AN2_WRITE_H

#include "base/writer.h"
#include "whorl/formats.h"

whorl_status wh_an2_write(const whorl_print *prints, size_t count,
                          const whorl_write_options *options, wh_writer *out, whorl_error *error);

#endif
