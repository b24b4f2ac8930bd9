/* The commands that write a stored image, for an examiner to look at. */
#include "cli/commands/casework/casework.h"
#include "common/paths.h"

static whorl_status check_view(const arguments *args, whorl_error *error)
{
    TRY(whorl_adjustments_check(args->adjust, error));
    return check_overwrite(args->output, args->overwrite, error);
}

static whorl_status write_view(const whorl_picture *picture, const arguments *args, output *out,
                               whorl_error *error)
{
    static const column COLUMNS[] = {{.name = "output"},
                                     {.name = "width", .kind = COLUMN_INTEGER},
                                     {.name = "height", .kind = COLUMN_INTEGER}};
    whorl_raster view;
    TRY(whorl_picture_view(picture, (whorl_box){0}, 0, &view, error));
    const whorl_status status = whorl_write_raster(&view, args->output, NULL, error);
    if (status == WHORL_OK && !is_standard_output(args->output))
        output_record(
            out, COLUMNS, COUNT_OF(COLUMNS),
            (cell[]){{.text = args->output}, {.integer = view.width}, {.integer = view.height}});
    whorl_raster_free(&view);
    return status;
}

/* Takes over the picture. */
static whorl_status adjust_and_write(whorl_picture *picture, const arguments *args, output *out,
                                     whorl_error *error)
{
    whorl_picture *adjusted;
    whorl_status status = whorl_picture_adjust(picture, args->adjust, NULL, &adjusted, error);
    whorl_picture_free(picture);
    if (status == WHORL_OK)
        status = write_view(adjusted, args, out, error);
    whorl_picture_free(adjusted);
    return status;
}

static whorl_status view_image(whorl_gallery *gallery, int64_t image, const arguments *args,
                               output *out, whorl_error *error)
{
    whorl_picture *picture;
    TRY(whorl_case_image_picture(gallery, image, &picture, error));
    return adjust_and_write(picture, args, out, error);
}

static whorl_status run_image(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_view(args, error));
    return as_examiner(view_image, "image", WHORL_GALLERY_READ, args, out, error);
}

const command image_view_command = {
    .name = "image view",
    .operands = "GALLERY IMAGE",
    .summary = "Write a case's image as a picture",
    .description = "It is in its own colour, in 8 bits, and has nothing else of its file.\n",
    .examples = "whorl image view city.whorl 4 -o lift.png --adjust 'channel:green stretch'\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_ADJUST, FLAG_OVERWRITE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_image,
};

static whorl_status view_print(whorl_gallery *gallery, int64_t print, const arguments *args,
                               output *out, whorl_error *error)
{
    whorl_picture *picture;
    TRY(whorl_gallery_picture(gallery, print, &picture, &(whorl_box){0}, error));
    return adjust_and_write(picture, args, out, error);
}

static whorl_status run_print(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_view(args, error));
    return as_examiner(view_print, "print", WHORL_GALLERY_READ, args, out, error);
}

const command gallery_view_command = {
    .name = "gallery view",
    .operands = "GALLERY PRINT",
    .summary = "Write an enrolled print's image as a picture",
    .description = "PRINT is a number from 'search', 'mark search' or 'gallery list'.\n",
    .examples = "whorl gallery view city.whorl 5120 -o known.png\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_ADJUST, FLAG_OVERWRITE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_print,
};
