/* The one print that a command such as `extract` works on, and the form in which it is saved. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/input/exhibit.h"
#include "cli/output/output.h"

typedef struct source {
    const char *path;
    whorl_input *input;
    exhibit examined;
    const whorl_print *print; /* the exhibit's */
    whorl_template *features; /* after source_extract */
} source;

/* read_options for a file whose prints will be enhanced or extracted. */
whorl_read_options probe_read_options(const arguments *args);

/* Follows the exhibit's flags, --ppi and --print, which for `one_of_two` files may be meant for the
 * other. Any thread may call it. Call source_close even after a failure. */
whorl_status source_read(source *opened, const char *path, bool one_of_two, const arguments *args,
                         whorl_error *error);
/* The rest of that, for a source that has its path and input already. */
whorl_status source_choose(source *opened, bool one_of_two, const arguments *args,
                           whorl_error *error);
/* Refuses a print that is minutiae alone. */
whorl_status source_check_image(const source *opened, whorl_error *error);

whorl_status source_extract(source *opened, const whorl_extract_options *options,
                            whorl_error *error);
/* Says the notes of its file, and of its markup's. */
void source_note(const source *opened, const arguments *args, output *out);
/* Says so if writing it as `format` leaves out other prints of its transaction. */
void source_note_others(const source *opened, const char *format, const arguments *args,
                        output *out);
void source_close(source *opened);

/* All of a file's prints as it states them, with its notes said. Free `*input`. */
whorl_status read_as_stated(const char *path, const arguments *args, output *out,
                            whorl_input **input, whorl_error *error);

/* Opens the first operand for `work`, and reports it as done if that succeeds. */
typedef whorl_status source_work(source *in, const arguments *args, output *out,
                                 whorl_error *error);
whorl_status with_source(source_work *work, const arguments *args, output *out, whorl_error *error);
/* The same for work that extracts nothing, and so takes an image of any size. */
whorl_status with_any_source(source_work *work, const arguments *args, output *out,
                             whorl_error *error);

/* Refuses, before any work is done, an output that is the input or whose format, from --to or its
 * extension, is not `known`. `wanted` describes those that are. */
whorl_status check_output(const arguments *args, const char *path, bool (*known)(const char *),
                          const char *wanted, whorl_error *error);

#define IMAGE_FORMATS "an image format, such as png, tiff or pgm"
#define TEMPLATE_FORMATS "a template format, such as iso, ansi, xyt or json"

#endif
