/* The archive of a case, which docs/reference/case-archive.md describes. Its case.json has the
 * case's rows, table by table, under the numbers that they had in their own gallery. */
#ifndef WH_EXAMINATION_ARCHIVE_H
#define WH_EXAMINATION_ARCHIVE_H

#include "examination/analyses.h"
#include "formats/zip.h"

#define WH_ARCHIVE_FORMAT "whorl-case"
#define WH_ARCHIVE_VERSION 1
#define WH_ARCHIVE_TABLES "case.json"

enum {
    WH_MAX_ARCHIVED_FIELDS = 18
};

typedef enum wh_archived_kind {
    WH_AS_WHOLE,
    WH_AS_REAL,
    WH_AS_NAME,
    WH_AS_ANY_TEXT,
    WH_AS_NOTE,
    WH_AS_TIME,
    WH_AS_SHA256,
    WH_AS_ROW_OF, /* the table that `refers` names */
    WH_AS_ROW_UNLESS_ERASED,
    WH_AS_PRINT,  /* negative if this gallery does not have it */
    WH_AS_PERSON, /* an id; NULL unless this gallery has one of the archive's prints under it */
    WH_AS_EXTENT,
    WH_AS_ANALYSIS,
    WH_AS_COMPARISON,
    WH_AS_OBJECT,
    WH_AS_SOURCE,
    WH_AS_TEMPLATE,
    WH_AS_REPORT,
} wh_archived_kind;

typedef struct wh_archived_field {
    const char *name;
    wh_archived_kind kind;
    bool optional;
    const char *refers;
} wh_archived_field;

/* `select` gives a case's rows. The fields are the parameters of `insert`, which gives the new
 * row's number, or nothing if the row is passed over. */
typedef struct wh_archived_table {
    const char *name, *select, *insert;
    wh_archived_field fields[WH_MAX_ARCHIVED_FIELDS];
} wh_archived_table;

/* Each refers only to those before it. The last has no name. */
extern const wh_archived_table wh_archived_tables[];

static inline whorl_note wh_archived_file(const char *sha256)
{
    return wh_note("files/%.64s", sha256 ? sha256 : "");
}

static inline whorl_note wh_archived_template(const json_t *markup)
{
    return wh_note("templates/%" PRId64 "-%" PRId64 ".wht", wh_member_integer(markup, "latent"),
                   wh_member_integer(markup, "revision"));
}

static inline whorl_note wh_archived_report(const json_t *report)
{
    return wh_note("reports/%" PRId64 ".html", wh_member_integer(report, "number"));
}

#endif
