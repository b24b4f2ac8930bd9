/* The XML encodings of a transaction, from 2008 on. They are put into the traditional one, so that
 * the same rules read both. */
#ifndef WH_FORMATS_AN2_XML_H
#define WH_FORMATS_AN2_XML_H

#include "formats/input.h"

bool wh_an2_is_xml(wh_span file);

/* Only the fields that Whorl uses are kept. A record without prints keeps just its type and IDC. */
whorl_status wh_an2_from_xml(wh_span file, whorl_input *input, wh_writer *out, whorl_error *error);

#endif
