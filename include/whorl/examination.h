/* Examining a mark of a case by ACE-V: analysis, comparison, evaluation and verification. See
 * docs/guide/examiner/examining.md.
 *
 * The examiner is the handle's actor, and has their own analysis of each mark and their own
 * comparison with each print. Those, and all that is read, are JSON as in whorl/case_files.h. A
 * save names the `version` that it was made from, or 0, and is WHORL_ERR_CONFLICT if there is a
 * later one. So is each call that shows a known print, until the analysis is frozen. */
#ifndef WHORL_EXAMINATION_H
#define WHORL_EXAMINATION_H

#include "whorl/case_files.h"

WHORL_BEGIN

#define WHORL_MAX_DOCUMENT (1 << 20) /* the bytes of an analysis or a comparison */

/* From now on the handle keeps its actor fit to verify. A case that has a blind review waiting is
 * left out of lists, and is otherwise WHORL_ERR_CONFLICT, unless the actor owns it, has worked on
 * it, or has concluded on all that waits. Backups, exports of the whole gallery and the audit log
 * are not covered, so do not offer those to examiners. */
whorl_status whorl_gallery_withhold(whorl_gallery *gallery, whorl_error *error);

/* WHORL_ERR_CONFLICT while the actor of such a handle holds a blind review. Ask before showing them
 * any score, since they have both images. */
whorl_status whorl_check_scores_allowed(whorl_gallery *gallery, whorl_error *error);

/* The mark, the actor's work on it, and its hits and decisions as far as they may be shown. */
whorl_status whorl_mark_describe(whorl_gallery *gallery, int64_t mark, whorl_bytes *json,
                                 whorl_error *error);

/* Whorl's own minutiae and map of clarity, under the actor's adjustments. `how` may be NULL. */
whorl_status whorl_mark_features(whorl_gallery *gallery, int64_t mark,
                                 const whorl_extract_options *how, whorl_bytes *json,
                                 whorl_error *error);

/* Freezing needs a value, and keeps the analysis as it is then for good. In later saves, each
 * feature that differs from it is "late". `unregistered`, unless NULL, says whether the mark is now
 * due for whorl_mark_register: it is of value, and no latent yet. */
whorl_status whorl_analysis_save(whorl_gallery *gallery, int64_t mark, const char *analysis,
                                 int64_t version, whorl_error *error);
whorl_status whorl_analysis_freeze(whorl_gallery *gallery, int64_t mark, int64_t version,
                                   bool *unregistered, whorl_error *error);

/* Makes the mark a latent, with the actor's analysis as its newest revision, so that
 * whorl_latents_search covers it. Parking it stops that until it is registered again. */
whorl_status whorl_mark_register(whorl_gallery *gallery, int64_t mark,
                                 const whorl_extract_options *how, whorl_error *error);
whorl_status whorl_mark_park(whorl_gallery *gallery, int64_t mark, whorl_error *error);

typedef struct whorl_mark_search_options {
    whorl_extract_options extract;
    whorl_gallery_search_options gallery;
    WHORL_SPARE;
} whorl_mark_search_options;

/* Searches the actor's analysis, logs that, and keeps the candidates for whorl_mark_describe. */
whorl_status whorl_mark_search(whorl_gallery *gallery, int64_t mark,
                               const whorl_mark_search_options *options, whorl_error *error);

/* The people likeliest to have left all of these marks, as by whorl_search_together. */
whorl_status whorl_marks_search_together(whorl_gallery *gallery, const int64_t *marks, size_t count,
                                         const whorl_mark_search_options *options,
                                         whorl_bytes *json, whorl_error *error);

/* The person of a print, and all their prints. */
whorl_status whorl_print_card(whorl_gallery *gallery, int64_t print, whorl_bytes *json,
                              whorl_error *error);

/* Any enrolled print may be compared, whether or not a search found it. */
whorl_status whorl_comparison_describe(whorl_gallery *gallery, int64_t mark, int64_t print,
                                       whorl_bytes *json, whorl_error *error);
whorl_status whorl_comparison_save(whorl_gallery *gallery, int64_t mark, int64_t print,
                                   const char *comparison, int64_t version, whorl_error *error);

/* The matcher's pairs, turn and score. It is logged. */
whorl_status whorl_comparison_suggest(whorl_gallery *gallery, int64_t mark, int64_t print,
                                      const whorl_extract_options *how, whorl_bytes *json,
                                      whorl_error *error);

typedef enum whorl_verification {
    WHORL_VERIFY_BLIND = 0,
    WHORL_VERIFY_OPENLY,
} whorl_verification;

/* whorl_decision_record, with the actor's saved analysis and pairs as its basis. An identification
 * needs pairs, and a mark of value for one. `json` says what became of the conclusion. */
whorl_status whorl_comparison_conclude(whorl_gallery *gallery, int64_t mark, int64_t print,
                                       const whorl_finding *finding, whorl_verification how,
                                       whorl_bytes *json, whorl_error *error);

/* The verifications and disputes that the actor holds or may take, oldest first. Of the filter only
 * `after` and `limit` count. A review has the number of its decision. */
whorl_status whorl_review_list(whorl_gallery *gallery, const whorl_case_filter *filter,
                               whorl_bytes *json, whorl_error *error);

/* Its holder then examines the mark as anyone would, and ends the review by concluding on its
 * print. They, or the case's owner, may put it back in the queue. */
whorl_status whorl_review_take(whorl_gallery *gallery, int64_t review, int64_t *mark,
                               whorl_error *error);
whorl_status whorl_review_release(whorl_gallery *gallery, int64_t review, whorl_error *error);

WHORL_END

#endif
