/* The routes on a case's images, and on where their marks lie. */
#include <stdlib.h>

#include "common/strbuf.h"
#include "server/routes/casework.h"
#include "server/routes/markup_json.h"
#include "server/routes/pictures.h"
#include "server/routes/upload.h"

whorl_status get_case_image(request *call, whorl_error *error)
{
    return answer_described(call, whorl_case_image_describe, call->number, error);
}

whorl_status post_case_image(request *call, whorl_error *error)
{
    whorl_named_bytes file;
    const char *exhibit;
    whorl_gallery *gallery;
    TRY(upload_file(call, &file, error));
    TRY(request_text(call, "exhibit", &exhibit, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    const whorl_case_image image = {.exhibit = exhibit,
                                    .source = {.data = file.data,
                                               .size = file.size,
                                               .name = file.name,
                                               .read = read_options(&call->args)},
                                    .print = (size_t)call->args.print};
    int64_t number;
    TRY(whorl_case_image_add(gallery, call->number, &image, &number, error));
    return answer_described(call, whorl_case_image_describe, number, error);
}

static whorl_status read_ruler(const request *call, whorl_ruler *ruler, whorl_error *error)
{
    json_t *given;
    json_error_t fault;
    TRY(read_json(call, "ruler", &given, error));
    const int failed =
        json_unpack_ex(given, &fault, JSON_STRICT, "{s{sF sF} s{sF sF} sF}", "from", "x",
                       &ruler->from.x, "y", &ruler->from.y, "to", "x", &ruler->to.x, "y",
                       &ruler->to.y, "millimetres", &ruler->millimetres);
    json_decref(given);
    return failed ? fail_usage(error, "ruler: %s", fault.text) : WHORL_OK;
}

whorl_status post_image_scale(request *call, whorl_error *error)
{
    const bool measured = form_text(&call->given, "ruler") != NULL;
    const whorl_read_options given = read_options(&call->args);
    if (measured == call->args.given[FLAG_PPI] || given.ppi_y > 0)
        return fail_usage(error, "give either ruler, or one number as ppi");
    whorl_ruler ruler;
    whorl_gallery *gallery;
    if (measured)
        TRY(read_ruler(call, &ruler, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_case_image_calibrate(gallery, call->number, given.ppi, measured ? &ruler : NULL,
                                   error));
    return get_case_image(call, error);
}

whorl_status post_image_removal(request *call, whorl_error *error)
{
    return answer_erased(call, whorl_case_image_remove, error);
}

whorl_status get_image_file(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_image_source source;
    whorl_bytes file;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_case_image_file(gallery, call->number, &source, &file, error));
    reply_bytes(&call->answer, "application/octet-stream", file);
    return WHORL_OK;
}

static whorl_status decode_image(request *call, const picture_source *wanted, cached *loaded,
                                 whorl_error *error)
{
    return whorl_case_image_picture(wanted->user, call->number, &loaded->picture, error);
}

whorl_status get_image_picture(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_image_source source;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_case_image_file(gallery, call->number, &source, NULL, error));
    strbuf key = {""};
    strbuf_add(&key, "", "image %s %s %d %d", source.sha256.hex, source.format, source.read.width,
               source.read.height);
    const picture_source picture = {.key = key.text,
                                    .print = source.print,
                                    .ppi = source.read.ppi,
                                    .load = decode_image,
                                    .user = gallery};
    return picture_answer(call, &picture, error);
}

whorl_status get_proposals(request *call, whorl_error *error)
{
    const whorl_extract_options how = watched_extraction(call);
    whorl_gallery *gallery;
    whorl_bytes json;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    return answer_view(
        call,
        whorl_case_image_propose(gallery, call->number, call->args.adjust, &how, &json, error),
        &json);
}

/* Adds a mark to the image of the path, or redraws the mark of the path. */
static whorl_status draw(request *call, bool adds, whorl_region *region, whorl_error *error)
{
    const char *name = form_text(&call->given, "name");
    const char *corners = form_document(&call->given, "region");
    whorl_gallery *gallery;
    int64_t mark = call->number;
    if (corners)
        TRY(region_from_json(corners, region, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(adds ? whorl_mark_add(gallery, call->number, name, *region, &mark, error)
             : whorl_mark_update(gallery, mark, name, corners ? region : NULL, error));
    return answer_described(call, whorl_mark_describe, mark, error);
}

static whorl_status with_region(request *call, bool adds, whorl_error *error)
{
    whorl_region region = {0};
    const whorl_status status = draw(call, adds, &region, error);
    free((void *)region.corners);
    return status;
}

whorl_status post_image_mark(request *call, whorl_error *error)
{
    return with_region(call, true, error);
}

whorl_status post_mark_outline(request *call, whorl_error *error)
{
    return with_region(call, false, error);
}

whorl_status post_mark_removal(request *call, whorl_error *error)
{
    return answer_changed(call, whorl_mark_discard, error);
}

whorl_status post_mark_erasure(request *call, whorl_error *error)
{
    return answer_erased(call, whorl_latent_remove, error);
}
