/* The JSON in which entries hold their details and candidates. */
#include "gallery/audit/audit.h"

enum {
    REAL_DIGITS = 12 /* enough for any setting, and too few to show binary fractions */
};

json_t *wh_json_appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *wh_json_integers(const int *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = wh_json_appended(array, json_integer(numbers[i]));
    return array;
}

char *wh_audit_json(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));
    json_decref(value);
    return text;
}

json_t *wh_audit_candidate(int64_t person, int64_t print, double score)
{
    return json_pack("[IIf]", (json_int_t)person, (json_int_t)print, score);
}
