#include "common/markup_shown.h"

#include "common/evidence.h"
#include "common/json.h"

const char *const REVERSAL_NAMES[] = {
    [WHORL_REVERSED_NO] = "no", [WHORL_REVERSED_YES] = "yes", [WHORL_REVERSED_MAYBE] = "maybe"};

json_t *positions_to_json(const whorl_positions *positions)
{
    json_t *list = json_array();
    for (size_t i = 0; i < positions->count; i++)
        list = append_or_free(list, json_integer(positions->items[i]));
    return list;
}

static json_t *region_to_json(const whorl_region *region)
{
    json_t *corners = json_array();
    for (size_t i = 0; i < region->corner_count; i++)
        corners = append_or_free(corners, json_pack("[o o]", measure_to_json(region->corners[i].x),
                                                    measure_to_json(region->corners[i].y)));
    return corners;
}

static json_t *boxes_to_json(const whorl_print *print)
{
    json_t *boxes = json_array();
    for (const whorl_finger_box *box = print->boxes; box < print->boxes + print->box_count; box++)
        boxes = append_or_free(boxes, json_pack("{si si si si si}", "position", box->position,
                                                "left", box->left, "top", box->top, "right",
                                                box->right, "bottom", box->bottom));
    return boxes;
}

json_t *orientation_to_json(const whorl_orientation *orientation)
{
    return orientation->known
               ? json_pack("{so so}", "degrees", measure_to_json(orientation->degrees),
                           "uncertainty", measure_to_json(orientation->uncertainty))
               : json_null();
}

json_t *with_markup(json_t *object, const whorl_print *print)
{
    json_t *markup = json_pack(
        "{sb so sb so ss so so so}", "latent", print->latent, "region",
        region_to_json(&print->region), "light_ridges", print->light_ridges, "orientation",
        orientation_to_json(&print->orientation), "mirrored", REVERSAL_NAMES[print->reversal],
        "candidate_positions", positions_to_json(&print->candidates), "finger_boxes",
        boxes_to_json(print), "missing_fingers", positions_to_json(&print->missing));
    return merge_or_free(object, markup);
}

static void add_positions(strbuf *words, const char *name, const whorl_positions *positions)
{
    if (positions->count)
        strbuf_add(words, "; ", "%s", name);
    for (size_t i = 0; i < positions->count; i++)
        strbuf_add(words, i ? "," : " ", "%d", positions->items[i]);
}

strbuf markup_in_words(const whorl_print *print)
{
    strbuf words = {""};
    if (print->latent)
        strbuf_add(&words, "; ", "latent");
    if (print->region.corner_count)
        strbuf_add(&words, "; ", "region");
    if (print->light_ridges)
        strbuf_add(&words, "; ", "light ridges");
    if (print->orientation.known)
        strbuf_add(&words, "; ", "orientation %g +-%g", print->orientation.degrees,
                   print->orientation.uncertainty);
    if (print->reversal != WHORL_REVERSED_NO)
        strbuf_add(&words, "; ", "%smirrored",
                   print->reversal == WHORL_REVERSED_MAYBE ? "perhaps " : "");
    add_positions(&words, "positions", &print->candidates);
    if (print->box_count)
        strbuf_add(&words, "; ", "%zu finger boxes", print->box_count);
    add_positions(&words, "missing", &print->missing);
    return words;
}
