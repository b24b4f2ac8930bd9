/* From a flag's text to its value. Anything that is not plainly a value in range is refused. */
#include <stdlib.h>
#include <string.h>

#include "common/failure.h"
#include "common/flags.h"

_Static_assert(sizeof(output_format) == sizeof(int) && sizeof(whorl_device) == sizeof(int) &&
                   sizeof(whorl_reversal) == sizeof(int),
               "choices are stored as int");

/* Whole numbers pass through a double too, which holds every one within the flags' ranges. */
static whorl_status parse_number(const flag_spec *spec, const char *text, size_t length,
                                 double *value, whorl_error *error)
{
    const bool whole = spec->kind != VALUE_REAL && spec->kind != VALUE_REAL_PAIR;
    char *end;
    *value = strtod(text, &end);
    if (length == 0 || strspn(text, whole ? "0123456789" : "0123456789.eE+-") < length ||
        end != text + length || *value < spec->min || *value > spec->max)
        return fail_usage(error, "%s takes a %s from %.16g to %.16g, not '%.*s'", spec->name,
                          whole ? "whole number" : "number", spec->min, spec->max, (int)length,
                          text);
    return WHORL_OK;
}

static whorl_status store_number(const flag_spec *spec, const char *text, void *field,
                                 whorl_error *error)
{
    double value = AUTOMATIC;
    if (strcmp(text, "auto") != 0 || !strstr(spec->placeholder, "|auto"))
        TRY(parse_number(spec, text, strlen(text), &value, error));
    if (spec->kind == VALUE_INT)
        *(int *)field = (int)value;
    else if (spec->kind == VALUE_UINT64)
        *(uint64_t *)field = (uint64_t)value;
    else
        *(double *)field = value;
    return WHORL_OK;
}

static whorl_status store_pair(const flag_spec *spec, const char *text, whorl_point *pair,
                               whorl_error *error)
{
    const size_t length = strcspn(text, "xX");
    if (text[length]) {
        TRY(parse_number(spec, text, length, &pair->x, error));
        return parse_number(spec, text + length + 1, strlen(text + length + 1), &pair->y, error);
    }
    if (spec->kind == VALUE_INT_PAIR)
        return fail_usage(error, "%s takes %s, not '%s'", spec->name, spec->placeholder, text);
    TRY(store_number(spec, text, &pair->x, error));
    pair->y = pair->x;
    return WHORL_OK;
}

static whorl_status store_choice(const flag_spec *spec, const char *text, int *field,
                                 whorl_error *error)
{
    if (strcmp(text, "enrol") == 0) /* as the manual spells it */
        text = "enroll";
    const char *choice = spec->placeholder;
    for (int number = 0; *choice; number++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncmp(choice, text, length) == 0) {
            *field = number;
            return WHORL_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return fail_usage(error, "%s takes %s, not '%s'", spec->name, spec->placeholder, text);
}

static whorl_status check_room(const flag_spec *spec, size_t count, whorl_error *error)
{
    if (count == MAX_LIST_ITEMS)
        return fail_usage(error, "%s takes at most %d values", spec->name, MAX_LIST_ITEMS);
    return WHORL_OK;
}

static whorl_status append_ints(const flag_spec *spec, const char *text, int_list *list,
                                whorl_error *error)
{
    for (;;) {
        const size_t length = strcspn(text, ",");
        double value;
        TRY(check_room(spec, list->count, error));
        TRY(parse_number(spec, text, length, &value, error));
        list->items[list->count++] = (int)value;
        if (!text[length])
            return WHORL_OK;
        text += length + 1;
    }
}

static whorl_status append_text(const flag_spec *spec, const char *text, text_list *list,
                                whorl_error *error)
{
    TRY(check_room(spec, list->count, error));
    list->items[list->count++] = text;
    return WHORL_OK;
}

static whorl_status store_polygon(const flag_spec *spec, const char *text, polygon *shape,
                                  whorl_error *error)
{
    int_list list = {0};
    TRY(append_ints(spec, text, &list, error));
    const int *numbers = list.items;
    if (list.count < 4 || list.count % 2)
        return fail_usage(
            error, "%s takes a box, X,Y,W,H, or three or more corners, X,Y,X,Y,X,Y...", spec->name);
    if (list.count == 4) {
        const int left = numbers[0], right = left + numbers[2];
        const int top = numbers[1], bottom = top + numbers[3];
        list = (int_list){{left, top, right, top, right, bottom, left, bottom}, 8};
    }
    shape->count = list.count / 2;
    for (size_t i = 0; i < shape->count; i++)
        shape->corners[i] = (whorl_point){numbers[2 * i], numbers[2 * i + 1]};
    return WHORL_OK;
}

static whorl_status store_gpus(const flag_spec *spec, const char *text, whorl_gpus *gpus,
                               whorl_error *error)
{
    int_list list = {0};
    TRY(append_ints(spec, text, &list, error));
    if (list.count > WHORL_MAX_GPUS)
        return fail_usage(error, "%s takes at most %d values", spec->name, WHORL_MAX_GPUS);
    gpus->count = list.count;
    for (size_t i = 0; i < list.count; i++)
        gpus->numbers[i] = (uint8_t)list.items[i];
    return WHORL_OK;
}

whorl_status flag_store(const flag_spec *spec, const char *text, arguments *args,
                        whorl_error *error)
{
    void *field = (char *)args + spec->offset;
    if (spec->kind == VALUE_SWITCH) {
        *(bool *)field = true;
        return text ? fail_usage(error, "%s takes no value", spec->name) : WHORL_OK;
    }
    if (!text || !*text)
        return fail_usage(error, "%s needs a value: %s", spec->name, spec->placeholder);

    switch (spec->kind) {
    case VALUE_TEXT:
        *(const char **)field = text;
        return WHORL_OK;
    case VALUE_READABLE:
        *(const char **)field = text;
        return prefix_error(error,
                            whorl_read_options_check(&(whorl_read_options){.format = text}, error),
                            spec->name);
    case VALUE_ENCODING:
        *(const char **)field = text;
        return prefix_error(error, whorl_encoding_check(text, error), spec->name);
    case VALUE_INT_PAIR:
    case VALUE_REAL_PAIR:
        return store_pair(spec, text, field, error);
    case VALUE_CHOICE:
        return store_choice(spec, text, field, error);
    case VALUE_INT_LIST:
        return append_ints(spec, text, field, error);
    case VALUE_TEXT_LIST:
        return append_text(spec, text, field, error);
    case VALUE_GPUS:
        return store_gpus(spec, text, field, error);
    case VALUE_POLYGON:
        return store_polygon(spec, text, field, error);
    default:
        return store_number(spec, text, field, error);
    }
}
