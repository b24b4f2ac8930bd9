/* An examiner's markup, to and from the API's JSON. */
#ifndef SERVER_MARKUP_JSON_H
#define SERVER_MARKUP_JSON_H

#include <jansson.h>

#include "whorl/whorl.h"

/* NULL if out of memory. */
json_t *markup_to_json(const whorl_print *print);
json_t *template_minutiae_to_json(const whorl_template *features);

/* Fills in only what markup can say of a print. Its minutiae are NULL if none were listed.
 * Call markup_free even after a failure. */
whorl_status markup_from_json(const char *text, whorl_print *markup, whorl_error *error);
/* The same from a list of minutiae alone. */
whorl_status minutiae_from_json(const char *text, whorl_print *markup, whorl_error *error);
void markup_free(whorl_print *markup);

/* A list of corners, for the caller to free, even after a failure. */
whorl_status region_from_json(const char *text, whorl_region *region, whorl_error *error);

#endif
