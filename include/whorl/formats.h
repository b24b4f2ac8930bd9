/* Reading and writing outside files. Reading goes by content, never by name. */
#ifndef WHORL_FORMATS_H
#define WHORL_FORMATS_H

#include "whorl/common.h"
#include "whorl/files.h"
#include "whorl/filter.h"
#include "whorl/image.h"
#include "whorl/template.h"

WHORL_BEGIN

#define WHORL_MAX_PRINTS_PER_FILE 1000
#define WHORL_MAX_NOTES 64 /* the last says if there were more */

typedef struct whorl_read_options {
    double ppi; /* overrides what the file says, unless 0 */
    /* If set, the file holds minutiae marked on this image, and they come back in its pixels. */
    const whorl_image *marked_on;
    /* Names a format that its content does not give away, such as "raw". It is used only for files
     * that no other format claims, or for telling apart two that look alike. */
    const char *format;
    int width, height; /* of raw pixels */
    double ppi_y;      /* if not 0, the vertical resolution, and `ppi` is the horizontal one */
    /* Its images will be extracted with no region, and at the resolution given or stated. A file
     * with one that is far too large for that is then refused from its header. */
    bool extracted_whole;
    /* Of a transaction's text, unless it declares UTF-8; see whorl_encoding_check. */
    const char *encoding;
    uint64_t spare[6];
} whorl_read_options;

/* Refuses options with which no file could be read, as the readers would for each. */
whorl_status whorl_read_options_check(const whorl_read_options *options, whorl_error *error);

/* The prints that one file holds; at least one. */
typedef struct whorl_input whorl_input;

whorl_status whorl_read_file(const char *path, const whorl_read_options *options,
                             whorl_input **input, whorl_error *error);
whorl_status whorl_read_bytes(const void *data, size_t size, const whorl_read_options *options,
                              whorl_input **input, whorl_error *error);
void whorl_input_free(whorl_input *input);

/* "png", "jpeg", "xyt", ... */
const char *whorl_input_format(const whorl_input *input);

size_t whorl_input_count(const whorl_input *input);
const whorl_print *whorl_input_print(const whorl_input *input, size_t number);

/* What was passed over in the file, or is odd about it: a sentence each, quoting none of it. */
size_t whorl_input_note_count(const whorl_input *input);
const char *whorl_input_note(const whorl_input *input, size_t number);

/* The first text field of an ANSI/NIST-ITL transaction with this tag, or NULL. Tags are compared as
 * numbers, so "2.18" finds "2.018". The text belongs to the input. It is valid UTF-8 without
 * control characters, whatever the file held; '|' parts its items and ';' its subfields.
 * Text that was not valid in its encoding is spelt as by whorl_text_escape. */
const char *whorl_input_field(const whorl_input *input, const char *tag);

/* Copies such a field, without the blanks around it, to serve as an id or a name. Refuses one that
 * is absent, empty, too long for `size` bytes, or was not valid text. */
whorl_status whorl_input_name(const whorl_input *input, const char *tag, char *name, size_t size,
                              whorl_error *error);

/* Gives one print, and its image, another resolution, as whorl_read_options.ppi would have. */
whorl_status whorl_input_set_ppi(whorl_input *input, size_t number, double ppi, whorl_error *error);

/* The writers take the format by name, as docs/reference/formats.md lists them, or, if `format` is
 * NULL, from the path's extension. The file appears whole or not at all. */
whorl_status whorl_write_image(const whorl_image *image, const char *path, const char *format,
                               whorl_error *error);
whorl_status whorl_write_minutiae(const whorl_print *print, const char *path, const char *format,
                                  whorl_error *error);
whorl_status whorl_write_template(const whorl_template *features, const char *path,
                                  const char *format, whorl_error *error);

/* The minutiae of several prints as the views of one record, where the format holds several. */
whorl_status whorl_write_views(const whorl_print *prints, size_t count, const char *path,
                               const char *format, whorl_error *error);

/* The same bytes in memory; none after a failure. `format` is a name, or a path whose extension
 * gives it. */
whorl_status whorl_image_to_bytes(const whorl_image *image, const char *format, whorl_bytes *bytes,
                                  whorl_error *error);
whorl_status whorl_views_to_bytes(const whorl_print *prints, size_t count, const char *format,
                                  whorl_bytes *bytes, whorl_error *error);
whorl_status whorl_template_to_bytes(const whorl_template *features, const char *format,
                                     whorl_bytes *bytes, whorl_error *error);

/* A template with as much of the print that it came from as the format holds: "an2" keeps the
 * image, the positions, all the markup, and the rest of the transaction that it was read from. */
whorl_status whorl_write_print(const whorl_print *print, const whorl_template *features,
                               const char *path, const char *format, whorl_error *error);
whorl_status whorl_print_to_bytes(const whorl_print *print, const whorl_template *features,
                                  const char *format, whorl_bytes *bytes, whorl_error *error);

/* What only a transaction holds. A field left NULL stays as the print's source has it, or else is
 * left out: nothing is invented. Text is printable ASCII. */
typedef struct whorl_write_options {
    const char *agency;        /* the sender (1.008), and the source of the images (13.004) */
    const char *destination;   /* 1.007 */
    const char *captured;      /* the images' date (13.005), as 2031-05-17 or 20310517 */
    const char *const *fields; /* any others of Type-1 or Type-2, as "2.010=CASE-7" */
    size_t field_count;
    bool keep_others; /* the source's prints that are not among those written stay as they are */
    WHORL_SPARE;
} whorl_write_options;

/* The most general writer. `features`, which may be NULL, is the template of the only print. */
whorl_status whorl_prints_to_bytes(const whorl_print *prints, size_t count,
                                   const whorl_template *features, const char *format,
                                   const whorl_write_options *options, whorl_bytes *bytes,
                                   whorl_error *error);

/* Whether the writers above know this format name, or this path's extension. */
bool whorl_is_image_format(const char *name_or_path);
bool whorl_is_template_format(const char *name_or_path);

/* Whether it is "an2", which holds images as well as minutiae. */
bool whorl_is_transaction_format(const char *name_or_path);

/* Whether it is a template format that holds more than one view. */
bool whorl_format_holds_several(const char *name_or_path);

#define WHORL_MAX_RASTER_FILE_MB 4096

/* An image in its own colour and depth, or a text matrix. `page` counts from 1, or is 0 for a file
 * that must hold only one image.  */
whorl_status whorl_read_raster(const char *path, size_t page, whorl_raster *raster,
                               whorl_error *error);

/* In an image format, as "pfm", or as a text matrix: "txt", "csv" or "tsv". */
whorl_status whorl_write_raster(const whorl_raster *raster, const char *path, const char *format,
                                whorl_error *error);

/* Says why, if whorl_write_raster cannot store such samples in this format. */
whorl_status whorl_raster_format_check(const char *name_or_path, int channels, whorl_depth depth,
                                       whorl_error *error);

/* The depth that suits results from a source of this depth: floats for PFM and text, and otherwise
 * the source's own, or 8 bits where the format cannot hold that. */
whorl_depth whorl_raster_format_depth(const char *name_or_path, whorl_depth source);

/* A kernel from a text matrix. */
whorl_status whorl_read_kernel(const char *path, whorl_kernel *kernel, whorl_error *error);

WHORL_END

#endif
