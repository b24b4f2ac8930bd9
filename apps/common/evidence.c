#include "common/evidence.h"

#include <math.h>

#include "common/json.h"

const char *const MINUTIA_TYPE_NAMES[] = {
    [WHORL_MINUTIA_UNKNOWN] = "unknown",
    [WHORL_MINUTIA_ENDING] = "ending",
    [WHORL_MINUTIA_BIFURCATION] = "bifurcation",
};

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
