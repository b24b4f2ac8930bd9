/* An examiner's analysis and comparison, as JSON. Reading one refuses what is unknown or out of
 * range, and gives it back whole: every member is there, and every number has one form. */
#ifndef WH_EXAMINATION_DOCUMENTS_H
#define WH_EXAMINATION_DOCUMENTS_H

#include "casework/views.h"

/* The caller lets go of the document, after a failure too. */
whorl_status wh_analysis_read(const char *text, json_t **analysis, whorl_error *error);
whorl_status wh_comparison_read(const char *text, json_t **comparison, whorl_error *error);

/* The analysis that says what a print's markup does. `adjustments` may be NULL. */
whorl_status wh_analysis_of_print(const whorl_print *print, const char *adjustments,
                                  json_t **analysis, whorl_error *error);

/* What an analysis says of a search, with the examiner's minutiae if `marked` and there are enough.
 * It borrows from the arena. */
whorl_print wh_print_of_analysis(const json_t *analysis, bool marked, wh_arena *arena);

/* NULL if the document has none of this id. */
json_t *wh_feature_numbered(const json_t *document, int64_t id);

whorl_minutia wh_minutia_of_feature(const json_t *feature);

/* A minutia as a feature, but for its id. */
json_t *wh_feature_view(whorl_minutia minutia, const char *origin);

#endif
