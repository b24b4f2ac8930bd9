/* The container of an ANSI/NIST-ITL transaction: records, fields, subfields and items. */
#ifndef WH_FORMATS_AN2_RECORD_H
#define WH_FORMATS_AN2_RECORD_H

#include "base/reader.h"
#include "formats/input.h"

enum {
    WH_AN2_HEADER = 1,
    WH_AN2_TEXT = 2,
    WH_AN2_COARSE_FINGER = 3,
    WH_AN2_BINARY_FINGER = 4,
    WH_AN2_COARSE_BILEVEL = 5,
    WH_AN2_BILEVEL = 6,
    WH_AN2_USER_IMAGE = 7,
    WH_AN2_MINUTIAE = 9,
    WH_AN2_LATENT = 13,
    WH_AN2_FINGER = 14,
    WH_AN2_PALM = 15,
    WH_AN2_LAST_TYPE = 99,
};

/* Fields that mean the same in many types of record. */
enum {
    WH_AN2_LENGTH = 1,
    WH_AN2_IDC = 2,
    WH_AN2_CONTENTS = 3, /* in Type-1 */
    WH_AN2_CHARSET = 15, /* in Type-1 */
    WH_AN2_IMPRESSION = 3,
    WH_AN2_DATA = 999,
};

enum {
    WH_AN2_MAX_RECORDS = 2 * WHORL_MAX_PRINTS_PER_FILE + 2, /* each print with its minutiae */
    WH_AN2_ABSENT = INT32_MIN,
    WH_AN2_UNITS_PER_INCH = 2540, /* Type-9 lengths are in hundredths of a millimetre */
};

typedef struct wh_an2_record {
    int type;
    int idc;        /* what links minutiae to their image; or WH_AN2_ABSENT */
    wh_reader body; /* all of it, but for a tagged record's terminator */
} wh_an2_record;

typedef struct wh_an2_records {
    wh_an2_record *items; /* Type-1 first; the caller frees them, even after a failure */
    size_t count;
    size_t listed; /* more than `count` if the file is cut short or loses its thread */
    size_t bytes_left;
} wh_an2_records;

bool wh_an2_begins(wh_span file);
whorl_status wh_an2_split(wh_span file, wh_an2_records *records, whorl_error *error);
whorl_status wh_an2_keep_text(const wh_an2_record *record, wh_fields *fields, whorl_error *error);

static inline bool wh_an2_is_binary(int type)
{
    return type > WH_AN2_TEXT && type < WH_AN2_MINUTIAE;
}

typedef struct wh_an2_tagged {
    int type, number;
    wh_reader value;
    size_t tag_at, value_at; /* within the body */
} wh_an2_tagged;

/* Takes the next field of a tagged record's body; false after the last. */
bool wh_an2_next_field(wh_reader *body, wh_an2_tagged *field);

/* A tagged record's field; empty if it is absent. */
wh_reader wh_an2_field(const wh_an2_record *record, int number);

static inline wh_reader wh_an2_subfield(wh_reader *field)
{
    return wh_read_until(field, WH_END_OF_SUBFIELD);
}

static inline wh_reader wh_an2_item(wh_reader *subfield)
{
    return wh_read_until(subfield, WH_END_OF_ITEM);
}

/* A whole number, perhaps signed and padded with spaces; otherwise WH_AN2_ABSENT. */
int wh_an2_number(wh_reader text);

static inline int wh_an2_next_number(wh_reader *subfield)
{
    return wh_an2_number(wh_an2_item(subfield));
}

/* The first item of a field. */
int wh_an2_field_number(const wh_an2_record *record, int number);

/* In either case, and with any spaces around it. */
bool wh_an2_says(wh_reader text, const char *word);

#endif
