/* HEIC and AVIF, through libheif's programs: distributions link the library to x265, which is under
 * the GPL. Each image is a print, turned and cropped as the file says. */
#include "formats/image/converter.h"

static whorl_status check_images(const wh_listing *images, const whorl_input *input,
                                 whorl_error *error)
{
    size_t pixels = 0;
    for (size_t i = 0; i < images->count; i++) {
        const whorl_point size = images->pages[i].pixels;
        WH_TRY(wh_check_announced(input, size, (whorl_point){0, 0}, error));
        pixels += (size_t)(size.x * size.y);
    }
    return images->count ? wh_check_file_totals(images->count, pixels, error)
                         : wh_fail(error, WHORL_ERR_FORMAT, "it holds no still image");
}

static whorl_status add_image(const char *path, whorl_input *input, whorl_error *error)
{
    if (!wh_path_exists(path))
        return wh_fail(error, WHORL_ERR_DAMAGED, "heif-convert cannot decode an image of it");
    whorl_bytes png;
    WH_TRY(whorl_load_file(path, &png, error));
    whorl_image *image;
    const whorl_status status =
        wh_read_converted(input, (wh_span){png.data, png.size}, &image, error);
    whorl_bytes_free(&png);
    return wh_input_add_image(input, image, status, error);
}

static whorl_status convert_images(wh_converter *converter, whorl_input *input, whorl_error *error)
{
    wh_listing images = {0};
    WH_TRY(wh_converter_list(converter, (const char *const[]){"heif-info", converter->file, NULL},
                             wh_read_heif_info, &images, error));
    WH_TRY(check_images(&images, input, error));

    whorl_bytes said;
    char path[WH_PATH_SIZE];
    snprintf(path, sizeof path, "%s/image.png", converter->folder.path);
    WH_TRY(wh_converter_run(converter,
                            (const char *const[]){"heif-convert", converter->file, path, NULL},
                            &said, error));
    whorl_bytes_free(&said);
    for (size_t number = 1; number <= images.count; number++) {
        if (images.count > 1)
            snprintf(path, sizeof path, "%s/image-%zu.png", converter->folder.path, number);
        WH_TRY(add_image(path, input, error));
    }
    return WHORL_OK;
}

static whorl_status read_heif(wh_span file, whorl_input *input, whorl_error *error)
{
    return wh_convert((wh_converter){.kind = "HEIC or AVIF", .package = "libheif-examples"},
                      convert_images, file, input, error);
}

static bool has_brand(wh_span file, const char *start)
{
    const size_t place = 4, length = strlen(start);
    return file.size >= place + length &&
           memcmp((const uint8_t *)file.data + place, start, length) == 0;
}

static bool is_heic(wh_span file)
{
    return has_brand(file, "ftyphei") || has_brand(file, "ftyphev") ||
           has_brand(file, "ftypmif1") || has_brand(file, "ftypmsf1");
}

static bool is_avif(wh_span file)
{
    return has_brand(file, "ftypavi");
}

const wh_format wh_format_heic = {
    .name = "heic",
    .aliases = {"heif"},
    .recognises = is_heic,
    .read = read_heif,
    .converted = true,
};

const wh_format wh_format_avif = {
    .name = "avif",
    .recognises = is_avif,
    .read = read_heif,
    .converted = true,
};
