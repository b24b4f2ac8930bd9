#include "common/results.h"

#include "common/json.h"

const char *const MINUTIA_TYPE_NAMES[] = {
    [WHORL_MINUTIA_UNKNOWN] = "unknown",
    [WHORL_MINUTIA_ENDING] = "ending",
    [WHORL_MINUTIA_BIFURCATION] = "bifurcation",
};

const char *const OUTCOME_NAMES[] = {
    [WHORL_OUTCOME_ENROLLED] = "enrolled",
    [WHORL_OUTCOME_REPLACED] = "replaced",
    [WHORL_OUTCOME_ALREADY_THERE] = "already_there",
    [WHORL_OUTCOME_SKIPPED] = "skipped",
};

const char *const REVERSAL_NAMES[] = {
    [WHORL_REVERSED_NO] = "no", [WHORL_REVERSED_YES] = "yes", [WHORL_REVERSED_MAYBE] = "maybe"};

json_t *positions_to_json(const whorl_positions *positions)
{
    json_t *list = json_array();
    for (size_t i = 0; i < positions->count; i++)
        list = append_or_free(list, json_integer(positions->items[i]));
    return list;
}

json_t *measure_to_json(double value)
{
    const double rounded = round(value * 1e5) / 1e5;
    const bool whole = rounded == floor(rounded) && fabs(rounded) <= INT32_MAX;
    return whole ? json_integer((json_int_t)rounded) : json_real(rounded);
}

json_t *minutia_to_json(whorl_minutia minutia)
{
    return json_pack("{so so so ss si}", "x", measure_to_json(minutia.x), "y",
                     measure_to_json(minutia.y), "angle", measure_to_json(minutia.angle), "type",
                     MINUTIA_TYPE_NAMES[minutia.type], "quality", minutia.quality);
}

json_t *corners_to_json(const whorl_region *region)
{
    json_t *corners = json_array();
    for (size_t i = 0; i < region->corner_count; i++) {
        const whorl_point corner = region->corners[i];
        corners = append_or_free(corners, json_pack("{so so}", "x", measure_to_json(corner.x), "y",
                                                    measure_to_json(corner.y)));
    }
    return corners;
}

json_t *found_marks_to_json(const whorl_found_marks *marks)
{
    json_t *list = json_array();
    for (const whorl_found_mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        json_t *outline = corners_to_json(&(whorl_region){mark->corners, mark->corner_count});
        list = append_or_free(list, json_pack("{si sI so}", "quality", mark->quality, "minutiae",
                                              (json_int_t)mark->minutia_count, "outline", outline));
    }
    return list;
}

json_t *pairs_to_json(const whorl_match *match, const whorl_template *probe_features,
                      const whorl_template *print_features)
{
    json_t *pairs = json_array();
    for (size_t i = 0; i < match->pair_count; i++) {
        const whorl_pair pair = match->pairs[i];
        json_t *in_probe = minutia_to_json(whorl_template_minutia(probe_features, pair.probe));
        json_t *in_print = minutia_to_json(whorl_template_minutia(print_features, pair.print));
        pairs = append_or_free(pairs, json_pack("{so so}", "probe", in_probe, "print", in_print));
    }
    return pairs;
}

json_t *orientation_to_json(const whorl_orientation *orientation)
{
    return orientation->known
               ? json_pack("{so so}", "degrees", measure_to_json(orientation->degrees),
                           "uncertainty", measure_to_json(orientation->uncertainty))
               : json_null();
}

json_t *latent_run_to_json(const whorl_latent_run *run)
{
    return json_pack("{sI sI sI sI}", "latents", (json_int_t)run->latents, "comparisons",
                     (json_int_t)run->comparisons, "new_hits", (json_int_t)run->new_hits,
                     "waiting_hits", (json_int_t)run->waiting_hits);
}

const char *latent_standing(const whorl_stored_latent *latent)
{
    return latent->id || latent->standing == WHORL_DISPUTED ? whorl_standing_name(latent->standing)
                                                            : NULL;
}

const char *verdict_name(whorl_verdict verdict)
{
    static const char *const NAMES[] = {[WHORL_VERDICT_WAITING] = "waiting",
                                        [WHORL_VERDICT_EXCLUDED] = "excluded",
                                        [WHORL_VERDICT_CONFIRMED] = "confirmed"};
    return NAMES[verdict];
}
