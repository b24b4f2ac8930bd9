/* Cases, their exhibits, images and marks; their reports; and carrying them between galleries. See
 * docs/guide/examiner/cases.md.
 *
 * Each change needs a writable gallery, is made in its actor's name, and is logged. What is read
 * comes as a JSON object, for the caller to free, in the form that the HTTP API gives it and
 * openapi.json describes. A closed case refuses changes with WHORL_ERR_CONFLICT. */
#ifndef WHORL_CASE_FILES_H
#define WHORL_CASE_FILES_H

#include "whorl/cases.h"
#include "whorl/probe_input.h"

WHORL_BEGIN

/* A field left NULL stays as it is. */
typedef struct whorl_case_details {
    const char *title, *note;
    const char *owner; /* a new case is the actor's by default */
    const char *state; /* "open" or "closed"; it cannot close while a review waits */
    WHORL_SPARE;
} whorl_case_details;

/* `id` is the laboratory's case number, and follows the rules for ids. The other calls take
 * `number`, which is the gallery's own. */
whorl_status whorl_case_add(whorl_gallery *gallery, const char *id,
                            const whorl_case_details *details, int64_t *number, whorl_error *error);
whorl_status whorl_case_find(whorl_gallery *gallery, const char *id, int64_t *number,
                             whorl_error *error);
whorl_status whorl_case_update(whorl_gallery *gallery, int64_t number,
                               const whorl_case_details *details, whorl_error *error);

/* Erases it with its images and reports, and each mark as whorl_latent_remove does. */
whorl_status whorl_case_remove(whorl_gallery *gallery, int64_t number, whorl_error *error);

/* Its exhibits, their images, their marks, and its reports. */
whorl_status whorl_case_describe(whorl_gallery *gallery, int64_t number, whorl_bytes *json,
                                 whorl_error *error);

/* Zeroed, it chooses everything. */
typedef struct whorl_case_filter {
    const char *text;          /* words, each of which is part of an id, a title or a name */
    const char *owner, *state; /* the state is a case's or a mark's, as is listed */
    const char *since, *until; /* when the case was opened, as in whorl_audit_listing */
    int64_t after;             /* the "next" of the page before */
    size_t limit;              /* 50 by default */
    WHORL_SPARE;
} whorl_case_filter;

/* A page of cases, or of their marks, newest first. */
whorl_status whorl_case_list(whorl_gallery *gallery, const whorl_case_filter *filter,
                             whorl_bytes *json, whorl_error *error);
whorl_status whorl_mark_list(whorl_gallery *gallery, const whorl_case_filter *filter,
                             whorl_bytes *json, whorl_error *error);

/* What waits for the actor: hits, reviews, disputes and unfinished marks. */
whorl_status whorl_waiting_work(whorl_gallery *gallery, whorl_bytes *json, whorl_error *error);

/* Adds an exhibit, or describes one anew. `description` may be NULL. */
whorl_status whorl_exhibit_save(whorl_gallery *gallery, int64_t case_number, const char *name,
                                const char *description, whorl_error *error);

typedef struct whorl_case_image {
    const char *exhibit;        /* it is added if need be */
    whorl_record_source source; /* kept byte for byte */
    size_t print;               /* which print of that file, from 1; 0 if it must hold only one */
    WHORL_SPARE;
} whorl_case_image;

/* An image that the exhibit has already keeps its number. */
whorl_status whorl_case_image_add(whorl_gallery *gallery, int64_t case_number,
                                  const whorl_case_image *image, int64_t *number,
                                  whorl_error *error);
whorl_status whorl_case_image_describe(whorl_gallery *gallery, int64_t image, whorl_bytes *json,
                                       whorl_error *error);

/* Two points on a scale in the image, and the distance between them. */
typedef struct whorl_ruler {
    whorl_point from, to;
    double millimetres;
} whorl_ruler;

/* Sets the resolution by `ruler` or, if that is NULL, to `ppi`. */
whorl_status whorl_case_image_calibrate(whorl_gallery *gallery, int64_t image, double ppi,
                                        const whorl_ruler *ruler, whorl_error *error);

/* It must have no marks. An exhibit goes with its last image, unless it has a description. */
whorl_status whorl_case_image_remove(whorl_gallery *gallery, int64_t image, whorl_error *error);

/* How to read an image's file. `read` points into it, so it cannot be moved. */
typedef struct whorl_image_source {
    whorl_sha256 sha256;
    size_t print; /* from 1 */
    whorl_read_options read;
    char format[WHORL_MAX_NAME + 1];
    WHORL_SPARE;
} whorl_image_source;

/* `file`, unless NULL, is given the original bytes. A blind verifier gets only the pixels, as a
 * PNG, or without an image only the minutiae; `source` then says how to read that. */
whorl_status whorl_case_image_file(whorl_gallery *gallery, int64_t image,
                                   whorl_image_source *source, whorl_bytes *file,
                                   whorl_error *error);

/* At the resolution that its file states. */
whorl_status whorl_case_image_picture(whorl_gallery *gallery, int64_t image,
                                      whorl_picture **picture, whorl_error *error);

/* The marks that Whorl finds in the image, or that its file has markup for. Nothing is stored.
 * `adjustments`, as in whorl_overrides, and `how` may be NULL. */
whorl_status whorl_case_image_propose(whorl_gallery *gallery, int64_t image,
                                      const char *adjustments, const whorl_extract_options *how,
                                      whorl_bytes *json, whorl_error *error);

/* `name` is unique on the exhibit; NULL takes the first free one of M1, M2, ... A region without
 * corners is the whole image. It is WHORL_ERR_CONFLICT if a mark of the image lies there. */
whorl_status whorl_mark_add(whorl_gallery *gallery, int64_t image, const char *name,
                            whorl_region region, int64_t *number, whorl_error *error);

/* Renames or redraws a mark, until it is registered, concluded on, or has a frozen analysis. NULL
 * leaves either as it is. */
whorl_status whorl_mark_update(whorl_gallery *gallery, int64_t mark, const char *name,
                               const whorl_region *region, whorl_error *error);

/* Takes back a mark, for as long as it could be updated and is in no issued report. Once another
 * examiner has saved an analysis of it, only the case's owner can. whorl_latent_remove erases any.
 */
whorl_status whorl_mark_discard(whorl_gallery *gallery, int64_t mark, whorl_error *error);

/* All that an extracted probe says of its mark, for whorl_latent_add. It borrows from the probe. */
whorl_markup whorl_probe_input_markup(const whorl_probe_input *probe);

/* The lines at the head of the gallery's case reports. */
whorl_status whorl_laboratory_set_heading(whorl_gallery *gallery, const char *heading,
                                          whorl_error *error);
whorl_status whorl_laboratory_describe(whorl_gallery *gallery, whorl_bytes *json,
                                       whorl_error *error);

/* The report on all of a case's marks, as one HTML page. A draft says that it is one, and is not
 * stored. An issued report is given back byte for byte, until a mark or a person in it is erased;
 * it is then WHORL_ERR_NOT_FOUND. */
whorl_status whorl_case_report_draft(whorl_gallery *gallery, int64_t case_number, whorl_bytes *html,
                                     whorl_error *error);
whorl_status whorl_case_report_issue(whorl_gallery *gallery, int64_t case_number, int64_t *report,
                                     whorl_error *error);
whorl_status whorl_case_report_reprint(whorl_gallery *gallery, int64_t report, whorl_bytes *html,
                                       whorl_error *error);

/* In place of a case's number: the decisions on marks that are in no case. */
#define WHORL_NO_CASE 0

typedef struct whorl_case_export_options {
    bool no_efs;                   /* only what an import needs; this is not logged */
    whorl_write_options efs;       /* the case number goes into field 2.010 by itself */
    whorl_extract_options extract; /* for marks that have no minutiae of an examiner's */
    WHORL_SPARE;
} whorl_case_export_options;

/* A ZIP archive of the whole case, of up to WHORL_MAX_FILE_MB. `options` may be NULL. */
whorl_status whorl_case_export(whorl_gallery *gallery, int64_t case_number,
                               const whorl_case_export_options *options, whorl_bytes *archive,
                               whorl_error *error);

typedef struct whorl_imported_case {
    int64_t number;
    char id[WHORL_MAX_NAME + 1];
    uint64_t marks, decisions;
    uint64_t without_print; /* the decisions on prints that this gallery does not have */
    WHORL_SPARE;
} whorl_imported_case;

/* All or nothing. It is WHORL_ERR_CONFLICT if the gallery has a case of that id. Nobody is
 * enrolled, and the examiners' names count as not authenticated. */
whorl_status whorl_case_import(whorl_gallery *gallery, const whorl_bytes *archive,
                               whorl_imported_case *imported, whorl_error *error);

WHORL_END

#endif
