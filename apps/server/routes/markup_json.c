#include "server/routes/markup_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/failure.h"
#include "common/json.h"
#include "common/results.h"

enum {
    MAX_CORNERS = 1000,
    MAX_QUALITY = 100,
    /* Ample for the most minutiae. Parsed, JSON takes many times its own size. */
    MAX_MARKUP_BYTES = 4 << 20,
};

json_t *markup_to_json(const whorl_print *print)
{
    json_t *minutiae = print->minutia_count ? json_array() : json_null();
    for (size_t i = 0; i < print->minutia_count; i++)
        minutiae = append_or_free(minutiae, minutia_to_json(print->minutiae[i]));
    const whorl_positions positions = print->position == WHORL_POSITION_UNKNOWN
                                          ? print->candidates
                                          : (whorl_positions){{print->position}, 1};
    return json_pack("{so so sb ss so so}", "region", corners_to_json(&print->region), "minutiae",
                     minutiae, "light_ridges", print->light_ridges, "mirrored",
                     REVERSAL_NAMES[print->reversal], "orientation",
                     orientation_to_json(&print->orientation), "positions",
                     positions_to_json(&positions));
}

json_t *template_minutiae_to_json(const whorl_template *features)
{
    const size_t count = whorl_template_describe(features).minutia_count;
    json_t *minutiae = json_array();
    for (size_t i = 0; i < count; i++)
        minutiae = append_or_free(minutiae, minutia_to_json(whorl_template_minutia(features, i)));
    return minutiae;
}

static bool is_given(const json_t *value)
{
    return value && !json_is_null(value);
}

static int find_name(const char *const *names, int count, const char *name)
{
    while (--count >= 0 && strcmp(names[count], name) != 0)
        continue;
    return count;
}

static whorl_status check_list(const json_t *list, const char *name, size_t most,
                               whorl_error *error)
{
    if (!json_is_array(list) || json_array_size(list) > most)
        return fail_usage(error, "%s must be a list of at most %zu", name, most);
    return WHORL_OK;
}

static whorl_status read_region(json_t *list, whorl_region *region, whorl_error *error)
{
    TRY(check_list(list, "region", MAX_CORNERS, error));
    const size_t count = json_array_size(list);
    if (count == 1 || count == 2)
        return fail_usage(error, "a region needs three corners or more");
    whorl_point *corners = calloc(count + 1, sizeof *corners);
    *region = (whorl_region){corners, count};
    if (!corners)
        return fail_memory(error);
    json_error_t fault;
    for (size_t i = 0; i < count; i++)
        if (json_unpack_ex(json_array_get(list, i), &fault, JSON_STRICT, "{sF sF}", "x",
                           &corners[i].x, "y", &corners[i].y) != 0)
            return fail_usage(error, "corner %zu: %s", i + 1, fault.text);
    return WHORL_OK;
}

static whorl_status read_minutia(json_t *object, whorl_minutia *minutia, whorl_error *error)
{
    const char *type = MINUTIA_TYPE_NAMES[WHORL_MINUTIA_UNKNOWN];
    double quality = 0;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, JSON_STRICT, "{sF sF sF s?s s?F}", "x", &minutia->x, "y",
                       &minutia->y, "angle", &minutia->angle, "type", &type, "quality",
                       &quality) != 0)
        return fail_usage(error, "%s", fault.text);
    const int kind = find_name(MINUTIA_TYPE_NAMES, COUNT_OF(MINUTIA_TYPE_NAMES), type);
    if (kind < 0)
        return fail_usage(error, "type must be ending, bifurcation or unknown");
    if (quality < 0 || quality > MAX_QUALITY)
        return fail_usage(error, "quality must be from 0 to %d", MAX_QUALITY);
    if (fabs(minutia->x) > WHORL_IMAGE_MAX_SIDE || fabs(minutia->y) > WHORL_IMAGE_MAX_SIDE)
        return fail_usage(error, "it lies off the image");
    minutia->angle = fmod(minutia->angle, 360) + (minutia->angle < 0 ? 360 : 0);
    minutia->type = (whorl_minutia_type)kind;
    minutia->quality = (int)lround(quality);
    return WHORL_OK;
}

static whorl_status read_minutiae(json_t *list, whorl_print *markup, whorl_error *error)
{
    TRY(check_list(list, "minutiae", WHORL_MAX_MINUTIAE, error));
    markup->minutia_count = json_array_size(list);
    whorl_minutia *minutiae = calloc(markup->minutia_count + 1, sizeof *minutiae);
    markup->minutiae = minutiae;
    if (!minutiae)
        return fail_memory(error);
    for (size_t i = 0; i < markup->minutia_count; i++)
        if (read_minutia(json_array_get(list, i), &minutiae[i], error) != WHORL_OK)
            return fail_usage(error, "minutia %zu: %s", i + 1, error->message);
    return WHORL_OK;
}

static whorl_status read_orientation(json_t *object, whorl_orientation *orientation,
                                     whorl_error *error)
{
    *orientation = (whorl_orientation){.known = true, .uncertainty = WHORL_USUAL_UNCERTAINTY};
    json_error_t fault;
    if (json_unpack_ex(object, &fault, JSON_STRICT, "{sF s?F}", "degrees", &orientation->degrees,
                       "uncertainty", &orientation->uncertainty) != 0)
        return fail_usage(error, "orientation: %s", fault.text);
    if (fabs(orientation->degrees) > 360 || orientation->uncertainty < 0 ||
        orientation->uncertainty > 180)
        return fail_usage(error, "orientation takes degrees from -360 to 360, and an uncertainty "
                                 "from 0 to 180");
    return WHORL_OK;
}

static whorl_status read_positions(const json_t *list, whorl_print *markup, whorl_error *error)
{
    TRY(check_list(list, "positions", WHORL_MAX_POSITIONS, error));
    whorl_positions positions = {0};
    bool listed[WHORL_POSITION_MAX + 1] = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const json_int_t position = json_is_integer(item) ? json_integer_value(item) : -1;
        if (position < 0 || position > WHORL_POSITION_MAX)
            return fail_usage(error, "positions are whole numbers to %d", WHORL_POSITION_MAX);
        if (!listed[position])
            positions.items[positions.count++] = (int)position;
        listed[position] = true;
    }
    if (positions.count == 1)
        markup->position = positions.items[0];
    else
        markup->candidates = positions;
    return WHORL_OK;
}

static whorl_status read_markup(json_t *object, whorl_print *markup, whorl_error *error)
{
    json_t *region = NULL, *minutiae = NULL, *orientation = NULL, *positions = NULL;
    const char *mirrored = REVERSAL_NAMES[WHORL_REVERSED_NO];
    int light_ridges = false;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, JSON_STRICT, "{s?o s?o s?b s?s s?o s?o}", "region", &region,
                       "minutiae", &minutiae, "light_ridges", &light_ridges, "mirrored", &mirrored,
                       "orientation", &orientation, "positions", &positions) != 0)
        return fail_usage(error, "%s", fault.text);
    const int reversal = find_name(REVERSAL_NAMES, COUNT_OF(REVERSAL_NAMES), mirrored);
    if (reversal < 0)
        return fail_usage(error, "mirrored must be no, yes or maybe");
    markup->reversal = (whorl_reversal)reversal;
    markup->light_ridges = light_ridges;
    if (is_given(region))
        TRY(read_region(region, &markup->region, error));
    if (is_given(minutiae))
        TRY(read_minutiae(minutiae, markup, error));
    if (is_given(orientation))
        TRY(read_orientation(orientation, &markup->orientation, error));
    return is_given(positions) ? read_positions(positions, markup, error) : WHORL_OK;
}

typedef whorl_status json_reader(json_t *value, whorl_print *markup, whorl_error *error);

static whorl_status parse(const char *text, json_reader *read, whorl_print *markup,
                          whorl_error *error)
{
    *markup = (whorl_print){0};
    if (strlen(text) > MAX_MARKUP_BYTES)
        return fail(error, WHORL_ERR_LIMIT, "is past the limit of %d MB", MAX_MARKUP_BYTES >> 20);
    json_error_t fault;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!value)
        return fail_usage(error, "is not JSON: line %d: %s", fault.line, fault.text);
    const whorl_status status = read(value, markup, error);
    json_decref(value);
    return status;
}

whorl_status markup_from_json(const char *text, whorl_print *markup, whorl_error *error)
{
    return prefix_error(error, parse(text, read_markup, markup, error), "markup");
}

whorl_status minutiae_from_json(const char *text, whorl_print *markup, whorl_error *error)
{
    return prefix_error(error, parse(text, read_minutiae, markup, error), "minutiae");
}

static whorl_status read_corners(json_t *list, whorl_print *markup, whorl_error *error)
{
    return read_region(list, &markup->region, error);
}

whorl_status region_from_json(const char *text, whorl_region *region, whorl_error *error)
{
    whorl_print markup;
    const whorl_status status = parse(text, read_corners, &markup, error);
    *region = markup.region;
    return prefix_error(error, status, "region");
}

void markup_free(whorl_print *markup)
{
    free((void *)markup->region.corners);
    free((void *)markup->minutiae);
    *markup = (whorl_print){0};
}
