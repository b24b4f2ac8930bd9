/* Building JSON. NULL means that memory ran out, and is passed on. */
#ifndef COMMON_JSON_H
#define COMMON_JSON_H

#include <jansson.h>

#include "whorl/formats.h"

/* They take over both arguments, and give back the first. */
json_t *append_or_free(json_t *array, json_t *item);
json_t *merge_or_free(json_t *object, json_t *more);

/* {"code", "message"} */
json_t *refusal_to_json(const char *code, const char *message);
json_t *error_to_json(const whorl_error *cause);

/* A file's notes, as a list that outlives the input. */
json_t *notes_of(const whorl_input *input);

#endif
