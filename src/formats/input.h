/* How a format's reader hands over what it finds. */
#ifndef WH_FORMATS_INPUT_H
#define WH_FORMATS_INPUT_H

#include "formats/an2/fields.h"
#include "formats/decode_limits.h"
#include "formats/format.h"
#include "gpu/runner.h"
#include "image/image.h"

/* Takes over the print's image, minutiae, region, template and source, even on failure. The
 * resolution is the one that the file states, or 0. */
whorl_status wh_input_add(whorl_input *input, whorl_print print, whorl_error *error);

/* Against the limits for one file, which wh_input_add applies too. */
whorl_status wh_check_file_totals(size_t prints, size_t pixels, whorl_error *error);

/* Puts `count` prints in the place of one, leaving at least one in all. It takes them over only on
 * success. */
whorl_status wh_input_replace(whorl_input *input, size_t number, const whorl_print *prints,
                              size_t count, whorl_error *error);

/* Gives the print last added its wrapper's position, unless it has one of its own. */
void wh_input_place_last(whorl_input *input, int position);

/* Names something that is passed over, or odd but harmless. */
WH_PRINTF(2) void wh_input_note(whorl_input *input, const char *format, ...);

/* The first image of a stream inside another file, in any image format, with the resolution that it
 * states or 0. Containers are refused, so that they cannot nest. A record counts in the stored
 * pixels, so an orientation tag is followed only if the record's `width` and `height` are those of
 * the turned image. */
whorl_status wh_read_embedded(wh_span stream, int width, int height, wh_size_limit limit,
                              whorl_image **image, whorl_error *error);

/* The same with its colour and depth. */
whorl_status wh_read_embedded_original(wh_span stream, int width, int height, whorl_image **image,
                                       whorl_error *error);

/* The same for the image that another program has made of `input`'s file, and has turned already.
 */
whorl_status wh_read_converted(const whorl_input *input, wh_span stream, whorl_image **image,
                               whorl_error *error);

/* Follows an orientation tag of Exif or TIFF, except in such streams. */
whorl_status wh_input_orient(const whorl_input *input, whorl_image **image, unsigned orientation,
                             whorl_error *error);

/* A reader checks this before it decodes pixels, or lifts it if the file may hold a region. */
wh_size_limit wh_input_size_limit(const whorl_input *input);
void wh_input_lift_size_limit(whorl_input *input);

/* Where the text for whorl_input_field is kept. */
wh_fields *wh_input_fields(whorl_input *input);

/* Makes `*file` a copy that lasts as long as the input. Once for each input. */
whorl_status wh_input_keep_file(whorl_input *input, wh_span *file, whorl_error *error);

/* What the caller gave; valid only while reading. */
const whorl_read_options *wh_input_options(const whorl_input *input);

/* As in whorl_read_options. */
const whorl_image *wh_input_marked_on(const whorl_input *input);

/* Whether colour and depth are wanted; see image/original.h. A reader may ignore this, and its
 * images are then filtered as 8-bit grey. */
bool wh_input_keeps_originals(const whorl_input *input);

/* A reader may say this once for each image that is 8-bit grey in its file, to spare a second
 * reading for the originals. */
void wh_input_count_plain_grey(whorl_input *input);

/* As whorl_read_bytes, with a GPU that a reader may use for the same result. */
whorl_status wh_read_with_gpu(wh_gpu_runner gpu, wh_span file, const whorl_read_options *options,
                              whorl_input **input, whorl_error *error);
wh_gpu_runner wh_input_gpu(const whorl_input *input);

/* As whorl_read_bytes, with colour and depth wanted. */
whorl_status wh_read_originals(wh_span file, const whorl_read_options *options, whorl_input **input,
                               whorl_error *error);

/* Reads the colour and depth of a file, beside the grey images that `input` has of it already. */
whorl_status wh_input_read_originals(whorl_input *input, wh_span file,
                                     const whorl_read_options *options, whorl_error *error);
const whorl_raster *wh_input_original(const whorl_input *input, size_t number); /* or NULL */
void wh_input_drop_originals(whorl_input *input);

/* Like wh_input_add, takes over an image whose decoding ended in `decoded`, and passes a failure
 * on. */
whorl_status wh_input_add_image(whorl_input *input, whorl_image *image, whorl_status decoded,
                                whorl_error *error);

/* whorl_input_set_ppi, for a resolution that comes from the ridges and not from the caller. */
whorl_status wh_input_set_measured_ppi(whorl_input *input, size_t number, double ppi,
                                       whorl_error *error);

/* The print that a template stands for. It borrows `features`; free its minutiae. */
whorl_status wh_print_of_template(const whorl_template *features, whorl_print *print,
                                  whorl_error *error);

#endif
