/* The routes that show what a gallery holds. */
#include <stdlib.h>

#include "common/json.h"
#include "common/paths.h"
#include "common/text.h"
#include "os/folder.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"

/* Its own name, which tells nothing of the machine's folders. */
static json_t *gallery_name(const char *path)
{
    char real[WH_PATH_SIZE];
    return text_to_json(wh_path_resolve(path, real) ? wh_file_name(real) : "");
}

whorl_status get_gallery(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_gallery_info info;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_gallery_describe(gallery, &info, error));
    const whorl_resident_info loaded = whorl_resident_describe(call->host->resident);
    const uint64_t bytes = info.database_bytes + info.source_bytes + info.index_bytes;
    return reply_json(&call->answer,
                      json_pack("{so sI sI sI sI sI so}", "name", gallery_name(call->host->path),
                                "people", (json_int_t)info.people, "records",
                                (json_int_t)info.records, "prints", (json_int_t)info.prints,
                                "outdated_prints", (json_int_t)info.outdated_prints, "bytes",
                                (json_int_t)bytes, "device", text_to_json(loaded.device)),
                      error);
}

static json_t *stored_print_to_json(const whorl_stored_print *print)
{
    const bool has_source = *print->source_sha256;
    const bool has_image = print->source_kept && (print->origin == WHORL_ORIGIN_EXTRACTED ||
                                                  print->origin == WHORL_ORIGIN_MARKED);
    return json_pack("{sI sI si si sI so so sb so so}", "print", (json_int_t)print->number,
                     "record", (json_int_t)print->record, "position", print->position, "impression",
                     print->impression, "minutiae", (json_int_t)print->minutia_count, "ppi",
                     measure_to_json(print->ppi), "enrolled", text_to_json(print->enrolled),
                     "has_image", has_image, "source_name",
                     text_to_json(has_source ? print->source_name : NULL), "source_sha256",
                     text_to_json(has_source ? print->source_sha256 : NULL));
}

typedef struct people_page {
    json_t *people; /* NULL once memory has run out */
    size_t limit;
    bool more;
} people_page;

static bool add_person(void *user, const whorl_person *person)
{
    people_page *page = user;
    page->more = json_array_size(page->people) == page->limit;
    if (page->more)
        return false;
    json_t *prints = json_array();
    for (size_t i = 0; i < person->print_count; i++)
        prints = append_or_free(prints, stored_print_to_json(&person->prints[i]));
    page->people = append_or_free(
        page->people, json_pack("{so so so so}", "id", text_to_json(person->id), "collection",
                                text_to_json(person->collection), "metadata",
                                metadata_to_json(person), "prints", prints));
    return page->people != NULL;
}

whorl_status get_people(request *call, whorl_error *error)
{
    size_t limit;
    whorl_gallery *gallery;
    TRY(request_page_size(call, &limit, error));
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    people_page page = {.people = json_array(), .limit = limit};
    const whorl_gallery_listing listing = {.id = call->args.id,
                                           .collection = call->args.collection,
                                           .after = form_text(&call->given, "after"),
                                           .prefix = form_text(&call->given, "prefix"),
                                           .words = form_text(&call->given, "q"),
                                           .visit = add_person,
                                           .user = &page};
    whorl_status status = whorl_gallery_list(gallery, &listing, error);
    json_t *last = page.more ? json_array_get(page.people, page.limit - 1) : NULL;
    if (status == WHORL_OK)
        status = reply_json(
            &call->answer,
            json_pack("{sO sO?}", "people", page.people, "next", json_object_get(last, "id")),
            error);
    json_decref(page.people);
    return status;
}

whorl_status get_print(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_template *features;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_gallery_template(gallery, call->number, &features, error));
    const whorl_template_info about = whorl_template_describe(features);
    json_t *print = json_pack(
        "{sI si si so so si so}", "print", (json_int_t)call->number, "width", about.width, "height",
        about.height, "ppi", measure_to_json(about.ppi_x), "ppi_y", measure_to_json(about.ppi_y),
        "quality", about.quality, "minutiae", template_minutiae_to_json(features));
    whorl_template_free(features);
    return reply_json(&call->answer, print, error);
}

whorl_status get_print_image(request *call, whorl_error *error)
{
    int64_t size = WHORL_IMAGE_MAX_SIDE;
    whorl_gallery *gallery;
    whorl_image *image, *fitted = NULL;
    TRY(request_number(call, "size", WHORL_IMAGE_MAX_SIDE, &size, error));
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_gallery_image(gallery, call->number, &image, error));
    const bool fits = whorl_image_width(image) <= size && whorl_image_height(image) <= size;
    whorl_status status = fits ? WHORL_OK : whorl_image_fit(image, (int)size, &fitted, error);
    if (status == WHORL_OK)
        status = reply_png(&call->answer, fits ? image : fitted, error);
    whorl_image_free(fitted);
    whorl_image_free(image);
    return status;
}
