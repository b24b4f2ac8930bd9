/* Whorl's own field in a Type-9 record. EFS rounds an examiner's markup, and has no place for a
 * minutia's quality; this holds both exactly, so that a saved mark scores as it did. A checksum
 * ties it to the standard fields, and it is ignored once another program has changed those. */
#ifndef WH_FORMATS_AN2_EXACT_H
#define WH_FORMATS_AN2_EXACT_H

#include <jansson.h>

#include "formats/an2/draft.h"
#include "formats/an2/minutiae.h"

/* The number of the record's valid field, or 0. */
int wh_an2_exact_field(const wh_an2_record *record);

/* For the caller to release. NULL if there is none, which the next two accept. */
json_t *wh_an2_exact_open(const wh_an2_record *record);

void wh_an2_exact_labels(const json_t *exact, bool *latent, whorl_positions *positions);

/* Corrects a print that has just been read from the standard fields, in `frame`. */
void wh_an2_exact_refine(const json_t *exact, const wh_an2_frame *frame, whorl_print *print);

/* For a record whose standard fields are final, and whose lengths are pixels at `frame_ppi`. */
whorl_status wh_an2_exact_write(wh_an2_draft *draft, const whorl_print *print,
                                whorl_point frame_ppi, whorl_error *error);

#endif
