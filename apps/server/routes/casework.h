/* What the routes on cases, marks and reviews share. The library gives their answers as JSON. */
#ifndef SERVER_CASEWORK_H
#define SERVER_CASEWORK_H

#include "server/routes/routes.h"

#define PAGE_TEXTS "after", "limit"
#define FILTER_TEXTS "text", "owner", "state", "since", "until", PAGE_TEXTS
#define DETAIL_TEXTS "title", "owner", "state", "note"
#define MARK_SEARCH_FLAGS FLAG_TOP, FLAG_POSITION, FLAG_COLLECTION, FLAG_EXHAUSTIVE, FLAG_FAST

typedef whorl_status describer(whorl_gallery *gallery, int64_t number, whorl_bytes *json,
                               whorl_error *error);
typedef whorl_status lister(whorl_gallery *gallery, const whorl_case_filter *filter,
                            whorl_bytes *json, whorl_error *error);
typedef whorl_status changer(whorl_gallery *gallery, int64_t number, whorl_error *error);

/* Takes over the JSON if `status` is WHORL_OK, and passes that on. */
whorl_status answer_view(request *call, whorl_status status, const whorl_bytes *json);

whorl_status answer_described(request *call, describer *view, int64_t number, whorl_error *error);

/* Follows FILTER_TEXTS. */
whorl_status answer_listed(request *call, lister *list, whorl_error *error);

/* Changes what the path numbers, and answers with an empty object. */
whorl_status answer_changed(request *call, changer *change, whorl_error *error);

/* The same, and drops the decoded pictures. */
whorl_status answer_erased(request *call, changer *erase, whorl_error *error);

/* NULL only if the field is absent, so that an empty one can clear a text. */
const char *text_or_empty(const request *call, const char *name);

/* A field's JSON, for the caller to let go of; NULL without the field. */
whorl_status read_json(const request *call, const char *name, json_t **value, whorl_error *error);

/* The fields "conclusion" and "note". */
whorl_status read_finding(const request *call, whorl_finding *finding, whorl_error *error);

/* Extraction that shows its progress, and can be cancelled. */
whorl_extract_options watched_extraction(request *call);

handler get_home, get_cases, post_case, get_case, post_case_details, post_case_removal;
handler post_exhibit, get_laboratory, post_laboratory;
handler get_draft_report, post_case_report, get_issued_report, get_case_export, post_case_import;
handler get_hits, post_latent_search, post_latent_solution;
handler get_links, post_link_search;
handler post_case_image, get_case_image, post_image_scale, post_image_removal, get_image_file;
handler get_image_picture, get_proposals, post_image_mark;
handler get_marks, get_mark, post_mark_outline, post_mark_removal, post_mark_erasure,
    get_mark_features;
handler post_analysis, post_freeze, post_registration, post_mark_search, post_joint_search;
handler get_card, get_comparison, post_comparison, get_suggestions, post_conclusion;
handler get_reviews, post_review_take, post_review_release;

#endif
