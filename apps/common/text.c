#include "common/text.h"

#include <stdlib.h>

#include "whorl/text.h"

static char *escape(const char *text, bool controls)
{
    whorl_bytes shown;
    whorl_text_escape(text, controls, &shown, NULL);
    return (char *)shown.data;
}

char *text_for_terminal(const char *text)
{
    return escape(text, true);
}

json_t *text_to_json(const char *text)
{
    if (!text)
        return json_null();
    char *valid = escape(text, false);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *metadata_to_json(const whorl_person *person)
{
    json_t *object = json_object();
    for (size_t i = 0; object && i < person->metadata_count; i++) {
        json_t *key = text_to_json(person->metadata[i].key);
        if (json_object_set_new(object, json_string_value(key),
                                text_to_json(person->metadata[i].value)) != 0) {
            json_decref(object);
            object = NULL;
        }
        json_decref(key);
    }
    return object;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xC0) != 0x80; /* all but continuation bytes */
    return width;
}
