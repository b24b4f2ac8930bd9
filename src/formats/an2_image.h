/* The records of a transaction that hold a print's image: Types 4, 7, 13, 14 and 15. */
#ifndef WH_FORMATS_AN2_IMAGE_H
#define WH_FORMATS_AN2_IMAGE_H

#include "formats/an2_record.h"

bool wh_an2_is_image(int type);

/* Record `number`, counted from 0, as a print whose image the caller frees. Its resolution is 0 if
 * none is stated. */
whorl_status wh_an2_read_image(const wh_an2_records *records, size_t number, whorl_input *input,
                               whorl_print *print, whorl_error *error);

#endif
