/* Reading what filters work on: images with their colour and depth, text matrices and kernels. */
#include "filter/kernel.h"
#include "formats/image/pfm.h"
#include "formats/input.h"
#include "formats/text/matrix.h"
#include "formats/text/text.h"
#include "image/original.h"
#include "image/raster.h"

static const size_t MAX_RASTER_FILE = (size_t)WHORL_MAX_RASTER_FILE_MB << 20;
static const size_t MAX_KERNEL_FILE = (size_t)1 << 20;

static whorl_status take_page(const whorl_input *input, size_t page, whorl_raster *raster,
                              whorl_error *error)
{
    const size_t count = whorl_input_count(input);
    if (page > count || (page == 0 && count > 1))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "choose one of the %zu prints that it holds",
                       count);
    const whorl_print *print = whorl_input_print(input, page ? page - 1 : 0);
    whorl_image *image = (whorl_image *)print->image;
    if (!image)
        return wh_fail(error, WHORL_ERR_FORMAT, "holds minutiae, not an image");
    const whorl_raster samples = wh_image_samples(image);
    if (image->original.samples) {
        *raster = samples;
        image->original = (whorl_raster){0};
    } else {
        WH_TRY(whorl_raster_create(&samples, WHORL_DEPTH_8, raster, error));
        memcpy(raster->samples, samples.samples, wh_image_area(image));
    }
    if (print->ppi_assumed)
        raster->ppi_x = raster->ppi_y = 0;
    return WHORL_OK;
}

static whorl_status decode_image(wh_span file, size_t page, whorl_raster *raster,
                                 whorl_error *error)
{
    whorl_input *input;
    WH_TRY(wh_read_originals(file, NULL, &input, error));
    const whorl_status status = take_page(input, page, raster, error);
    whorl_input_free(input);
    return status;
}

static whorl_status decode_matrix(wh_span file, whorl_raster *raster, whorl_error *error)
{
    wh_matrix matrix = {.max_side = WHORL_IMAGE_MAX_SIDE};
    const whorl_status status = wh_matrix_decode(file, &matrix, error);
    *raster = (whorl_raster){.samples = matrix.values.data,
                             .stride = (size_t)matrix.width * sizeof(float),
                             .width = matrix.width,
                             .height = matrix.height,
                             .channels = 1,
                             .depth = WHORL_DEPTH_FLOAT};
    return status;
}

/* Rows of numbers pass for minutiae, and braces for JSON. */
static bool is_matrix(wh_span file)
{
    const wh_format *format;
    if (wh_format_for(file, NULL, &format, NULL) == WHORL_OK)
        return format == &wh_format_xyt || format == &wh_format_json;
    char preview[WH_PREVIEW_SIZE];
    wh_text_preview(file, preview);
    return preview[0] != '\0';
}

static whorl_status decode(wh_span file, size_t page, whorl_raster *raster, whorl_error *error)
{
    if (!wh_is_pfm(file) && !is_matrix(file))
        return decode_image(file, page, raster, error);
    if (page > 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "has no print %zu, only 1", page);
    return (wh_is_pfm(file) ? wh_pfm_decode : decode_matrix)(file, raster, error);
}

whorl_status whorl_read_raster(const char *path, size_t page, whorl_raster *raster,
                               whorl_error *error)
{
    *raster = (whorl_raster){0};
    whorl_bytes file;
    WH_TRY(wh_file_read(path, MAX_RASTER_FILE, &file, error));
    whorl_status status = decode((wh_span){file.data, file.size}, page, raster, error);
    whorl_bytes_free(&file);
    if (status == WHORL_OK)
        status = wh_raster_check_finite(raster, error);
    if (status != WHORL_OK)
        whorl_raster_free(raster);
    return wh_error_prefix(error, status, path);
}

static whorl_status take_kernel(const wh_matrix *matrix, whorl_kernel *kernel, whorl_error *error)
{
    if (matrix->width == 2 && matrix->height % 2)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "the kernel is 2 x %d, and its sides must be odd; if it is one column with "
                       "decimal commas, write points",
                       matrix->height);
    *kernel = (whorl_kernel){.width = matrix->width, .height = matrix->height};
    memcpy(kernel->weights, matrix->values.data, matrix->values.size);
    whorl_error cause;
    if (wh_kernel_check(kernel, &cause) != WHORL_OK)
        return wh_fail(error, WHORL_ERR_FORMAT, "%s", cause.message);
    return WHORL_OK;
}

whorl_status whorl_read_kernel(const char *path, whorl_kernel *kernel, whorl_error *error)
{
    whorl_bytes file;
    WH_TRY(wh_file_read(path, MAX_KERNEL_FILE, &file, error));
    wh_matrix matrix = {.max_side = WHORL_KERNEL_MAX_SIDE, .doubles = true};
    whorl_status status = wh_matrix_decode((wh_span){file.data, file.size}, &matrix, error);
    whorl_bytes_free(&file);
    if (status == WHORL_OK)
        status = take_kernel(&matrix, kernel, error);
    wh_writer_discard(&matrix.values);
    return wh_error_prefix(error, status, path);
}
