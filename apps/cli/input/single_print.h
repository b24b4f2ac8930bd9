/* The one print that a command such as `extract` works on, and the file that it writes. */
#ifndef CLI_SINGLE_PRINT_H
#define CLI_SINGLE_PRINT_H

#include "cli/output/output.h"

/* Opens the first operand for `work`, tells its notes, and reports it as done if that succeeds. */
typedef whorl_status print_work(whorl_probe_input *in, const arguments *args, output *out,
                                whorl_error *error);
whorl_status with_print(print_work *work, whorl_overrides overrides, const arguments *args,
                        output *out, whorl_error *error);

/* Says what writing it as `format` leaves out. */
void note_losses(const whorl_probe_input *in, const char *format, const arguments *args,
                 output *out);

/* All of a file's prints as it states them, with its notes said. Free `*input`. */
whorl_status read_as_stated(const char *path, const arguments *args, output *out,
                            whorl_input **input, whorl_error *error);

/* Refuses, before any work is done, an output that is the input or whose format, from --to or its
 * extension, is not `known`. `formats` describes those that are. */
whorl_status check_output(const arguments *args, const char *path, bool (*known)(const char *),
                          const char *formats, whorl_error *error);

#endif
