/* The text fields of a transaction, kept for whorl_input_field. */
#ifndef WH_FORMATS_AN2_FIELDS_H
#define WH_FORMATS_AN2_FIELDS_H

#include "base/writer.h"
#include "os/file.h"

enum {
    WH_END_OF_RECORD = 0x1C,
    WH_END_OF_FIELD = 0x1D,
    WH_END_OF_SUBFIELD = 0x1E,
    WH_END_OF_ITEM = 0x1F,
};

/* It starts zeroed. */
typedef struct wh_fields {
    const char *encoding; /* of those to be added; NULL for UTF-8 */
    wh_writer strings;    /* a tag, then whether its text was valid and that text, and so on */
} wh_fields;

/* Text that is not valid in the encoding is kept with its bytes escaped. */
whorl_status wh_fields_add(wh_fields *fields, int type, int number, wh_span text,
                           whorl_error *error);
const char *wh_fields_find(const wh_fields *fields, const char *tag, bool *valid);
void wh_fields_free(wh_fields *fields);

#endif
