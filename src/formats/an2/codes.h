/* The numbers by which ANSI/NIST-ITL names fingers, impressions and units. */
#ifndef WH_FORMATS_AN2_CODES_H
#define WH_FORMATS_AN2_CODES_H

#include "formats/an2/record.h"

/* Ignores what is no position, or is listed already. A list that overflows admits any position. */
void wh_an2_add_position(whorl_positions *list, int position);

/* The first item of each subfield. */
whorl_positions wh_an2_positions(wh_reader field);

/* Sets the print's `position`, or its `candidates` if there are several. */
void wh_an2_place(whorl_print *print, const whorl_positions *list);

/* The reverse: at least one position. */
whorl_positions wh_an2_positions_of(const whorl_print *print);

/* The code itself, or WHORL_IMPRESSION_UNKNOWN if it is none. */
int wh_an2_impression(int code);
bool wh_an2_is_latent(int impression);

/* The resolution given by three fields in a row: a unit, then pixels to it across and down.
 * It is 0 unless believable. */
whorl_point wh_an2_resolution(const wh_an2_record *record, int unit_field);

#endif
