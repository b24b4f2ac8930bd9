#include "common/json.h"

#include "common/text.h"

json_t *append_or_free(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *merge_or_free(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *refusal_to_json(const char *code, const char *message)
{
    return json_pack("{ss so}", "code", code, "message", text_to_json(message));
}

json_t *error_to_json(const whorl_error *cause)
{
    return refusal_to_json(whorl_status_code(cause->status), cause->message);
}

json_t *notes_of(const whorl_input *input)
{
    json_t *notes = json_array();
    for (size_t i = 0; i < whorl_input_note_count(input); i++)
        notes = append_or_free(notes, text_to_json(whorl_input_note(input, i)));
    return notes;
}
