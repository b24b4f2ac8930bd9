/* A print of a file, together with what the command line says about it. */
#ifndef CLI_EXHIBIT_H
#define CLI_EXHIBIT_H

#include "common/phrases.h"
#include "flags/flags.h"

typedef struct exhibit {
    whorl_print print; /* borrows from the input, the arguments and the markup */
    whorl_print whole; /* the same with any automatic minutiae, which are no markup */
    whorl_resolution resolution;
    whorl_steering steering;
    whorl_input *markup;
} exhibit;

/* Follows the file's markup, then --markup, then the other flags that describe a mark. --ppi auto
 * may change the input's resolution. Safe on any thread. Call exhibit_close even after a failure.
 */
whorl_status exhibit_open(exhibit *opened, whorl_input *input, size_t number, const arguments *args,
                          whorl_error *error);
void exhibit_close(exhibit *opened);

/* What --orientation, --rotation and --mirrored yes ask for by themselves. */
whorl_probe_options probe_options(const arguments *args);

/* Refuses an output, if there is one, that would replace the examiner's markup. */
whorl_status check_not_markup(const char *output_path, const arguments *args, whorl_error *error);

/* Says what --ppi auto chose, or else warns of a resolution that is assumed or contradicted. */
void note_resolution(const char *path, bool assumed, const whorl_resolution *resolution,
                     const arguments *args);
/* The same as a sentence, which may be empty. Safe on any thread. */
phrases resolution_in_words(bool assumed, const whorl_resolution *resolution,
                            const arguments *args);

#endif
