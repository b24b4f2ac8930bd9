/* What a print remembers of the transaction that it was read from. */
#ifndef WH_FORMATS_AN2_SOURCE_H
#define WH_FORMATS_AN2_SOURCE_H

#include "os/file.h"
#include "whorl/formats.h"

struct whorl_source {
    const whorl_input *input; /* with the file's other prints */
    wh_span file;
    size_t image_record, minutiae_record; /* counted from 0; 0 if there is none */
    whorl_point frame_ppi;                /* at which lengths became pixels */
    whorl_print as_read;                  /* before any resolution of the caller's */
    bool from_xml;                        /* `file` is then a translation; see xml.h */
};

#endif
