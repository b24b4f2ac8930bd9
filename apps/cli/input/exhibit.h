/* A print of a file, together with what the command line says about it. */
#ifndef CLI_EXHIBIT_H
#define CLI_EXHIBIT_H

#include "cli/output/output.h"
#include "common/strbuf.h"

typedef whorl_probe_input exhibit;

/* whorl_probe_input_open, following --markup and the other flags that describe a mark. Safe on any
 * thread. Call whorl_probe_input_free even after a failure. */
whorl_status exhibit_open(exhibit *opened, whorl_input *input, size_t number, const arguments *args,
                          whorl_error *error);

/* What --orientation, --rotation and --mirrored yes ask for by themselves. */
whorl_probe_options probe_options(const arguments *args);

/* Refuses an output, if there is one, that would replace the examiner's markup. */
whorl_status check_not_markup(const char *output_path, const arguments *args, whorl_error *error);

/* Gives its note, if it has one. Standard error hears of the usual assumption once a run. */
void note_resolution(output *out, const char *path, const whorl_resolution *resolution);

/* Takes over a JSON array, and returns it with that note added. */
json_t *with_resolution_note(json_t *notes, const whorl_resolution *resolution);

#endif
