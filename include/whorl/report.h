/* Pictures of templates and of the evidence for a match, and the report of a search. */
#ifndef WHORL_REPORT_H
#define WHORL_REPORT_H

#include "whorl/audit.h"
#include "whorl/common.h"
#include "whorl/enhance.h"
#include "whorl/image.h"
#include "whorl/match.h"
#include "whorl/probe_input.h"
#include "whorl/template.h"

WHORL_BEGIN

/* A PNG of the minutiae and the ridge area over `image`, or over a blank page if that is NULL. */
whorl_status whorl_draw_overlay(const whorl_image *image, const whorl_template *features,
                                const char *path, whorl_error *error);

typedef struct whorl_pictured_print {
    const whorl_image *image; /* or NULL */
    const whorl_template *features;
    WHORL_SPARE;
} whorl_pictured_print;

/* A PNG of probe and print side by side, at one scale and rotation, with their pairs numbered. */
whorl_status whorl_draw_match(whorl_pictured_print probe, whorl_pictured_print print,
                              const whorl_match *match, const char *path, whorl_error *error);

/* A finished search of a gallery's index. It owns nothing. */
typedef struct whorl_case_report {
    const char *case_id, *exhibit; /* either may be NULL */
    const char *file_name;         /* the probe's; or NULL */
    whorl_audit_probe probe;
    const whorl_print *print;  /* with its markup, as the probe's features were made from it */
    whorl_front_end front_end; /* that made them */
    const whorl_search_options *options;
    size_t gallery_prints; /* at the time of the search */
    const whorl_candidates *candidates;
    int64_t candidate;               /* the number of the print to compare, or 0 for the first */
    bool unlogged;                   /* the search is in no audit log, which the report then says */
    int64_t mark;                    /* the probe's, if several lie where it does; or 0 */
    const whorl_probe_input *opened; /* the probe, for its notes and plain grey; or NULL */
    uint64_t spare[5];
} whorl_case_report;

/* One HTML page that needs no other file and has no script. It holds the decisions on the probe's
 * mark, and names the gallery's actor as its author. A `candidate` that is not in the list is
 * WHORL_ERR_NOT_FOUND, and one that has been erased by the time it is written WHORL_ERR_CONFLICT.
 * See docs/guide/examiner/reports.md. */
whorl_status whorl_report_case(whorl_gallery *gallery, const whorl_case_report *report,
                               whorl_bytes *html, whorl_error *error);

typedef struct whorl_style_source {
    char text[56]; /* 'sha256-...', with its quotes */
} whorl_style_source;

/* What a content security policy's style-src needs in order to show reports. Its img-src needs
 * data: as well. */
whorl_status whorl_report_style_source(whorl_style_source *source, whorl_error *error);

WHORL_END

#endif
