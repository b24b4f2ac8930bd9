/* What a transaction says of itself and its sender: Types 1 and 2, and the images' provenance. */
#ifndef WH_FORMATS_AN2_HEADER_H
#define WH_FORMATS_AN2_HEADER_H

#include "formats/an2/draft.h"

/* Fills in the Type-1 of a new transaction whose other records are done, and adds a Type-2. */
whorl_status wh_an2_begin_header(wh_an2_drafts *drafts, bool latent, whorl_error *error);

/* Sets the fields of Types 1 and 2 that the caller gave. It may add a record. */
whorl_status wh_an2_set_header(wh_an2_drafts *drafts, const whorl_write_options *options,
                               whorl_error *error);

/* Likewise the agency and date of an image record. The binary ones have neither. */
whorl_status wh_an2_set_provenance(wh_an2_draft *image, const whorl_write_options *options,
                                   whorl_error *error);

#endif
