/* Minutiae as JSON; docs/reference/formats.md gives the layout. */
#include <jansson.h>
#include <stdlib.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "formats/input.h"
#include "formats/text/text.h"
#include "template/template.h"

#define SIGNATURE "whorl-template"
#define BLANKS " \t\r\n"

enum {
    VERSION = 1,
    MAX_MEGABYTES = 16, /* a parsed tree is many times the size of its text */
    MAX_SIDE = (1 << 24) - 1,
    DIGITS = 10,
};

static const char *const TYPE_NAMES[] = {
    [WHORL_MINUTIA_UNKNOWN] = "unknown",
    [WHORL_MINUTIA_ENDING] = "ending",
    [WHORL_MINUTIA_BIFURCATION] = "bifurcation",
};

/* An object being read. A fault is remembered, so that it can be checked for once. */
typedef struct object_reader {
    const json_t *object;
    whorl_error fault;
} object_reader;

static const double REQUIRED = NAN;

static double number_field(object_reader *in, const char *key, int low, int high, double otherwise)
{
    const json_t *field = json_object_get(in->object, key);
    double value = !field || json_is_null(field) ? otherwise : NAN;
    if (json_is_number(field))
        value = json_number_value(field);
    if (value >= low && value <= high)
        return value;
    if (in->fault.status == WHORL_OK)
        wh_describe(&in->fault, WHORL_ERR_DAMAGED, "\"%s\" must be a number from %d to %d", key,
                    low, high);
    return low;
}

static int whole_field(object_reader *in, const char *key, int high, int otherwise)
{
    return (int)lround(number_field(in, key, 0, high, otherwise));
}

static bool is_text(const json_t *field, const char *text)
{
    return json_is_string(field) && wh_same_caseless(json_string_value(field), text);
}

static whorl_minutia_type type_field(object_reader *in)
{
    const json_t *field = json_object_get(in->object, "type");
    for (size_t type = 0; type < WH_COUNT(TYPE_NAMES); type++)
        if (is_text(field, TYPE_NAMES[type]))
            return (whorl_minutia_type)type;
    if (field && !json_is_null(field))
        wh_describe(&in->fault, WHORL_ERR_DAMAGED,
                    "\"type\" must be \"ending\", \"bifurcation\" or \"unknown\"");
    return WHORL_MINUTIA_UNKNOWN;
}

static whorl_status read_minutiae(const json_t *list, whorl_minutia *minutiae, whorl_error *error)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        object_reader in = {.object = json_array_get(list, i)};
        minutiae[i].x = number_field(&in, "x", 0, MAX_SIDE, REQUIRED);
        minutiae[i].y = number_field(&in, "y", 0, MAX_SIDE, REQUIRED);
        minutiae[i].angle = fmod(number_field(&in, "angle", -360, 360, REQUIRED), 360);
        minutiae[i].angle += minutiae[i].angle < 0 ? 360 : 0;
        minutiae[i].quality = whole_field(&in, "quality", WH_MAX_QUALITY, 0);
        minutiae[i].type = type_field(&in);
        if (in.fault.status != WHORL_OK)
            return wh_fail(error, WHORL_ERR_DAMAGED, "minutia %zu: %s", i + 1, in.fault.message);
    }
    return WHORL_OK;
}

static whorl_status read_header(const json_t *root, whorl_print *print, whorl_error *error)
{
    if (!is_text(json_object_get(root, "format"), SIGNATURE))
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "JSON, but not a template: it lacks \"format\": \"" SIGNATURE "\"");
    object_reader in = {.object = root};
    const double version = number_field(&in, "version", 1, INT32_MAX, REQUIRED);
    if (version > VERSION)
        return wh_fail(error, WHORL_ERR_VERSION,
                       "the template has version %g, and this Whorl reads up to %d; upgrade it",
                       version, VERSION);
    print->width = whole_field(&in, "width", MAX_SIDE, 0);
    print->height = whole_field(&in, "height", MAX_SIDE, 0);
    const double ppi = number_field(&in, "ppi", 0, MAX_SIDE, 0);
    print->ppi_x = number_field(&in, "ppi_x", 0, MAX_SIDE, ppi);
    print->ppi_y = number_field(&in, "ppi_y", 0, MAX_SIDE, ppi);
    print->position = whole_field(&in, "position", WHORL_POSITION_MAX, WHORL_POSITION_UNKNOWN);
    print->impression = whole_field(&in, "impression", UINT8_MAX, WHORL_IMPRESSION_UNKNOWN);
    if (in.fault.status != WHORL_OK)
        return wh_fail(error, WHORL_ERR_DAMAGED, "%s", in.fault.message);
    return WHORL_OK;
}

static whorl_status read_root(const json_t *root, whorl_input *input, whorl_error *error)
{
    const json_t *list = json_object_get(root, "minutiae");
    whorl_print print = {.minutia_count = json_array_size(list)};
    WH_TRY(read_header(root, &print, error));
    if (print.minutia_count == 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "\"minutiae\" must be a list, and not empty");
    if (print.minutia_count > WHORL_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu minutiae; the limit is %d", print.minutia_count,
                       WHORL_MAX_MINUTIAE);
    whorl_minutia *minutiae = malloc(print.minutia_count * sizeof *minutiae);
    const whorl_status status =
        minutiae ? read_minutiae(list, minutiae, error) : wh_fail_memory(error);
    print.minutiae = minutiae;
    if (status == WHORL_OK)
        return wh_input_add(input, print, error);
    free(minutiae);
    return status;
}

static whorl_status fail_syntax(json_error_t *fault, whorl_error *error)
{
    char *quotation = strstr(fault->text, " near '"); /* of the file, so unfit to print */
    if (quotation)
        *quotation = '\0';
    fault->text[strcspn(fault->text, "\\")] = '\0';
    return wh_fail(error, WHORL_ERR_DAMAGED, "line %d, column %d: invalid JSON: %s", fault->line,
                   fault->column, fault->text);
}

static whorl_status read_json(wh_span file, whorl_input *input, whorl_error *error)
{
    if (file.size > (size_t)MAX_MEGABYTES << 20)
        return wh_fail(error, WHORL_ERR_LIMIT, "larger than the limit of %d MB for JSON",
                       MAX_MEGABYTES);
    whorl_bytes text;
    WH_TRY(wh_text_unchecked(file, &text, error));
    json_error_t fault;
    json_t *root = json_loads((char *)text.data, JSON_REJECT_DUPLICATES, &fault);
    whorl_bytes_free(&text);
    if (!root)
        return fail_syntax(&fault, error);
    const whorl_status status = read_root(root, input, error);
    json_decref(root);
    return status;
}

static int append(const char *text, size_t size, void *out)
{
    wh_write_bytes(out, text, size);
    return 0;
}

static json_t *pack_minutiae(const whorl_print *print)
{
    json_t *list = json_array();
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *minutia = &print->minutiae[i];
        const size_t type = (size_t)minutia->type < WH_COUNT(TYPE_NAMES) ? minutia->type : 0;
        json_t *packed =
            json_pack("{sf sf sf ss si}", "x", minutia->x, "y", minutia->y, "angle", minutia->angle,
                      "type", TYPE_NAMES[type], "quality", minutia->quality);
        if (json_array_append_new(list, packed) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static whorl_status write_json(const whorl_print *print, wh_writer *out, whorl_error *error)
{
    json_t *root = json_pack("{ss si si si sf sf si si so}", "format", SIGNATURE, "version",
                             VERSION, "width", print->width, "height", print->height, "ppi_x",
                             print->ppi_x, "ppi_y", print->ppi_y, "position", print->position,
                             "impression", print->impression, "minutiae", pack_minutiae(print));
    if (root && print->features &&
        json_object_set_new(root, "quality",
                            json_integer(whorl_template_describe(print->features).quality)) != 0)
        json_decrefp(&root);
    const size_t style = JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS);
    const bool written = root && json_dump_callback(root, append, out, style) == 0;
    json_decref(root);
    wh_write_text(out, "\n");
    return written ? WHORL_OK : wh_fail_memory(error);
}

static bool is_json(wh_span file)
{
    char preview[WH_PREVIEW_SIZE];
    wh_text_preview(file, preview);
    const char *start = preview + strspn(preview, BLANKS);
    if (*start != '{')
        return false;
    /* Raw pixels and compact cards can start with a brace too, but do not go on as text. */
    bool plain = true;
    for (const char *letter = start; *letter; letter++)
        plain &= (unsigned char)*letter >= ' ' || strchr(BLANKS, *letter);
    return plain || start[1 + strspn(start + 1, BLANKS)] == '"';
}

const wh_format wh_format_json = {
    .name = "json",
    .recognises = is_json,
    .read = read_json,
    .write_minutiae = write_json,
};
