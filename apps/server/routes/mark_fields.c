#include "server/routes/mark_fields.h"

#include "server/routes/markup_json.h"

typedef struct mark_fields {
    whorl_mark_query place; /* borrows from the rest */
    whorl_sha256 probe, image;
    whorl_print drawn, found;
    whorl_point box[WHORL_BOX_CORNERS];
    whorl_extent extent;
} mark_fields;

static whorl_status read_digest(const request *call, const char *name, whorl_sha256 *digest,
                                whorl_error *error)
{
    const char *text;
    TRY(request_text(call, name, &text, error));
    const size_t digits = sizeof digest->hex - 1;
    if (strlen(text) != digits)
        return fail_usage(error, "%s takes a SHA-256, of %zu hexadecimal digits", name, digits);
    memcpy(digest->hex, text, sizeof digest->hex);
    return WHORL_OK;
}

static whorl_status read_extent(const request *call, mark_fields *given, whorl_error *error)
{
    const char *markup = form_document(&call->given, "markup");
    const char *minutiae = form_document(&call->given, "minutiae");
    if (!markup)
        return minutiae ? fail_usage(error, "the field 'minutiae' needs 'markup'") : WHORL_OK;
    TRY(markup_from_json(markup, &given->drawn, error));
    given->extent = whorl_extent_of(&given->drawn, NULL, given->box);
    given->place.extent = &given->extent;
    if (minutiae && given->extent.automatic) {
        TRY(minutiae_from_json(minutiae, &given->found, error));
        given->extent.region = whorl_extent_of(&given->found, NULL, given->box).region;
    }
    return WHORL_OK;
}

static whorl_status read_fields(const request *call, mark_fields *given, whorl_error *error)
{
    whorl_mark_query *place = &given->place;
    TRY(read_digest(call, "probe", &given->probe, error));
    place->probe = &given->probe;
    if (form_text(&call->given, "image_sha256")) {
        TRY(read_digest(call, "image_sha256", &given->image, error));
        place->image = &given->image;
    }
    int64_t print = 0;
    TRY(request_number(call, "probe_print", WHORL_MAX_PRINTS_PER_FILE, &print, error));
    place->probe_print = (size_t)print;
    TRY(request_number(call, "mark", MAX_STORED_NUMBER, &place->mark, error));
    return read_extent(call, given, error);
}

whorl_status with_mark_query(mark_work *work, request *call, whorl_error *error)
{
    mark_fields given = {0};
    whorl_status status = read_fields(call, &given, error);
    if (status == WHORL_OK)
        status = work(call, &given.place, error);
    markup_free(&given.drawn);
    markup_free(&given.found);
    return status;
}
