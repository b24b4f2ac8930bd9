/* Fingers that a transaction declares amputated or unprintable, in 14.018 or EBTS's 2.084. */
#ifndef WH_FORMATS_AN2_MISSING_H
#define WH_FORMATS_AN2_MISSING_H

#include "formats/an2/record.h"

/* Notes each of them, and returns the amputated ones. */
whorl_positions wh_an2_note_missing(const wh_an2_records *records, whorl_input *input);

/* Those that the print's own record lists and, for a slap, those of its fingers that any record
 * calls amputated. */
whorl_positions wh_an2_missing_from(const whorl_print *print, const wh_an2_record *record,
                                    const whorl_positions *amputated);

#endif
