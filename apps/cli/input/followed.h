/* Telling the user which of a file's own statements about a print are being followed. */
#ifndef CLI_FOLLOWED_H
#define CLI_FOLLOWED_H

#include "common/phrases.h"
#include "input/exhibit.h"
#include "output/output.h"

/* Each includes those before it. */
typedef enum markup_use {
    FOR_EXTRACTING,
    FOR_COMPARING,
    FOR_SEARCHING,
} markup_use;

/* Leaves out whatever a flag overrides, and may be empty. Safe on any thread. */
phrases followed_in(const exhibit *examined, markup_use use, const arguments *args);

/* `number` counts from 1, or is 0 for the only print of its file. */
void followed_tell(const phrases *facts, const char *path, size_t number, output *out);

#endif
