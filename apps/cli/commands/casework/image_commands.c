/* The commands on the images of a case. */
#include "cli/commands/casework/casework.h"
#include "common/strbuf.h"
#include "os/folder.h"

static whorl_status show_image(whorl_gallery *gallery, int64_t image, output *out,
                               whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "image", .kind = COLUMN_INTEGER}, {.name = "name"},
        {.name = "width", .kind = COLUMN_FIXED},   {.name = "height", .kind = COLUMN_FIXED},
        {.name = "ppi", .kind = COLUMN_FIXED},     {.name = "sha256"},
    };
    whorl_bytes json;
    json_t *view;
    TRY(parse_view(whorl_case_image_describe(gallery, image, &json, error), &json, &view, error));
    output_view(out, COLUMNS, COUNT_OF(COLUMNS), view);
    return WHORL_OK;
}

static whorl_status add_image(whorl_gallery *gallery, const arguments *args, output *out,
                              whorl_error *error)
{
    const char *path = args->operands[2];
    int64_t within, number;
    whorl_bytes file;
    TRY(whorl_case_find(gallery, args->operands[1], &within, error));
    TRY(whorl_load_file(path, &file, error));
    const whorl_case_image image = {.exhibit = args->exhibit,
                                    .source = {.data = file.data,
                                               .size = file.size,
                                               .name = wh_file_name(path),
                                               .read = read_options(args)},
                                    .print = (size_t)args->print};
    const whorl_status status = whorl_case_image_add(gallery, within, &image, &number, error);
    whorl_bytes_free(&file);
    TRY(status);
    if (args->note)
        TRY(whorl_exhibit_save(gallery, within, args->exhibit, args->note, error));
    return show_image(gallery, number, out, error);
}

static whorl_status run_add(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(add_image, WHORL_GALLERY_WRITE, args, out, error);
}

const command image_add_command = {
    .name = "image add",
    .operands = "GALLERY CASE FILE",
    .summary = "Keep an image of an exhibit, to draw marks on",
    .description = "The file is kept byte for byte. --note describes the exhibit.\n",
    .examples = "whorl image add city.whorl 2031-114 lift.png --exhibit \"Lift 1\"\n",
    .required = {FLAG_EXHIBIT},
    .optional = {FLAG_NOTE, FLAG_PRINT, READ_FLAGS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_add,
};

static whorl_status scale_image(whorl_gallery *gallery, int64_t image, const arguments *args,
                                output *out, whorl_error *error)
{
    TRY(whorl_case_image_calibrate(gallery, image, args->ppi.x, NULL, error));
    return show_image(gallery, image, out, error);
}

static whorl_status run_scale(const arguments *args, output *out, whorl_error *error)
{
    if (wants_auto_ppi(args) || read_options(args).ppi_y > 0)
        return fail_usage(error, "--ppi takes one number here");
    return as_examiner(scale_image, "image", WHORL_GALLERY_WRITE, args, out, error);
}

const command image_scale_command = {
    .name = "image scale",
    .operands = "GALLERY IMAGE",
    .summary = "Set the resolution of a case's image",
    .description =
        "IMAGE is a number from 'image add' or 'mark show'. Register its marks again for\n"
        "their searches to follow.\n",
    .examples = "whorl image scale city.whorl 4 --ppi 1000\n",
    .required = {FLAG_PPI},
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_scale,
};

static whorl_status propose_marks(whorl_gallery *gallery, int64_t image, const arguments *args,
                                  output *out, whorl_error *error)
{
    static const column COLUMNS[] = {{.name = "minutiae", .kind = COLUMN_INTEGER},
                                     {.name = "quality", .kind = COLUMN_FIXED},
                                     {.name = "outline"}};
    const whorl_extract_options how = extract_options(args);
    whorl_bytes json;
    json_t *view;
    TRY(parse_view(whorl_case_image_propose(gallery, image, args->adjust, &how, &json, error),
                   &json, &view, error));
    json_t *marks = json_object_get(view, "marks");
    for (size_t i = 0; i < json_array_size(marks); i++) {
        json_t *mark = json_array_get(marks, i);
        const json_t *corners = json_object_get(mark, "region");
        strbuf outline = {""};
        for (size_t k = 0; k < json_array_size(corners); k++)
            strbuf_add(&outline, ",", "%.0f,%.0f",
                       json_number_value(json_object_get(json_array_get(corners, k), "x")),
                       json_number_value(json_object_get(json_array_get(corners, k), "y")));
        /* One that is cut short would be another outline. */
        if (strlen(outline.text) + 1 < sizeof outline.text)
            json_object_set_new(mark, "outline", json_string(outline.text));
    }
    output_notes(out, args->operands[1], json_incref(json_object_get(view, "notes")));
    output_done(out, args->operands[1]);
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    output_members(out, COLUMNS, COUNT_OF(COLUMNS), marks);
    output_field(out, "details", view);
    return WHORL_OK;
}

static whorl_status run_marks(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(propose_marks, "image", WHORL_GALLERY_READ, args, out, error);
}

const command image_marks_command = {
    .name = "image marks",
    .operands = "GALLERY IMAGE",
    .summary = "Propose the marks that an image shows",
    .description = "Lists those that Whorl finds, or that the file has markup for. Nothing is\n"
                   "stored: give an outline to 'mark add' as its --roi.\n",
    .examples = "whorl image marks city.whorl 4\n",
    .optional = {FLAG_ADJUST, FLAG_FAST, DEVICE_FLAGS, FLAG_THREADS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_marks,
};

static whorl_status erase(whorl_gallery *gallery, int64_t image, const arguments *args,
                          whorl_error *error)
{
    (void)args;
    return whorl_case_image_remove(gallery, image, error);
}

static whorl_status run_remove(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"image", "removed", .make = erase}, args, out, error);
}

const command image_remove_command = {
    .name = "image remove",
    .operands = "GALLERY IMAGE...",
    .summary = "Erase images of a case",
    .description = "They must have no marks.\n",
    .examples = "whorl image remove city.whorl 4\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_remove,
};
