#include "formats/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/an2/fields.h"
#include "formats/input_state.h"
#include "formats/resolution.h"
#include "image/bit_depth.h"
#include "image/orient.h"

/* A few megabytes of compressed pages must not be able to take all memory. */
static const size_t MAX_PIXELS = (size_t)4 * WHORL_IMAGE_MAX_SIDE * WHORL_IMAGE_MAX_SIDE;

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
        snprintf(input->notes[WHORL_MAX_NOTES - 1], WH_NOTE_SIZE, "and more besides");
        return;
    }
    va_list values;
    va_start(values, format);
    vsnprintf(input->notes[input->note_count++], WH_NOTE_SIZE, format, values);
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

wh_gpu_runner wh_input_gpu(const whorl_input *input)
{
    return input->gpu;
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
