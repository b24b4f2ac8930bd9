/* What the user should be told although the work went on. */
#ifndef WHORL_NOTE_H
#define WHORL_NOTE_H

#include "whorl/common.h"

WHORL_BEGIN

#define WHORL_NOTE_SIZE 400

/* One sentence, or empty if there is nothing to tell. */
typedef struct whorl_note {
    char text[WHORL_NOTE_SIZE];
} whorl_note;

WHORL_END

#endif
