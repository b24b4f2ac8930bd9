/* Writing a print as a transaction: its minutiae and markup in EFS, then its image if it has one.
 */
#ifndef WH_FORMATS_AN2_WRITE_H
#define WH_FORMATS_AN2_WRITE_H

#include "base/writer.h"
#include "whorl/template.h"

whorl_status wh_an2_write(const whorl_print *print, wh_writer *out, whorl_error *error);

#endif
