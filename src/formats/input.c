#include "formats/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/an2/fields.h"
#include "formats/image/raw.h"
#include "formats/resolution.h"
#include "formats/text/text.h"
#include "image/bit_depth.h"
#include "image/orient.h"

static const size_t MAX_FILE_SIZE = (size_t)WHORL_MAX_FILE_MB << 20;

/* A few megabytes of compressed pages must not be able to take all memory. */
static const size_t MAX_PIXELS = (size_t)4 * WHORL_IMAGE_MAX_SIDE * WHORL_IMAGE_MAX_SIDE;

enum {
    NOTE_SIZE = 240
};

struct whorl_input {
    const wh_format *format;
    whorl_read_options options; /* its pointers only while reading */
    bool keeps_originals;
    bool as_stored;      /* orientation tags are ignored */
    wh_size_limit limit; /* these two only while reading */
    wh_gpu_runner gpu;
    size_t pixels;
    size_t count, plain_greys;
    whorl_print *prints;
    wh_fields fields;
    whorl_bytes file;       /* a copy, for the prints that are written back into it */
    whorl_input *originals; /* the same prints in their colour and depth; or NULL */
    size_t note_count;
    char notes[WHORL_MAX_NOTES][NOTE_SIZE];
};

static void release(const whorl_print *print)
{
    whorl_image_free((whorl_image *)print->image);
    free((void *)print->minutiae);
    free((void *)print->region.corners);
    whorl_template_free((whorl_template *)print->features);
    free((void *)print->source);
}

static void settle_resolution(whorl_print *print, double ppi_x, double ppi_y)
{
    if (ppi_x != 0) {
        /* A template's maps hold only at the scale at which they were made. */
        if (print->ppi_x != ppi_x || print->ppi_y != ppi_y) {
            whorl_template_free((whorl_template *)print->features);
            print->features = NULL;
        }
        print->ppi_x = ppi_x;
        print->ppi_y = ppi_y;
        print->ppi_origin = WHORL_PPI_GIVEN;
    } else if (!wh_ppi_believable(print->ppi_x) || !wh_ppi_believable(print->ppi_y)) {
        print->ppi_x = print->ppi_y = WHORL_PPI;
        print->ppi_origin = WHORL_PPI_ASSUMED;
    } else if (print->image && print->ppi_origin == WHORL_PPI_STATED &&
               (print->image->ppi_from_exif || wh_ppi_is_a_screens(print->ppi_x))) {
        print->ppi_origin = WHORL_PPI_NOMINAL;
    }
    print->ppi_assumed = print->ppi_origin == WHORL_PPI_ASSUMED;
    whorl_image *image = (whorl_image *)print->image;
    if (image) {
        image->ppi_x = print->ppi_x;
        image->ppi_y = print->ppi_y;
    }
}

whorl_status wh_check_file_totals(size_t prints, size_t pixels, whorl_error *error)
{
    if (prints <= WHORL_MAX_PRINTS_PER_FILE && pixels <= MAX_PIXELS)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_LIMIT,
                   "more than the limit of %d prints or %zu million pixels in one file",
                   WHORL_MAX_PRINTS_PER_FILE, MAX_PIXELS / 1000000);
}

static whorl_status make_room(whorl_input *input, const whorl_print *print, whorl_error *error)
{
    input->pixels += print->image ? wh_image_area(print->image) : 0;
    WH_TRY(wh_check_file_totals(input->count + 1, input->pixels, error));
    whorl_print *prints = realloc(input->prints, (input->count + 1) * sizeof *prints);
    if (!prints)
        return wh_fail_memory(error);
    input->prints = prints;
    return WHORL_OK;
}

void wh_input_note(whorl_input *input, const char *format, ...)
{
    if (input->note_count == WHORL_MAX_NOTES) {
        snprintf(input->notes[WHORL_MAX_NOTES - 1], NOTE_SIZE, "and more besides");
        return;
    }
    va_list values;
    va_start(values, format);
    vsnprintf(input->notes[input->note_count++], NOTE_SIZE, format, values);
    va_end(values);
}

wh_size_limit wh_input_size_limit(const whorl_input *input)
{
    return input->limit;
}

void wh_input_lift_size_limit(whorl_input *input)
{
    input->limit.refusal = NULL;
}

wh_fields *wh_input_fields(whorl_input *input)
{
    return &input->fields;
}

whorl_status wh_input_keep_file(whorl_input *input, wh_span *file, whorl_error *error)
{
    input->file = (whorl_bytes){malloc(file->size), file->size};
    if (!input->file.data)
        return wh_fail_memory(error);
    file->data = memcpy(input->file.data, file->data, file->size);
    return WHORL_OK;
}

const whorl_read_options *wh_input_options(const whorl_input *input)
{
    return &input->options;
}

const whorl_image *wh_input_marked_on(const whorl_input *input)
{
    return input->options.marked_on;
}

bool wh_input_keeps_originals(const whorl_input *input)
{
    return input->keeps_originals;
}

void wh_input_count_plain_grey(whorl_input *input)
{
    input->plain_greys++;
}

static whorl_status check_markup(const whorl_print *print, const whorl_image *image,
                                 whorl_error *error)
{
    if (print->minutia_count == 0 && print->region.corner_count == 0 && !print->orientation.known)
        return wh_fail(error, WHORL_ERR_FORMAT, "it holds no minutiae");
    if (print->width && print->height &&
        (print->width != image->width || print->height != image->height))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "it was marked on an image of %d x %d, and this one is %d x %d",
                       print->width, print->height, image->width, image->height);
    return WHORL_OK;
}

whorl_status wh_input_add(whorl_input *input, whorl_print print, whorl_error *error)
{
    whorl_status status = make_room(input, &print, error);
    if (status == WHORL_OK && input->options.marked_on)
        status = check_markup(&print, input->options.marked_on, error);
    if (status != WHORL_OK) {
        release(&print);
        return status;
    }
    const whorl_read_options *given = &input->options;
    settle_resolution(&print, given->ppi, given->ppi_y != 0 ? given->ppi_y : given->ppi);
    input->prints[input->count++] = print;
    return WHORL_OK;
}

whorl_status wh_input_replace(whorl_input *input, size_t number, const whorl_print *prints,
                              size_t count, whorl_error *error)
{
    const size_t total = input->count - 1 + count;
    WH_TRY(wh_check_file_totals(total, 0, error));
    whorl_print *all = realloc(input->prints, (total + 1) * sizeof *all);
    if (!all)
        return wh_fail_memory(error);
    release(&all[number]);
    memmove(all + number + count, all + number + 1, (input->count - number - 1) * sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[number + i] = prints[i];
    input->prints = all;
    input->count = total;
    return WHORL_OK;
}

void wh_input_place_last(whorl_input *input, int position)
{
    whorl_print *last = &input->prints[input->count - 1];
    if (last->position == WHORL_POSITION_UNKNOWN)
        last->position = position;
}

whorl_status wh_input_orient(const whorl_input *input, whorl_image **image, unsigned orientation,
                             whorl_error *error)
{
    return input->as_stored ? WHORL_OK : wh_image_orient(image, orientation, error);
}

whorl_status wh_input_add_image(whorl_input *input, whorl_image *image, whorl_status decoded,
                                whorl_error *error)
{
    if (decoded == WHORL_OK && !input->keeps_originals)
        decoded = wh_image_reduce_depth(image, false, error);
    if (decoded != WHORL_OK) {
        whorl_image_free(image);
        return decoded;
    }
    const whorl_print print = {
        .image = image,
        .width = image->width,
        .height = image->height,
        .ppi_x = image->ppi_x,
        .ppi_y = image->ppi_y,
        .impression = WHORL_IMPRESSION_UNKNOWN,
    };
    return wh_input_add(input, print, error);
}

whorl_status wh_print_of_template(const whorl_template *features, whorl_print *print,
                                  whorl_error *error)
{
    const whorl_template_info info = whorl_template_describe(features);
    whorl_minutia *minutiae = malloc(info.minutia_count * sizeof *minutiae);
    if (!minutiae)
        return wh_fail_memory(error);
    for (size_t i = 0; i < info.minutia_count; i++)
        minutiae[i] = whorl_template_minutia(features, i);
    *print = (whorl_print){
        .minutiae = minutiae,
        .minutia_count = info.minutia_count,
        .width = info.width,
        .height = info.height,
        .ppi_x = info.ppi_x,
        .ppi_y = info.ppi_y,
        .impression = WHORL_IMPRESSION_UNKNOWN,
        .features = features,
    };
    return WHORL_OK;
}

static whorl_status check_options(const whorl_read_options *options, const wh_format **named,
                                  whorl_error *error)
{
    *named = NULL;
    WH_TRY(whorl_encoding_check(options->encoding, error));
    if (options->ppi != 0 || options->ppi_y != 0)
        WH_TRY(wh_check_ppi(options->ppi, error));
    if (options->ppi_y != 0)
        WH_TRY(wh_check_ppi(options->ppi_y, error));
    return options->format ? wh_format_named(options->format, WH_READ, named, error) : WHORL_OK;
}

whorl_status whorl_read_options_check(const whorl_read_options *options, whorl_error *error)
{
    const wh_format *named;
    return options ? check_options(options, &named, error) : WHORL_OK;
}

static whorl_status read_as(const whorl_input *empty, wh_span file, whorl_input **input,
                            whorl_error *error)
{
    whorl_input *found = malloc(sizeof *found);
    if (!found)
        return wh_fail_memory(error);
    *found = *empty;
    const whorl_status status = found->format->read(file, found, error);
    if (status == WHORL_OK)
        *input = found;
    else
        whorl_input_free(found);
    return status;
}

static whorl_status read_into(whorl_input empty, wh_span file, whorl_input **input,
                              whorl_error *error)
{
    *input = NULL;
    const wh_format *named;
    WH_TRY(check_options(&empty.options, &named, error));
    WH_TRY(wh_format_for(file, named, &empty.format, error));
    const whorl_status status = read_as(&empty, file, input, error);

    /* Raw pixels can begin like any other format, but then hardly read as one. */
    const bool fills_size = wh_raw_depth(&empty.options, file.size) != 0;
    if (status == WHORL_OK || !named || named->recognises || named == empty.format || !fills_size)
        return status;
    empty.format = named;
    if (error)
        *error = (whorl_error){0};
    return read_as(&empty, file, input, error);
}

wh_gpu_runner wh_input_gpu(const whorl_input *input)
{
    return input->gpu;
}

whorl_status wh_read_with_gpu(wh_gpu_runner gpu, wh_span file, const whorl_read_options *options,
                              whorl_input **input, whorl_error *error)
{
    whorl_input empty = {.options = options ? *options : (whorl_read_options){0}, .gpu = gpu};
    const whorl_read_options *given = &empty.options;
    whorl_error refusal = {WHORL_OK, ""};
    if (given->extracted_whole)
        empty.limit =
            (wh_size_limit){&refusal, given->ppi, given->ppi_y != 0 ? given->ppi_y : given->ppi};
    const whorl_status status = read_into(empty, file, input, error);
    if (refusal.status == WHORL_OK)
        return status;
    whorl_input_free(*input);
    *input = NULL;
    return wh_error_propagate(&refusal, error);
}

whorl_status whorl_read_bytes(const void *data, size_t size, const whorl_read_options *options,
                              whorl_input **input, whorl_error *error)
{
    return wh_read_with_gpu((wh_gpu_runner){0}, (wh_span){data, size}, options, input, error);
}

whorl_status wh_read_originals(wh_span file, const whorl_read_options *options, whorl_input **input,
                               whorl_error *error)
{
    const whorl_input empty = {.options = options ? *options : (whorl_read_options){0},
                               .keeps_originals = true};
    return read_into(empty, file, input, error);
}

whorl_status wh_input_read_originals(whorl_input *input, wh_span file,
                                     const whorl_read_options *options, whorl_error *error)
{
    if (input->pixels == 0 || input->plain_greys == input->count)
        return WHORL_OK;
    /* A file that reads only as grey stays usable. */
    if (wh_read_originals(file, options, &input->originals, NULL) == WHORL_ERR_MEMORY)
        return wh_fail_memory(error);
    for (size_t i = 0; i < input->count; i++)
        if (wh_input_original(input, i))
            return WHORL_OK;
    wh_input_drop_originals(input);
    return WHORL_OK;
}

const whorl_raster *wh_input_original(const whorl_input *input, size_t number)
{
    /* A damaged page may have been passed over in only one of the two readings. */
    if (!input->originals || input->originals->count != input->count)
        return NULL;
    const whorl_image *grey = input->prints[number].image;
    const whorl_image *kept = input->originals->prints[number].image;
    const bool fits = grey && kept && kept->original.width == grey->width &&
                      kept->original.height == grey->height;
    return fits ? &kept->original : NULL;
}

static void release_all(whorl_input *input)
{
    if (!input)
        return;
    for (size_t i = 0; i < input->count; i++)
        release(&input->prints[i]);
    free(input->prints);
    wh_fields_free(&input->fields);
    whorl_bytes_free(&input->file);
    free(input);
}

void wh_input_drop_originals(whorl_input *input)
{
    release_all(input->originals);
    input->originals = NULL;
}

static whorl_status read_first_image(whorl_input empty, wh_span stream, whorl_image **image,
                                     whorl_error *error)
{
    *image = NULL;
    whorl_input *input;
    WH_TRY(read_into(empty, stream, &input, error));
    *image = (whorl_image *)input->prints[0].image;
    if (input->prints[0].ppi_assumed)
        (*image)->ppi_x = (*image)->ppi_y = 0;
    input->prints[0].image = NULL;
    whorl_input_free(input);
    return WHORL_OK;
}

static whorl_status read_embedded(whorl_input empty, wh_span stream, int width, int height,
                                  whorl_image **image, whorl_error *error)
{
    *image = NULL;
    const wh_format *format;
    if (wh_format_for(stream, NULL, &format, NULL) != WHORL_OK || !format->embeddable)
        return wh_fail(error, WHORL_ERR_FORMAT, "its image is in no format that Whorl reads");
    empty.as_stored = true;
    WH_TRY(read_first_image(empty, stream, image, error));
    if (width == height || (*image)->width != height || (*image)->height != width)
        return WHORL_OK;
    whorl_image_free(*image);
    empty.as_stored = false;
    return read_first_image(empty, stream, image, error);
}

whorl_status wh_read_embedded(wh_span stream, int width, int height, wh_size_limit limit,
                              whorl_image **image, whorl_error *error)
{
    return read_embedded((whorl_input){.limit = limit}, stream, width, height, image, error);
}

whorl_status wh_read_embedded_original(wh_span stream, int width, int height, whorl_image **image,
                                       whorl_error *error)
{
    return read_embedded((whorl_input){.keeps_originals = true}, stream, width, height, image,
                         error);
}

whorl_status wh_read_converted(const whorl_input *input, wh_span stream, whorl_image **image,
                               whorl_error *error)
{
    *image = NULL;
    const wh_format *format = wh_format_recognising(stream);
    if (!format || !format->embeddable)
        return wh_fail(error, WHORL_ERR_DAMAGED, "no image could be drawn from it");
    const whorl_input empty = {.as_stored = true, .keeps_originals = input->keeps_originals};
    return read_first_image(empty, stream, image, error);
}

whorl_status whorl_load_file(const char *path, whorl_bytes *bytes, whorl_error *error)
{
    return wh_file_read(path, MAX_FILE_SIZE, bytes, error);
}

whorl_status whorl_read_file(const char *path, const whorl_read_options *options,
                             whorl_input **input, whorl_error *error)
{
    *input = NULL;
    whorl_bytes file;
    WH_TRY(whorl_load_file(path, &file, error));
    const whorl_status status = whorl_read_bytes(file.data, file.size, options, input, error);
    whorl_bytes_free(&file);
    return wh_error_prefix(error, status, path);
}

void whorl_input_free(whorl_input *input)
{
    if (input)
        wh_input_drop_originals(input);
    release_all(input);
}

const char *whorl_input_format(const whorl_input *input)
{
    return input->format->name;
}

size_t whorl_input_count(const whorl_input *input)
{
    return input->count;
}

const whorl_print *whorl_input_print(const whorl_input *input, size_t number)
{
    return number < input->count ? &input->prints[number] : NULL;
}

size_t whorl_input_note_count(const whorl_input *input)
{
    return input->note_count;
}

const char *whorl_input_note(const whorl_input *input, size_t number)
{
    return number < input->note_count ? input->notes[number] : NULL;
}

const char *whorl_input_field(const whorl_input *input, const char *tag)
{
    bool valid;
    return wh_fields_find(&input->fields, tag, &valid);
}

whorl_status whorl_input_name(const whorl_input *input, const char *tag, char *name, size_t size,
                              whorl_error *error)
{
    bool valid = true;
    const char *text = wh_fields_find(&input->fields, tag, &valid);
    text = text ? text + strspn(text, " ") : "";
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    if (!valid)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "field %s, '%.60s', is not valid text; name its encoding, as in --encoding "
                       "latin1",
                       tag, text);
    if (length == 0 || length >= size)
        return wh_fail(error, length ? WHORL_ERR_LIMIT : WHORL_ERR_NOT_FOUND,
                       "field %s, which is to give the id or name, is %s", tag,
                       length ? "too long" : "absent or empty");
    snprintf(name, size, "%.*s", (int)length, text);
    return WHORL_OK;
}

whorl_status whorl_input_set_ppi(whorl_input *input, size_t number, double ppi, whorl_error *error)
{
    if (number >= input->count)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no print %zu", number + 1);
    WH_TRY(wh_check_ppi(ppi, error));
    settle_resolution(&input->prints[number], ppi, ppi);
    return WHORL_OK;
}

whorl_status wh_input_set_measured_ppi(whorl_input *input, size_t number, double ppi,
                                       whorl_error *error)
{
    WH_TRY(whorl_input_set_ppi(input, number, ppi, error));
    input->prints[number].ppi_origin = WHORL_PPI_MEASURED;
    return WHORL_OK;
}
