/* Telling the user which of a file's own statements about a print are being followed. */
#ifndef CLI_FOLLOWED_H
#define CLI_FOLLOWED_H

#include "cli/input/exhibit.h"
#include "cli/output/output.h"
#include "common/strbuf.h"

/* Each includes those before it. */
typedef enum markup_use {
    FOR_EXTRACTING,
    FOR_COMPARING,
    FOR_SEARCHING,
} markup_use;

/* Leaves out whatever a flag overrides, and may be empty. Safe on any thread. */
strbuf followed_in(const exhibit *examined, markup_use use, const arguments *args);

/* `number` counts from 1, or is 0 for the only print of its file. */
void followed_tell(const strbuf *facts, const char *path, size_t number, output *out);

#endif
