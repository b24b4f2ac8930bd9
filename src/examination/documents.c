#include "examination/documents.h"

#include "casework/examiners.h"
#include "whorl/examination.h"
#include "whorl/picture.h"

enum {
    MAX_FEATURES = 4000,
    MAX_AREAS = 200,
    MAX_CORNERS = 1000,
    BEST_CLARITY = 4,
};

typedef enum kind {
    CHOICE,
    FLAG,
    WHOLE,
    REAL,
    NOTE,
    ADJUSTMENTS,
    OBJECT,
    LIST,
} kind;

/* A list of members ends with one that has no name. */
typedef struct member {
    const char *name;
    kind kind;
    bool required;
    double least, most;         /* of a number, or of a list's length */
    const char *const *choices; /* up to a NULL */
    bool first_is_usual;        /* otherwise a choice that is left out is null */
    const struct member *parts; /* an object's members, or the one that each item of a list is */
} member;

static const char *const TYPES[] = {[WHORL_MINUTIA_UNKNOWN] = "unknown",
                                    [WHORL_MINUTIA_ENDING] = "ending",
                                    [WHORL_MINUTIA_BIFURCATION] = "bifurcation",
                                    "core",
                                    "delta",
                                    NULL};
static const char *const CONFIDENCES[] = {"high", "medium", "low", NULL};
static const int QUALITIES[] = {90, 60, 30}; /* that those stand for */
static const char *const ORIGINS[] = {"marked", "automatic", NULL};
static const char *const VALUES[] = {"identification", "exclusion", "none", NULL};
static const char *const PATTERNS[] = {"unknown",    "arch",  "tented_arch", "left_loop",
                                       "right_loop", "whorl", NULL};
static const char *const REVERSALS[] = {[WHORL_REVERSED_NO] = "no",
                                        [WHORL_REVERSED_YES] = "yes",
                                        [WHORL_REVERSED_MAYBE] = "maybe",
                                        NULL};

/* clang-format off */
#define ID(name) {name, WHOLE, true, .least = 1, .most = INT32_MAX}
#define PLACE(name) {name, REAL, true, .most = WHORL_IMAGE_MAX_SIDE}
#define USUAL(name, words) {name, CHOICE, .choices = (words), .first_is_usual = true}
#define EACH(name, members) (const member[]){{name, OBJECT, true, .parts = (members)}}

static const member POINT[] = {PLACE("x"), PLACE("y"), {0}};
static const member FEATURE[] = {
    ID("id"), USUAL("type", TYPES), PLACE("x"), PLACE("y"),
    {"angle", REAL, .least = -360, .most = 360},
    USUAL("confidence", CONFIDENCES), USUAL("origin", ORIGINS), {.name = "late", .kind = FLAG}, {0},
};
static const member AREA[] = {
    {"level", WHOLE, true, .most = BEST_CLARITY},
    {"region", LIST, true, 3, MAX_CORNERS, .parts = EACH("corner", POINT)},
    {0},
};
static const member ORIENTATION[] = {
    {"degrees", REAL, true, .least = -360, .most = 360}, {"uncertainty", REAL, .most = 180}, {0},
};
static const member ANALYSIS[] = {
    {"value", CHOICE, .choices = VALUES},
    USUAL("pattern", PATTERNS),
    {.name = "substrate", .kind = NOTE},
    {.name = "development", .kind = NOTE},
    {.name = "note", .kind = NOTE},
    {"features", LIST, .most = MAX_FEATURES, .parts = EACH("feature", FEATURE)},
    {"clarity", LIST, .most = MAX_AREAS, .parts = EACH("area", AREA)},
    USUAL("searched", ORIGINS),
    {.name = "light_ridges", .kind = FLAG},
    USUAL("mirrored", REVERSALS),
    {"orientation", OBJECT, .parts = ORIENTATION},
    {"positions", LIST, .most = WHORL_MAX_POSITIONS,
     .parts = (const member[]){{"position", WHOLE, true, .most = WHORL_POSITION_MAX}}},
    {.name = "adjustments", .kind = ADJUSTMENTS},
    {0},
};
static const member PAIR[] = {
    ID("mark"), ID("print"), USUAL("confidence", CONFIDENCES), USUAL("origin", ORIGINS), {0},
};
static const member COMPARISON[] = {
    {"features", LIST, .most = MAX_FEATURES, .parts = EACH("feature", FEATURE)},
    {"pairs", LIST, .most = MAX_FEATURES, .parts = EACH("pair", PAIR)},
    {.name = "named", .kind = FLAG},
    {.name = "note", .kind = NOTE},
    {.name = "adjustments", .kind = ADJUSTMENTS},
    {0},
};
/* clang-format on */

/* The place of the NULL if it is none of them. */
static size_t place_among(const char *const *choices, const char *text)
{
    size_t place = 0;
    while (choices[place] && (!text || strcmp(choices[place], text) != 0))
        place++;
    return place;
}

static whorl_status read_value(const member *rule, json_t *given, json_t **whole,
                               whorl_error *error);

static whorl_status read_object(const member *members, json_t *given, json_t *whole,
                                whorl_error *error)
{
    if (!json_is_object(given))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "must be an object");
    for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at)) {
        const member *known = members;
        while (known->name && strcmp(known->name, json_object_iter_key(at)) != 0)
            known++;
        if (!known->name)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "has no member '%.64s'",
                           json_object_iter_key(at));
    }
    for (const member *each = members; each->name; each++) {
        json_t *value = NULL;
        const whorl_status status =
            read_value(each, json_object_get(given, each->name), &value, error);
        const bool stored = json_object_set_new(whole, each->name, value) == 0;
        WH_TRY(wh_error_prefix(error, status, each->name));
        if (!stored)
            return wh_fail_memory(error);
    }
    return WHORL_OK;
}

static whorl_status read_list(const member *rule, json_t *given, json_t *whole, whorl_error *error)
{
    const size_t count = json_array_size(given);
    if ((given && !json_is_array(given)) || count < (size_t)rule->least ||
        count > (size_t)rule->most)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "must be a list of %g to %g", rule->least,
                       rule->most);
    for (size_t i = 0; i < count; i++) {
        json_t *item = NULL;
        const whorl_status status = read_value(rule->parts, json_array_get(given, i), &item, error);
        const bool stored = json_array_append_new(whole, item) == 0;
        if (status != WHORL_OK)
            return wh_error_prefix(error, status, wh_note("%s %zu", rule->parts->name, i + 1).text);
        if (!stored)
            return wh_fail_memory(error);
    }
    return WHORL_OK;
}

static whorl_status read_choice(const member *rule, json_t *given, json_t **whole,
                                whorl_error *error)
{
    const char *chosen =
        rule->choices[given ? place_among(rule->choices, json_string_value(given)) : 0];
    *whole = given || rule->first_is_usual ? json_string(chosen) : json_null();
    if (chosen)
        return WHORL_OK;
    whorl_note all = wh_note("%s", rule->choices[0]);
    for (const char *const *each = rule->choices + 1; *each; each++)
        all = wh_note("%s%s %s", all.text, each[1] ? "," : " or", *each);
    return wh_fail(error, WHORL_ERR_ARGUMENT, "must be %s", all.text);
}

/* A thousandth of a pixel or a degree is kept, so that a number reads back as it was stored. */
static whorl_status read_number(const member *rule, json_t *given, json_t **whole,
                                whorl_error *error)
{
    const double number = json_number_value(given);
    if ((given && !json_is_number(given)) || number < rule->least || number > rule->most ||
        (rule->kind == WHOLE && number != floor(number)))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "must be a %snumber from %.0f to %.0f",
                       rule->kind == WHOLE ? "whole " : "", rule->least, rule->most);
    *whole = rule->kind == WHOLE ? json_integer((json_int_t)number)
                                 : json_real(round(number * 1000) / 1000);
    return WHORL_OK;
}

static whorl_status read_value(const member *rule, json_t *given, json_t **whole,
                               whorl_error *error)
{
    given = json_is_null(given) ? NULL : given;
    if (!given && rule->required)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "is needed");
    const char *text = given ? json_string_value(given) : "";
    switch (rule->kind) {
    case CHOICE:
        return read_choice(rule, given, whole, error);
    case FLAG:
        *whole = json_boolean(json_is_true(given));
        return !given || json_is_boolean(given)
                   ? WHORL_OK
                   : wh_fail(error, WHORL_ERR_ARGUMENT, "must be true or false");
    case WHOLE:
    case REAL:
        return read_number(rule, given, whole, error);
    case NOTE:
    case ADJUSTMENTS:
        if (!text)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "must be text");
        *whole = json_string(text);
        return rule->kind == NOTE ? wh_check_note(text, error)
                                  : whorl_adjustments_check(text, error);
    case OBJECT:
        *whole = given ? json_object() : json_null();
        return given ? read_object(rule->parts, given, *whole, error) : WHORL_OK;
    default:
        *whole = json_array();
        return read_list(rule, given, *whole, error);
    }
}

static whorl_status check_unique(const json_t *document, const char *list, const char *key,
                                 whorl_error *error)
{
    const json_t *items = json_object_get(document, list);
    json_t *seen = json_object();
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < json_array_size(items) && status == WHORL_OK; i++) {
        const whorl_note id = wh_note("%" PRId64, wh_member_integer(json_array_get(items, i), key));
        if (json_object_get(seen, id.text))
            status =
                wh_fail(error, WHORL_ERR_ARGUMENT, "two %s have the %s %s", list, key, id.text);
        else if (json_object_set_new(seen, id.text, json_true()) != 0)
            status = wh_fail_memory(error);
    }
    json_decref(seen);
    return status;
}

static whorl_status read_document(const member *members, const char *text, json_t **document,
                                  whorl_error *error)
{
    *document = json_object();
    if (strlen(text) > WHORL_MAX_DOCUMENT)
        return wh_fail(error, WHORL_ERR_LIMIT, "is past the limit of %d bytes", WHORL_MAX_DOCUMENT);
    json_error_t fault;
    json_t *given = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!given)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "is not JSON: line %d: %s", fault.line,
                       fault.text);
    const whorl_status status = read_object(members, given, *document, error);
    json_decref(given);
    WH_TRY(status);
    WH_TRY(check_unique(*document, "features", "id", error));
    WH_TRY(check_unique(*document, "pairs", "mark", error));
    return check_unique(*document, "pairs", "print", error);
}

whorl_status wh_analysis_read(const char *text, json_t **analysis, whorl_error *error)
{
    return wh_error_prefix(error, read_document(ANALYSIS, text, analysis, error), "the analysis");
}

whorl_status wh_comparison_read(const char *text, json_t **comparison, whorl_error *error)
{
    return wh_error_prefix(error, read_document(COMPARISON, text, comparison, error),
                           "the comparison");
}

json_t *wh_feature_numbered(const json_t *document, int64_t id)
{
    const json_t *features = json_object_get(document, "features");
    for (size_t i = 0; i < json_array_size(features); i++)
        if (wh_member_integer(json_array_get(features, i), "id") == id)
            return json_array_get(features, i);
    return NULL;
}

static size_t place_of(const json_t *object, const char *key, const char *const *choices)
{
    const size_t place = place_among(choices, wh_member_text(object, key));
    return choices[place] ? place : 0;
}

whorl_minutia wh_minutia_of_feature(const json_t *feature)
{
    const size_t type = place_of(feature, "type", TYPES);
    return (whorl_minutia){.x = wh_member_real(feature, "x"),
                           .y = wh_member_real(feature, "y"),
                           .angle = fmod(wh_member_real(feature, "angle") + 360, 360),
                           .type = type <= WHORL_MINUTIA_BIFURCATION ? (whorl_minutia_type)type
                                                                     : WHORL_MINUTIA_UNKNOWN,
                           .quality = QUALITIES[place_of(feature, "confidence", CONFIDENCES)]};
}

json_t *wh_feature_view(whorl_minutia minutia, const char *origin)
{
    size_t confidence = 0;
    while (minutia.quality && confidence + 1 < WH_COUNT(QUALITIES) &&
           2 * minutia.quality < QUALITIES[confidence] + QUALITIES[confidence + 1])
        confidence++;
    return json_pack(
        "{ss sf sf sf ss ss}", "type", TYPES[minutia.type], "x",
        round(fmax(minutia.x, 0) * 100) / 100, "y", round(fmax(minutia.y, 0) * 100) / 100, "angle",
        round(minutia.angle * 100) / 100, "confidence", CONFIDENCES[confidence], "origin", origin);
}

whorl_status wh_analysis_of_print(const whorl_print *print, const char *adjustments,
                                  json_t **analysis, whorl_error *error)
{
    json_t *features = json_array();
    for (size_t i = 0; i < wh_min_size(print->minutia_count, MAX_FEATURES); i++) {
        json_t *each = wh_feature_view(print->minutiae[i], ORIGINS[print->automatic]);
        json_object_set_new(each, "id", json_integer((json_int_t)i + 1));
        features = wh_json_appended(features, each);
    }
    const whorl_orientation *lie = &print->orientation;
    const whorl_positions positions =
        print->position ? (whorl_positions){{print->position}, 1} : print->candidates;
    json_t *given =
        json_pack("{so sb ss so so ss?}", "features", features, "light_ridges", print->light_ridges,
                  "mirrored", REVERSALS[print->reversal], "orientation",
                  lie->known ? json_pack("{sf sf}", "degrees", fmod(lie->degrees, 360),
                                         "uncertainty", lie->uncertainty)
                             : json_null(),
                  "positions", wh_json_integers(positions.items, positions.count), "adjustments",
                  adjustments);
    *analysis = json_object();
    const whorl_status status =
        given ? read_object(ANALYSIS, given, *analysis, error) : wh_fail_memory(error);
    json_decref(given);
    return status;
}

static void add_minutiae(whorl_print *print, const json_t *features, wh_arena *arena)
{
    whorl_minutia *minutiae =
        wh_arena_take(arena, (json_array_size(features) + 1) * sizeof *minutiae);
    size_t count = 0;
    for (size_t i = 0; minutiae && i < json_array_size(features); i++)
        if (place_of(json_array_get(features, i), "type", TYPES) <= WHORL_MINUTIA_BIFURCATION)
            minutiae[count++] = wh_minutia_of_feature(json_array_get(features, i));
    if (count >= WHORL_MIN_MINUTIAE) {
        print->minutiae = minutiae;
        print->minutia_count = count;
    }
}

whorl_print wh_print_of_analysis(const json_t *analysis, bool marked, wh_arena *arena)
{
    const json_t *lie = json_object_get(analysis, "orientation");
    whorl_print print = {.latent = true,
                         .light_ridges = wh_member_true(analysis, "light_ridges"),
                         .reversal = (whorl_reversal)place_of(analysis, "mirrored", REVERSALS),
                         .orientation = {json_is_object(lie), wh_member_real(lie, "degrees"),
                                         wh_member_real(lie, "uncertainty")}};
    const json_t *positions = json_object_get(analysis, "positions");
    bool listed[WHORL_POSITION_MAX + 1] = {0};
    for (size_t i = 0; i < wh_min_size(json_array_size(positions), WHORL_MAX_POSITIONS); i++) {
        const size_t position =
            (size_t)json_integer_value(json_array_get(positions, i)) % WH_COUNT(listed);
        if (!listed[position])
            print.candidates.items[print.candidates.count++] = (int)position;
        listed[position] = true;
    }
    if (print.candidates.count == 1) {
        print.position = print.candidates.items[0];
        print.candidates.count = 0;
    }
    if (marked)
        add_minutiae(&print, json_object_get(analysis, "features"), arena);
    return print;
}
