/* Telling the user what is odd about a print, and which of its file's markup is followed. */
#ifndef CLI_NOTES_H
#define CLI_NOTES_H

#include "cli/output/output.h"

/* Standard error hears of the usual assumption only once a run. */
void note_resolution(output *out, const char *path, const whorl_resolution *resolution);

/* Those of whorl_probe_input_note. */
void note_probe(output *out, const whorl_probe_input *probe);

/* Each includes those before it. */
typedef enum markup_use {
    FOR_EXTRACTING,
    FOR_COMPARING,
    FOR_SEARCHING,
} markup_use;

/* "as marked: ...", without whatever a flag overrides; or nothing. `numbered` names the print. It
 * looks at the probe alone, not into its file. */
void note_markup(output *out, const whorl_probe_input *probe, markup_use use, bool numbered);

#endif
