/* A transaction while it is changed. A record that nobody changes is written byte for byte, and so
 * is every other field of one that is. Running out of memory is reported once, on writing. */
#ifndef WH_FORMATS_AN2_DRAFT_H
#define WH_FORMATS_AN2_DRAFT_H

#include "formats/an2/record.h"

#define WH_AN2_SUBFIELD "\x1E"
#define WH_AN2_ITEM "\x1F"

typedef struct wh_an2_draft {
    wh_an2_record record; /* as it now stands; a change spoils what was read from it */
    wh_writer changed;    /* its body, once that is no longer the file's */
    bool dropped;
    bool rescaled; /* it has been brought to its print's new resolution */
} wh_an2_draft;

typedef struct wh_an2_drafts {
    wh_an2_draft *items; /* the file's records in their order, then those added; they never move */
    size_t count, from_file;
    bool relisted; /* a record's type or IDC has changed, or the file was cut short */
} wh_an2_drafts;

/* The records of `file`, or if that is empty a bare Type-1, with room for `added` more. Close them
 * after a failure too. */
whorl_status wh_an2_drafts_open(wh_span file, size_t added, wh_an2_drafts *drafts,
                                whorl_error *error);
void wh_an2_drafts_close(wh_an2_drafts *drafts);

wh_an2_draft *wh_an2_add_record(wh_an2_drafts *drafts, int type, int idc);

/* Makes it a tagged record that has nothing but its IDC. */
void wh_an2_restart_record(wh_an2_draft *draft, int type, int idc);

/* Takes over `body`. After a failure the record stays as it was. */
void wh_an2_replace_body(wh_an2_draft *draft, wh_writer *body);

/* Empties `value` into a field of a tagged record. An empty value removes the field. */
void wh_an2_set(wh_an2_draft *draft, int number, wh_writer *value);
WH_PRINTF(3) void wh_an2_set_text(wh_an2_draft *draft, int number, const char *format, ...);

/* Adds a separator to a field's value, unless that is still empty. */
static inline void wh_an2_start_subfield(wh_writer *value)
{
    if (value->size)
        wh_write_be(value, WH_END_OF_SUBFIELD, 1);
}

/* An added record goes before the first of a higher type. */
whorl_status wh_an2_drafts_write(wh_an2_drafts *drafts, wh_writer *out, whorl_error *error);

#endif
