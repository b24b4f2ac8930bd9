#include "cli/commands/search/pictures.h"

#include "common/console.h"

/* Without its image a print can still be drawn, as minutiae on a blank page. */
static whorl_image *image_if_kept(whorl_gallery *gallery, int64_t print)
{
    whorl_image *image;
    whorl_error cause;
    const whorl_status status = whorl_gallery_image(gallery, print, &image, &cause);
    if (status != WHORL_OK && status != WHORL_ERR_NOT_FOUND)
        console_say("%s; drawing the minutiae alone", cause.message);
    return image;
}

whorl_status pictures_draw(output_names *pictures, const probe *searched, whorl_gallery *gallery,
                           const whorl_candidate *best, whorl_error *error)
{
    TRY(output_names_next_path(pictures, searched->label, error));
    whorl_template *features;
    TRY(whorl_gallery_template(gallery, best->key, &features, error));
    whorl_image *image = image_if_kept(gallery, best->key);
    const whorl_status status = whorl_draw_match(
        (whorl_pictured_print){.image = searched->image, .features = searched->features},
        (whorl_pictured_print){.image = image, .features = features}, &best->match, pictures->path,
        error);
    whorl_image_free(image);
    whorl_template_free(features);
    return status == WHORL_OK ? output_names_keep(pictures, pictures->path, error) : status;
}
