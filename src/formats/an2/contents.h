/* A transaction's records in words, for notes and refusals. */
#ifndef WH_FORMATS_AN2_CONTENTS_H
#define WH_FORMATS_AN2_CONTENTS_H

#include "formats/an2/record.h"

/* "signature", "iris", ... */
const char *wh_an2_type_name(int type);

typedef struct wh_an2_summary {
    char text[400];
} wh_an2_summary;

/* "1 Type-2 (text), 2 Type-10 (face or body photograph)" */
wh_an2_summary wh_an2_summarise(const wh_an2_records *records);

#endif
