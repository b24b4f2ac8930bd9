/* From a file, and what the examiner says of it, to a logged list of candidates or a comparison.
 * The command searches batches with whorl_search_probes. The server and Python go this way:
 *
 *     whorl_probe_input_read("mark.png", &(whorl_overrides){.latent = true}, &probe, &error);
 *     whorl_search_gallery(gallery, &probe, NULL, &result, &error);
 */
#ifndef WHORL_PROBE_INPUT_H
#define WHORL_PROBE_INPUT_H

#include "whorl/audit.h"
#include "whorl/channel.h"
#include "whorl/found_marks.h"
#include "whorl/ingest.h"
#include "whorl/picture.h"
#include "whorl/resident.h"

WHORL_BEGIN

/* The usual thresholds: a comparison is a match if its `fmr` is at most the first, and a candidate
 * is a hit if its `fpir` is at most the second. */
#define WHORL_DEFAULT_FMR 1e-4
#define WHORL_DEFAULT_FPIR 0.01

/* What the examiner says of a file. It owns nothing. */
typedef struct whorl_overrides {
    whorl_read_options read; /* but for `extracted_whole`, which follows from the rest */
    bool auto_ppi;           /* go by the ridges even where they could be a child's */
    bool any_size;           /* nothing will be extracted, so no image is too large for that */
    bool unsplit;            /* without `print`, an image of several fingers stays one */
    int position;            /* if it is known; a slap or a palm stays one too */

    size_t print;             /* which print of the file, from 1; 0 if it must hold only one */
    const char *print_option; /* the user's name for that choice, for messages; or NULL */
    bool one_of_two;          /* `print` may be meant for the file that this one is compared with */

    /* Each of these overrules those before it, and the first the print's own file. */
    bool ignore_markup;       /* work from the image alone */
    const whorl_print *drawn; /* markup that takes the place of the file's; or NULL */
    /* A file of markup on the image, or NULL, with its name for messages and its format as in
     * whorl_read_options. */
    const whorl_bytes *markup_file;
    const char *markup_name, *markup_format;
    bool latent, light_ridges;
    whorl_region region;
    whorl_orientation orientation;
    bool has_reversal, has_rotation;
    whorl_reversal reversal;
    double rotation;       /* the limit, as in whorl_probe_options */
    bool has_positions;    /* the search is given its own, so the file's do not narrow it */
    whorl_channel channel; /* of a colour image, after any adjustments */
    /* As in whorl/picture.h, or NULL. A crop is the region of a print that has no other. */
    const char *adjustments;
    whorl_progress progress; /* of those */

    int threads; /* these three as in whorl_extract_options, for checking the resolution */
    whorl_device device;
    whorl_extractor *extractor;
    uint64_t spare[6];
} whorl_overrides;

/* For the print that a mark is compared with: these, without what they say of the mark. */
whorl_overrides whorl_overrides_for_second(const whorl_overrides *overrides);

/* What they ask for by themselves. */
whorl_steering whorl_overrides_steering(const whorl_overrides *overrides);

typedef struct whorl_probe_file {
    const char *name; /* borrowed; it starts every message, unless it is NULL */
    whorl_sha256 sha256;
    whorl_input *input;
    WHORL_SPARE;
} whorl_probe_file;

/* One print of a file. It borrows the file's name, and whatever its overrides point to. */
typedef struct whorl_probe_input {
    whorl_probe_file file;
    bool owns_file;
    size_t number; /* within the file, from 1 */
    whorl_overrides overrides;
    whorl_input *markup; /* what the markup file held; or NULL */
    whorl_print print;   /* with all its markup, at the resolution to use */
    whorl_print whole;   /* the same with any automatic minutiae, which are no markup */
    whorl_resolution resolution;
    whorl_steering steering;
    int position;             /* as in whorl_query; for the caller to set */
    whorl_template *features; /* these three once it is extracted */
    whorl_found_marks marks;  /* none unless the steering separates marks */
    int quality;              /* that of its best mark, or else of its template */
    /* The file's image as plain grey, or NULL. A gallery knows a mark by this one. */
    const whorl_image *grey;
    /* The print's image, if it was adjusted or made of the channels by `mix`; or NULL. A
     * transaction that the print is saved in gets the original in its place. */
    whorl_image *mixed;
    whorl_channel_mix mix;
    whorl_region crop; /* what the adjustments have left, unless that is all */
    WHORL_SPARE;
} whorl_probe_input;

/* These open the print that the overrides choose. A resolution that its ridges show to be wrong is
 * replaced; docs/guide/examiner/latents.md has the rule, and that for a colour image. Free `probe`
 * after a failure as well. */
whorl_status whorl_probe_input_read(const char *path, const whorl_overrides *overrides,
                                    whorl_probe_input *probe, whorl_error *error);
whorl_status whorl_probe_input_decode(whorl_named_bytes bytes, const whorl_overrides *overrides,
                                      whorl_probe_input *probe, whorl_error *error);
void whorl_probe_input_free(whorl_probe_input *probe);

/* The same in two steps, to open several prints of one file. The caller frees the file's `input`.
 * A probe that is extracted can be searched without that, once its own pointer to it is NULL. */
whorl_status whorl_probe_file_decode(whorl_named_bytes bytes, const whorl_overrides *overrides,
                                     whorl_probe_file *file, whorl_error *error);
whorl_status whorl_probe_input_open(const whorl_probe_file *file, size_t number,
                                    const whorl_overrides *overrides, whorl_probe_input *probe,
                                    whorl_error *error);

/* Makes `features`, unless the probe has them. Extraction sees fainter ridges than opening does, so
 * it can still change the resolution, and it gives the steering its scales. */
whorl_status whorl_probe_input_extract(whorl_probe_input *probe,
                                       const whorl_extract_options *options, whorl_error *error);

/* The same for many, by other processes. Each probe's own outcome is its entry of `faults`. */
whorl_status whorl_probe_input_delegate(whorl_probe_input *const *probes, size_t count,
                                        const whorl_delegate *delegate,
                                        const whorl_extract_options *options, whorl_error *faults,
                                        whorl_error *error);

typedef struct whorl_probe_note {
    const char *file; /* the name of the probe's or of its markup's, or NULL */
    whorl_note note;
    bool routine; /* as whorl_resolution_is_routine */
} whorl_probe_note;

/* What is odd about its file, its markup, its adjustments, its colour and its resolution, counted
 * from 0. False past the last. */
bool whorl_probe_input_note(const whorl_probe_input *probe, size_t number, whorl_probe_note *note);

/* An extracted probe as a query, which the caller frees, and as the audit log knows it. */
whorl_status whorl_probe_input_query(const whorl_probe_input *probe, whorl_query *query,
                                     whorl_error *error);
whorl_audit_probe whorl_probe_input_audit(const whorl_probe_input *probe);

/* Compares two prints, after extracting any that needs it. The second may be a mark too, or of
 * unsure scale: whorl_probe_input_against gives the steering that allows for that. Unless one is a
 * latent, their order does not change the score. */
whorl_status whorl_probe_input_compare(whorl_probe_input *first, whorl_probe_input *second,
                                       whorl_match **match, whorl_error *error);
whorl_steering whorl_probe_input_against(const whorl_probe_input *first,
                                         const whorl_probe_input *second);

/* For two prints that did not match: says so if their ridges suggest different scales. */
whorl_note whorl_explain_no_match(const whorl_template *first, const whorl_template *second);

/* Where searches are logged. A log that the user names must work, or the search fails. The
 * gallery's own may be on read-only media: if it fails, searches go on unlogged. */
typedef struct whorl_search_log {
    whorl_audit *audit; /* NULL if nothing is logged; the caller closes it */
    bool named;
    whorl_error failure; /* why logging has stopped, to tell the user */
    WHORL_SPARE;
} whorl_search_log;

/* `path`, or else the environment's WHORL_AUDIT_LOG, or else NULL for the gallery's own log. */
const char *whorl_search_log_path(const char *path);
whorl_status whorl_search_log_open(whorl_gallery *gallery, const char *path, whorl_search_log *log,
                                   whorl_error *error);

/* whorl_search_batch and whorl_search_together for extracted probes, logged unless `log` is NULL.
 * The progress of a batch of one counts prints. */
whorl_status whorl_search_probes(const whorl_searcher *searcher,
                                 const whorl_probe_input *const *probes, size_t count,
                                 const whorl_search_options *options, whorl_search_log *log,
                                 whorl_candidates **lists, whorl_error *error);
whorl_status whorl_search_probes_together(const whorl_searcher *searcher,
                                          const whorl_probe_input *const *probes, size_t count,
                                          const whorl_search_options *options,
                                          whorl_search_log *log, whorl_fused_list **people,
                                          whorl_error *error);

/* The template that a candidate's pairs refer to, for the caller to free. WHORL_ERR_CONFLICT if the
 * print has since been erased, or extracted anew so that the pairs do not fit it. */
whorl_status whorl_candidate_template(whorl_gallery *gallery, const whorl_candidate *candidate,
                                      whorl_template **features, whorl_error *error);

typedef struct whorl_gallery_search_options {
    whorl_search_options search;
    whorl_resident *resident; /* of this gallery; without one, each search loads the gallery */
    const char *audit_log;    /* as for whorl_search_log_path */
    bool caller_logs;         /* for example with whorl_audit_group */
    WHORL_SPARE;
} whorl_gallery_search_options;

typedef struct whorl_search_result {
    whorl_candidates *candidates;
    whorl_template **prints; /* each candidate's, to which its pairs refer */
    size_t gallery_prints;
    whorl_note why_empty;
    whorl_error log_failure; /* as in whorl_search_log */
    WHORL_SPARE;
} whorl_search_result;

/* Extracts the probe if need be, searches, and logs that. If a candidate is erased meanwhile it
 * searches again. Free `result` after a failure as well. */
whorl_status whorl_search_gallery(whorl_gallery *gallery, whorl_probe_input *probe,
                                  const whorl_gallery_search_options *options,
                                  whorl_search_result *result, whorl_error *error);
void whorl_search_result_free(whorl_search_result *result);

/* The same for extracted probes of one person. `log_failure` is as in whorl_search_result. */
whorl_status whorl_search_gallery_together(whorl_gallery *gallery,
                                           const whorl_probe_input *const *probes, size_t count,
                                           const whorl_gallery_search_options *options,
                                           whorl_fused_list **people, whorl_error *log_failure,
                                           whorl_error *error);

WHORL_END

#endif
