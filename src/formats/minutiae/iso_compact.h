/* The card forms of ISO/IEC 19794-2: a list of minutiae, of three bytes each or of five. */
#ifndef WH_FORMATS_MINUTIAE_ISO_COMPACT_H
#define WH_FORMATS_MINUTIAE_ISO_COMPACT_H

#include "base/reader.h"
#include "formats/input.h"

typedef enum wh_card_size {
    WH_CARD_UNSTATED,
    WH_CARD_COMPACT = 3,
    WH_CARD_NORMAL = 5,
} wh_card_size;

/* The tags that such a list may have. */
enum {
    WH_CARD_STANDARD_DATA = 0x81,
    WH_CARD_MINUTIAE = 0x90,
};

/* An unstated size is the only one in which the list is valid. */
whorl_status wh_read_card(wh_reader list, wh_card_size size, whorl_input *input,
                          whorl_error *error);

#endif
