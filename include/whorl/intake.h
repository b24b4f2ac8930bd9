/* Before a person is enrolled: what their files say, and whether the gallery knows them already. */
#ifndef WHORL_INTAKE_H
#define WHORL_INTAKE_H

#include "whorl/audit.h"
#include "whorl/ingest.h"
#include "whorl/resident.h"

WHORL_BEGIN

typedef struct whorl_date {
    char text[11]; /* as 1975-06-20 */
} whorl_date;

/* Reads 1975-06-20 or 19750620, for WHORL_KEY_BORN. A date in any other order could be misread, and
 * is refused, as is one that does not exist or has not yet come. */
whorl_status whorl_birth_date(const char *text, whorl_date *date, whorl_error *error);

/* Someone enrolled under another id, who may be the same person. */
typedef struct whorl_known_person {
    const char *id;
    const char *name, *born; /* or NULL */
    bool same_details;       /* the date of birth, and two words of the name or all of it */
    size_t fingers;          /* how many of the file's prints hit theirs; the rest is of the best */
    int64_t print;
    double score,
        fpir; /* the chance that any non-mate scores as high, over all the file's prints */
} whorl_known_person;

typedef struct whorl_intake {
    whorl_ingested file; /* as enrolling it alone would report it, with the count of its prints */

    const whorl_metadata *fields; /* a transaction's Type-2 fields, by tag */
    size_t field_count;
    const char *name, *born; /* what 2.018 and 2.022 say, as EBTS uses them; or NULL */

    bool id_taken;
    size_t
        own_fingers; /* that hit the prints of that id; none suggests that it is someone else's */
    const whorl_known_person *duplicates; /* those with the most fingers first */
    size_t duplicate_count;
} whorl_intake;

typedef struct whorl_intake_options {
    whorl_ingest_options enrolment; /* but for its `report` and what concerns lists and runs */
    double fpir;                    /* 0 for WHORL_DEFAULT_RUN_FPIR */
    whorl_resident *resident;       /* of this gallery; without one, the call loads the gallery */
    /* Hears of each file in turn. What it is given is valid during the call. */
    void (*report)(void *user, const whorl_intake *found);
    void *user;
    WHORL_SPARE;
} whorl_intake_options;

/* Extracts each file's prints as enrolling would, and searches them whatever their positions. It
 * stores nothing, but logs the searches in `log`. A file that would be skipped fails only itself.
 */
whorl_status whorl_intake_check(whorl_gallery *gallery, whorl_audit *log,
                                const whorl_named_bytes *files, size_t count,
                                const whorl_intake_options *options, whorl_error *error);

WHORL_END

#endif
